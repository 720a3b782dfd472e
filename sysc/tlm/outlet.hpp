// Initiator sockets behind a block, which is clocked by a method and so cannot wait for a target.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "model/core/errors.hpp"
#include "sysc/tlm/blocks.hpp"
#include "sysc/tlm/clocked.hpp"

namespace weft::sysc {

/// For a socket that makes only blocking calls, and asks for no direct memory access.
class NoBackwardPath final : public tlm::tlm_bw_transport_if<> {
 public:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/,
                                     tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    throw CheckFailed("a target answered a blocking call on the backward path");
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}
};

/// A thread that makes one blocking call at a time.
class Courier final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Courier);

  using Socket = sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>;
  /// Gets the first cycle after the call, with its annotated delay.
  using Returned = std::function<void(Cycle)>;

  Courier(const sc_core::sc_module_name& name, Socket& socket, Clocked& clock, Returned returned)
      : sc_module(name), socket_(socket), clock_(clock), returned_(std::move(returned)) {
    SC_THREAD(deliver);
  }

  [[nodiscard]] tlm::tlm_generic_payload& payload() { return payload_; }

  /// It may be called from `returned`.
  void send() {
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    payload_.set_dmi_allowed(false);
    loaded_ = true;
    sent_.notify();
  }

 private:
  void deliver() {
    while (true) {
      while (!std::exchange(loaded_, false)) {
        wait(sent_);
      }
      sc_core::sc_time delay;
      socket_->b_transport(payload_, delay);
      returned_(clock_.cycle_from(sc_core::sc_time_stamp() + delay));
      clock_.reschedule();
    }
  }

  Socket& socket_;
  Clocked& clock_;
  Returned returned_;
  bool loaded_ = false;
  tlm::tlm_generic_payload payload_;
  sc_core::sc_event sent_;
};

/// A valid/ready stream that is ready while no call is under way. Unbound, it always is.
template <typename Item>
class Outlet {
 public:
  Outlet(InitiatorSocket& socket, Clocked& clock)
      : socket_(socket), courier_("outlet", socket, clock, [this](Cycle next) { returned(next); }) {
    socket.bind(backward_);
    courier_.payload().set_command(tlm::TLM_IGNORE_COMMAND);
  }

  [[nodiscard]] Cycle next_transfer(bool valid) const { return valid ? ready_from_ : kNever; }

  /// Returns the ready signal of cycle `now`, and sends the item if it is transferred.
  bool drive(Cycle now, bool valid, const Item& item) {
    const bool ready = ready_from_ <= now;
    if (ready && valid && socket_.size() != 0) {
      ready_from_ = kNever;
      attach(courier_.payload(), item);
      courier_.payload().set_address(0);
      courier_.send();
    }
    return ready;
  }

 private:
  void returned(Cycle next) {
    // The block cannot take an item back, and would go on as if it had arrived.
    if (courier_.payload().is_response_error()) {
      throw CheckFailed(std::string(socket_.name()) + ": the target answered " +
                        courier_.payload().get_response_string() + "; allowed: TLM_OK_RESPONSE");
    }
    ready_from_ = next;
  }

  InitiatorSocket& socket_;
  NoBackwardPath backward_;
  Courier courier_;
  Cycle ready_from_;
};

}  // namespace weft::sysc
