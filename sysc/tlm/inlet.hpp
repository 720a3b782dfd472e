// A target socket in front of a valid/ready stream.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <string_view>
#include <tuple>
#include <utility>

#include "sysc/tlm/blocks.hpp"
#include "sysc/tlm/clocked.hpp"

namespace weft::sysc {

using Payload = tlm::tlm_generic_payload;

/// The payload's data wraps around, which no block supports.
inline bool streams(const Payload& payload) {
  return payload.get_streaming_width() != 0 &&
         payload.get_streaming_width() < payload.get_data_length();
}

/// Queues blocking and non-blocking calls. Its owner takes each when the block does, and finishes
/// it when the block has answered.
class Inlet final : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  SC_HAS_PROCESS(Inlet);

  /// Any answer but OK keeps the call from the block.
  using Check = std::function<tlm::tlm_response_status(const Payload&)>;

  struct Call {
    Payload* payload = nullptr;
    sc_core::sc_event* finished = nullptr;  ///< Null if the call is non-blocking.
  };

  Inlet(const sc_core::sc_module_name& name, TargetSocket& socket, Clocked& clock, Check check)
      : sc_module(name), socket_(socket), clock_(clock), check_(std::move(check)) {
    socket.bind(*this);
    SC_METHOD(call_back);
    sensitive << may_call_back_;
    dont_initialize();
  }

  /// The first cycle with an offer, or `kNever`.
  [[nodiscard]] Cycle first_offer() const {
    return waiting_.empty() ? kNever : clock_.cycle_from(waiting_.front().arrival);
  }

  /// Null if there is none. Otherwise it stays the same until it is taken.
  [[nodiscard]] Payload* offer(Cycle now) const {
    return first_offer() <= now ? waiting_.front().call.payload : nullptr;
  }

  Call take() {
    const Call call = waiting_.front().call;
    waiting_.pop_front();
    if (call.finished == nullptr) {
      taken_.push_back(call.payload);
      may_call_back_.notify();
    }
    return call;
  }

  void finish(const Call& call, tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE) {
    call.payload->set_response_status(status);
    if (call.finished != nullptr) {
      call.finished->notify();
    } else {
      answered_.push_back(call.payload);
      may_call_back_.notify();
    }
  }

  void b_transport(Payload& payload, sc_core::sc_time& delay) override {
    sc_core::sc_event finished;
    if (admit({&payload, &finished}, delay)) {
      sc_core::wait(finished);
      delay = sc_core::SC_ZERO_TIME;
    }
  }

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (phase == tlm::BEGIN_REQ) {
      if (!admit({&payload, nullptr}, delay)) {
        // To complete a call is to begin its response, and a socket has one response at a time.
        const sc_core::sc_time arrival = sc_core::sc_time_stamp() + delay;
        if (under_way_ == 0 && response_ends_ <= arrival) {
          return tlm::TLM_COMPLETED;
        }
        refused_.push_back({{&payload, nullptr}, arrival});
        may_call_back_.notify(delay);
      }
      ++under_way_;
      if (payload.has_mm()) {
        payload.acquire();
      }
    } else if (phase == tlm::END_RESP && &payload == responding_) {
      end_response(delay);
      may_call_back_.notify(delay);
      return tlm::TLM_COMPLETED;
    }
    return tlm::TLM_ACCEPTED;
  }

  // Nothing reaches a block but through its clocked ports.
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& dmi) override {
    dmi.init();
    return false;
  }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }

 private:
  struct Waiting {
    Call call;
    sc_core::sc_time arrival;
    /// Orders the calls of one instant, which the kernel might order differently on each backend.
    std::string_view process;
  };

  bool admit(const Call& call, const sc_core::sc_time& delay) {
    if (const auto status = check_(*call.payload); status != tlm::TLM_OK_RESPONSE) {
      call.payload->set_response_status(status);
      return false;
    }
    const Waiting waiting{
        call, sc_core::sc_time_stamp() + delay,
        call.finished != nullptr ? sc_core::sc_get_current_process_handle().name() : ""};
    const auto order = [](const Waiting& one) {
      return std::tuple(one.arrival.value(), one.process);
    };
    waiting_.insert(std::ranges::upper_bound(waiting_, order(waiting), {}, order), waiting);
    clock_.reschedule();
    return true;
  }

  /// Sends END_REQ for what was taken or refused, and BEGIN_RESP for one answer at a time.
  void call_back() {
    for (; !refused_.empty(); refused_.pop_front()) {
      const Waiting& first = refused_.front();
      if (sc_core::sc_time_stamp() < first.arrival) {
        may_call_back_.notify(first.arrival - sc_core::sc_time_stamp());
        break;
      }
      taken_.push_back(first.call.payload);
      answered_.push_back(first.call.payload);
    }
    for (; !taken_.empty(); taken_.pop_front()) {
      tlm::tlm_phase phase = tlm::END_REQ;
      sc_core::sc_time delay;
      socket_->nb_transport_bw(*taken_.front(), phase, delay);
    }
    while (responding_ == nullptr && !answered_.empty()) {
      if (sc_core::sc_time_stamp() < response_ends_) {
        may_call_back_.notify(response_ends_ - sc_core::sc_time_stamp());
        return;
      }
      responding_ = answered_.front();
      answered_.pop_front();
      tlm::tlm_phase phase = tlm::BEGIN_RESP;
      sc_core::sc_time delay;
      if (socket_->nb_transport_bw(*responding_, phase, delay) != tlm::TLM_ACCEPTED) {
        end_response(delay);
      }
    }
  }

  void end_response(const sc_core::sc_time& delay) {
    response_ends_ = sc_core::sc_time_stamp() + delay;
    Payload* const payload = std::exchange(responding_, nullptr);
    if (payload == nullptr) {
      return;
    }
    --under_way_;
    if (payload->has_mm()) {
      payload->release();
    }
  }

  TargetSocket& socket_;
  Clocked& clock_;
  Check check_;
  std::deque<Waiting> waiting_;

  // Of non-blocking calls alone.
  std::size_t under_way_ = 0;
  std::deque<Waiting> refused_;
  std::deque<Payload*> taken_;
  std::deque<Payload*> answered_;
  Payload* responding_ = nullptr;
  sc_core::sc_time response_ends_;
  sc_core::sc_event may_call_back_;
};

}  // namespace weft::sysc
