// What stands at a Link MMU's register port and table port.
#pragma once

#include <deque>

#include "model/core/axi_lite_master.hpp"
#include "model/mmu/port.hpp"
#include "model/transport/store/sparse_memory.hpp"

namespace weft::store {

/// An AXI4-Lite master with posted writes, and a memory that answers table reads in order after a
/// fixed latency. Its owner drives the stations and decides which cycles to step.
class Attachment final : public AxiLiteMaster {
 public:
  /// `table_latency` is at least 1. `patience()` is how long a working block can keep anyone
  /// waiting without answering something.
  Attachment(mmu::Port& port, const SparseMemory& memory, Cycles table_latency, Owner owner);

  /// Drives both ports and steps the block. Returns the next cycle that must be stepped unless a
  /// request is offered sooner. Throws `CheckFailed` if a register access gets no answer.
  Cycle step(Cycle now);

  /// Adds the replies that are due, and ends the outlook before one to a later read could be.
  void foresee(mmu::Outlook& outlook, Cycle now) const;

 private:
  void drive_tables(Cycle now);

  mmu::Port& port_;
  const SparseMemory& memory_;
  Cycles table_latency_;
  std::deque<mmu::DueReply> replies_;
};

}  // namespace weft::store
