// The three TLM modules at their `tiny` sizes, with a peer on every socket.
#pragma once

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/nic_driver.hpp"
#include "sw/driver/ocs_driver.hpp"
#include "sw/driver/page_table.hpp"
#include "sysc/kernel.hpp"
#include "sysc/tlm/blocks.hpp"
#include "sysc/tlm/socket_bus.hpp"
#include "tb/mmu_rtl.hpp"
#include "tb/nic_rtl.hpp"
#include "tb/ocs_rtl.hpp"

namespace weft::sysc {

using Payload = tlm::tlm_generic_payload;
using sc_core::sc_time;

inline constexpr Picoseconds kPeriod{10'000};
inline constexpr std::uint16_t kSource = 5;

inline sc_time time_of(std::uint64_t cycles) {
  return sc_time::from_value(cycles * kPeriod.value());
}

/// The cycle that starts now. Whatever a module does, it does between two cycles.
inline std::uint64_t cycle_now() {
  EXPECT_EQ(sc_core::sc_time_stamp().value() % kPeriod.value(), 0U);
  return sc_core::sc_time_stamp().value() / kPeriod.value();
}

/// Maps 16 pages from network address 0 to `kMapped`, and one more that is 1 GiB on.
class Tables final : public driver::TableMemory {
 public:
  static constexpr std::uint64_t kMapped = 0x8000'0000;
  static constexpr std::uint64_t kFarPage = 0x4000'0000;

  Tables() {
    for (std::uint64_t page = 0; page < 0x1'0000; page += 0x1000) {
      table_.map(NetworkAddress(page), SystemAddress(kMapped + page), mmu::PageSize::k4KiB);
    }
    table_.map(NetworkAddress(kFarPage), SystemAddress(0x1000), mmu::PageSize::k4KiB,
               driver::Permission::kRead);
  }

  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override {
    return words_.at(address.value() / 8);
  }
  void write_word(SystemAddress address, std::uint64_t word) override {
    words_.at(address.value() / 8) = word;
  }

  void install(RegisterBus& bus) const {
    driver::MmuDriver block(bus);
    block.set_context(driver::ContextId{0}, {table_.root(), table_.mode()});
    block.map_source(driver::SourceId{kSource}, driver::ContextId{0});
    block.enable_interrupt(true);
  }

 private:
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(0x2000);
  driver::PageTable table_{*this, mmu::TableMode::kSv39x4, SystemAddress(0), Bytes(0x1'0000)};
};

class Initiator final : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};
  SocketBus bus{socket};
  std::function<tlm::tlm_sync_enum(Payload&, tlm::tlm_phase&, sc_time&)> on_backward_call;

  Initiator(const sc_core::sc_module_name& name, TargetSocket& target) : sc_module(name) {
    socket.bind(target);
    socket.register_nb_transport_bw(this, &Initiator::call_back);
  }

  tlm::tlm_response_status send(Payload& payload, sc_time delay = {}) {
    socket->b_transport(payload, delay);
    EXPECT_EQ(delay, sc_core::SC_ZERO_TIME);
    return payload.get_response_status();
  }

  template <typename Value>
  tlm::tlm_response_status send_message(const Value& value, const sc_time& delay = {}) {
    Payload payload;
    attach(payload, value);
    return send(payload, delay);
  }

 private:
  // NOLINTNEXTLINE(readability-make-member-function-const): the socket takes no const method.
  tlm::tlm_sync_enum call_back(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    return on_backward_call(payload, phase, delay);
  }
};

/// Answers OK, unless `on_call` says otherwise.
class Target final : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Target> socket{"socket"};
  std::function<void(Payload&, sc_time&)> on_call = [](Payload&, sc_time&) {};

  explicit Target(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Target::transport);
  }

 private:
  // NOLINTNEXTLINE(readability-make-member-function-const): the socket takes no const method.
  void transport(Payload& payload, sc_time& delay) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    on_call(payload, delay);
  }
};

struct Rig {
  Rig(const Backend& backend, Cycles tick)
      : link_mmu("mmu", mmu::named_config("tiny"), time_of(1), backend),
        limiter("nic", nic::named_config("tiny"), time_of(1), backend),
        scheduler("ocs", ocs::named_config("tiny"), time_of(1), tick, backend) {
    link_mmu.tables.bind(memory.socket);
    link_mmu.interrupt.bind(interrupt);
    limiter.grants.bind(line.socket);
    scheduler.schedule.bind(beats.socket);
    for (std::size_t link = 0; link < destinations.size(); ++link) {
      scheduler.destinations[link / 3][link % 3].bind(destinations[link]);
    }
    memory.on_call = [this](Payload& read, sc_time&) { read_table(read); };
  }

  void read_table(Payload& read) const {
    ASSERT_TRUE(read.is_read() && (read.get_data_length() == 8 || read.get_data_length() == 64));
    for (unsigned at = 0; at < read.get_data_length(); at += 8) {
      const std::uint64_t word = tables.read_word(SystemAddress(read.get_address() + at));
      std::memcpy(read.get_data_ptr() + at, &word, sizeof word);
    }
  }

  /// Returns when `body` has finished and the kernel has no events left.
  void run(const std::function<void()>& body) {
    kernel.run([&](Timeline&) { body(); });
  }

  Kernel kernel;
  Tables tables;
  LinkMmu link_mmu;
  NicLimiter limiter;
  OcsScheduler scheduler;

  Initiator mmu_host{"mmu_host", link_mmu.registers};
  Initiator link0{"link0", link_mmu.stations[0]};
  Initiator link1{"link1", link_mmu.stations[1]};
  Target memory{"memory"};
  sc_core::sc_signal<bool> interrupt{"interrupt"};

  Initiator nic_host{"nic_host", limiter.registers};
  Initiator doorbells{"doorbells", limiter.doorbells};
  Initiator feedback{"feedback", limiter.feedback};
  Target line{"line"};

  Initiator ocs_host{"ocs_host", scheduler.registers};
  Initiator demand{"demand", scheduler.demand};
  Target beats{"beats"};
  sc_core::sc_vector<sc_core::sc_signal<int>> destinations{"destinations", 9};
};

inline void describe(Payload& payload, tlm::tlm_command command, std::uint64_t address, void* data,
                     unsigned length) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(static_cast<unsigned char*>(data));
  payload.set_data_length(length);
  payload.set_streaming_width(length);
}

inline std::vector<std::string> built_backends() {
  if (tb::mmu_rtl_is_built(mmu::named_config("tiny")) &&
      tb::nic_rtl_is_built(nic::named_config("tiny")) &&
      tb::ocs_rtl_is_built(ocs::named_config("tiny"))) {
    return {"model", "rtl", "lockstep"};
  }
  return {"model"};
}

inline Backend backend_named(const std::string& name) {
  return name == "model" ? model_backend() : name == "rtl" ? rtl_backend() : lockstep_backend();
}

}  // namespace weft::sysc
