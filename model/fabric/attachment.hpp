// What stands at a Link MMU's register port and table port.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "model/core/register_bus.hpp"
#include "model/fabric/sparse_memory.hpp"
#include "model/mmu/port.hpp"

namespace weft::fabric {

/// An AXI4-Lite master with posted writes, and a memory that answers table reads in order after a
/// fixed latency. Its owner drives the stations and decides which cycles to step.
class Attachment final : public RegisterBus {
 public:
  struct Owner {
    /// Asks for `step` in the next cycle.
    std::function<void()> wake;
    /// Runs everything that the owner simulates up to and including its next event.
    std::function<void()> advance;
  };

  /// `table_latency` is at least 1.
  Attachment(mmu::Port& port, const SparseMemory& memory, Cycles table_latency, Owner owner);

  /// Takes simulated time.
  std::uint32_t read(std::uint32_t offset) override;
  /// Returns at once.
  void write(std::uint32_t offset, std::uint32_t value) override;
  /// Lets time pass until every posted write has been answered.
  void flush();

  /// Drives both ports and steps the block. Returns the next cycle that must be stepped unless a
  /// request is offered sooner. Throws `CheckFailed` if a register access gets no answer.
  Cycle step(Cycle now);

  /// How long a working block can keep anyone waiting without answering something.
  [[nodiscard]] Cycles patience() const { return patience_; }

 private:
  struct Access {
    bool write;
    std::uint32_t offset;
    std::uint32_t value;
    bool address_sent = false;
    bool data_sent = false;
    Cycle deadline = kNever;
  };
  struct Reply {
    Cycle due;
    mmu::TableReply reply;
  };

  void drive_tables(Cycle now);
  void drive_registers(Cycle now);

  mmu::Port& port_;
  const SparseMemory& memory_;
  Cycles table_latency_;
  Cycles patience_;
  Owner owner_;
  std::deque<Access> accesses_;
  std::deque<Reply> replies_;
  std::uint32_t last_read_ = 0;
};

}  // namespace weft::fabric
