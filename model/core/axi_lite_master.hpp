// Joins a driver to the register port of a simulated block.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <sstream>
#include <string_view>
#include <utility>

#include "model/core/axi_lite.hpp"
#include "model/core/errors.hpp"
#include "model/core/register_bus.hpp"
#include "model/core/units.hpp"

namespace weft {

/// An AXI4-Lite master with posted writes. Its owner steps the block in every cycle while
/// `pending()`, and calls `drive` first.
class AxiLiteMaster : public RegisterBus {
 public:
  struct Owner {
    /// Asks for a step in the next cycle.
    std::function<void()> wake;
    /// Runs everything that the owner simulates up to and including its next event.
    std::function<void()> advance;
  };

  /// `block` names it in an error, and is kept. An access may take `patience` cycles.
  template <typename Port>
  AxiLiteMaster(Port& port, std::string_view block, Cycles patience, Owner owner)
      : in_(port.inputs().registers),
        out_(port.outputs().registers),
        block_(block),
        patience_(patience),
        owner_(std::move(owner)) {
    in_.bready = true;
    in_.rready = true;
  }

  /// Takes simulated time.
  std::uint32_t read(std::uint32_t offset) final {
    accesses_.push_back({.write = false, .offset = offset, .value = 0});
    owner_.wake();
    flush();
    return last_read_;
  }

  /// Returns at once.
  void write(std::uint32_t offset, std::uint32_t value) final {
    accesses_.push_back({.write = true, .offset = offset, .value = value});
    owner_.wake();
  }

  /// Lets time pass until every posted write has been answered.
  void flush() {
    while (!accesses_.empty()) {
      owner_.advance();
    }
  }

  [[nodiscard]] bool pending() const { return !accesses_.empty(); }
  [[nodiscard]] Cycles patience() const { return patience_; }

  /// Sets the block's inputs for cycle `now`. Throws `CheckFailed` if an access gets no answer.
  void drive(Cycle now) {
    if (pending()) {
      drive_first(now);
    }
  }

 private:
  struct Access {
    bool write;
    std::uint32_t offset;
    std::uint32_t value;
    bool address_sent = false;
    bool data_sent = false;
    Cycle deadline = kNever;
  };

  void drive_first(Cycle now) {
    Access& access = accesses_.front();
    access.deadline = std::min(access.deadline, now + patience_);
    if (now >= access.deadline) {
      give_up(access);
    }

    in_.awaddr = access.offset;
    in_.araddr = access.offset;
    in_.wdata = access.value;
    in_.awvalid = access.write && !access.address_sent;
    in_.wvalid = access.write && !access.data_sent;
    in_.arvalid = !access.write && !access.address_sent;
    if (access.address_sent && (access.write ? access.data_sent && out_.bvalid : out_.rvalid)) {
      last_read_ = out_.rdata;
      accesses_.pop_front();
      return;
    }
    access.address_sent |= access.write ? out_.awready : out_.arready;
    access.data_sent |= out_.wready;
  }

  [[noreturn]] void give_up(const Access& access) const {
    std::ostringstream message;
    message << "deadlock: the driver has waited " << patience_.value() << " cycles for " << block_
            << " to answer a " << (access.write ? "write to" : "read of") << " register 0x"
            << std::hex << access.offset;
    throw CheckFailed(message.str());
  }

  AxiLiteInputs& in_;
  const AxiLiteOutputs& out_;
  std::string_view block_;
  Cycles patience_;
  Owner owner_;
  std::deque<Access> accesses_;
  std::uint32_t last_read_ = 0;
};

}  // namespace weft
