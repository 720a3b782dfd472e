// The three blocks as SystemC modules with TLM-2.0 sockets. docs/blocks/systemc.md gives each
// socket's transactions, errors and timing.
#pragma once

#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>
#include <utility>

#include "sysc/tlm/backend.hpp"

namespace weft::sysc {

// Each of these may be left unbound.
using TargetSocket =
    tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
using InitiatorSocket =
    tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
template <typename Value>
using Output =
    sc_core::sc_port<sc_core::sc_signal_inout_if<Value>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// The extension that carries what a generic payload has no field for.
template <typename Value>
struct Message final : tlm::tlm_extension<Message<Value>> {
  Value value{};

  [[nodiscard]] tlm::tlm_extension_base* clone() const override { return new Message(*this); }
  void copy_from(const tlm::tlm_extension_base& other) override {
    value = static_cast<const Message&>(other).value;
  }
};

/// The payload's message of this type, or null.
template <typename Value>
Value* message_of(const tlm::tlm_generic_payload& payload) {
  auto* const message = payload.get_extension<Message<Value>>();
  return message != nullptr ? &message->value : nullptr;
}

/// Sets the payload's message of this type. A new extension belongs to the payload.
template <typename Value>
Value& attach(tlm::tlm_generic_payload& payload, Value value) {
  if (message_of<Value>(payload) == nullptr) {
    payload.set_extension(new Message<Value>);
  }
  return *message_of<Value>(payload) = std::move(value);
}

/// The message of a read or write that a station is to translate.
struct Translation {
  std::uint16_t source = 0;
  bool translate_only = false;
  // The answer.
  mmu::Status status = mmu::Status::kRefused;
  SystemAddress address;
};

// A constructor throws `BadInput` for sizes or a period that the backend cannot take.

class LinkMmu final : public sc_core::sc_module {
 public:
  TargetSocket registers{"registers"};
  sc_core::sc_vector<TargetSocket> stations{"stations"};  ///< Take a `Translation`.
  tlm::tlm_initiator_socket<> tables{"tables"};           ///< Must be bound.
  Output<bool> interrupt{"interrupt"};

  LinkMmu(const sc_core::sc_module_name& name, const mmu::Config& config,
          const sc_core::sc_time& period, const Backend& backend = model_backend());
  ~LinkMmu() override;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

class NicLimiter final : public sc_core::sc_module {
 public:
  TargetSocket registers{"registers"};
  TargetSocket doorbells{"doorbells"};  ///< Takes a `nic::Doorbell`.
  TargetSocket feedback{"feedback"};    ///< Takes a `nic::Feedback`.
  InitiatorSocket grants{"grants"};     ///< Sends a `nic::Grant`.

  NicLimiter(const sc_core::sc_module_name& name, const nic::Config& config,
             const sc_core::sc_time& period, const Backend& backend = model_backend());
  ~NicLimiter() override;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

class OcsScheduler final : public sc_core::sc_module {
 public:
  TargetSocket registers{"registers"};
  TargetSocket demand{"demand"};         ///< Takes a write of n × n 32-bit entries, row after row.
  InitiatorSocket schedule{"schedule"};  ///< Sends an `ocs::Beat`.
  /// For each switch and each input, the output that it is granted, or `ocs::kNoOutput`.
  sc_core::sc_vector<sc_core::sc_vector<Output<int>>> destinations{"destinations"};

  /// A tick, the unit of demand and of time, lasts `tick`.
  OcsScheduler(const sc_core::sc_module_name& name, const ocs::Config& config,
               const sc_core::sc_time& period, Cycles tick,
               const Backend& backend = model_backend());
  ~OcsScheduler() override;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace weft::sysc
