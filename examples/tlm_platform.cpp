// A SystemC platform with all three blocks. A host programs them over a bus, through the drivers
// that also serve an FPGA, and then gives each some work. docs/blocks/systemc.md describes it.
//
// usage: tlm_platform [model|rtl|lockstep]
#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <string_view>
#include <vector>

#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/nic_driver.hpp"
#include "sw/driver/ocs_driver.hpp"
#include "sw/driver/page_table.hpp"
#include "sysc/tlm/blocks.hpp"
#include "sysc/tlm/socket_bus.hpp"

namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using sc_core::sc_time_stamp;
using weft::Bytes;
using weft::NetworkAddress;
using weft::SystemAddress;
using Payload = tlm::tlm_generic_payload;
namespace driver = weft::driver;
namespace mmu = weft::mmu;
namespace nic = weft::nic;
namespace ocs = weft::ocs;
namespace sysc = weft::sysc;

/// A copy, because the kernel's own moves on.
sc_time now() { return sc_time_stamp(); }

/// The bus gives each target 16 MiB, in the order of binding.
constexpr std::uint64_t kWindow = 0x100'0000;
constexpr std::uint64_t kMmuBase = kWindow;
constexpr std::uint64_t kNicBase = 2 * kWindow;
constexpr std::uint64_t kOcsBase = 3 * kWindow;
constexpr std::uint64_t kDemandBase = 4 * kWindow;

std::uint64_t nanoseconds(const sc_time& time) { return time.value() / sc_time(1, SC_NS).value(); }

class Bus final : public sc_core::sc_module {
 public:
  tlm_utils::multi_passthrough_target_socket<Bus> in{"in"};
  tlm_utils::multi_passthrough_initiator_socket<Bus> out{"out"};

  explicit Bus(const sc_core::sc_module_name& name) : sc_module(name) {
    in.register_b_transport(this, &Bus::route);
  }

 private:
  void route(int /*initiator*/, Payload& payload, sc_time& delay) {
    const std::uint64_t target = payload.get_address() / kWindow;
    if (target >= out.size()) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    payload.set_address(payload.get_address() % kWindow);
    delay += sc_time(10, SC_NS);
    out[static_cast<int>(target)]->b_transport(payload, delay);
  }
};

/// The host builds the page table in it directly, as a loader would.
class Memory final : public sc_core::sc_module, public driver::TableMemory {
 public:
  tlm_utils::simple_target_socket<Memory> socket{"socket"};

  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Memory::access);
  }

  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes_.at(address.value()), sizeof word);
    return word;
  }
  void write_word(SystemAddress address, std::uint64_t word) override {
    std::memcpy(&bytes_.at(address.value()), &word, sizeof word);
  }

 private:
  void access(Payload& payload, sc_time& delay) {
    if (payload.get_address() + payload.get_data_length() > bytes_.size()) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    unsigned char* const place = &bytes_[payload.get_address()];
    if (payload.is_read()) {
      std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    } else if (payload.is_write()) {
      std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    }
    delay += sc_time(50, SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::vector<unsigned char> bytes_ = std::vector<unsigned char>(0x10'0000);
};

template <typename Data>
void make_write(Payload& payload, std::uint64_t address, Data& data) {
  payload.set_write();
  payload.set_address(address);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(&data));
  payload.set_data_length(sizeof data);
  payload.set_streaming_width(sizeof data);
}

class Platform final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Platform);

  Platform(const sc_core::sc_module_name& name, const sysc::Backend& backend)
      : sc_module(name),
        mmu_("mmu", mmu::named_config("tiny"), period_, backend),
        nic_("nic", nic::named_config("tiny"), period_, backend),
        ocs_("ocs", ocs::named_config("tiny"), period_, weft::Cycles(10), backend) {
    host_.bind(bus_.in);
    mmu_.tables.bind(bus_.in);
    bus_.out.bind(memory_.socket);
    bus_.out.bind(mmu_.registers);
    bus_.out.bind(nic_.registers);
    bus_.out.bind(ocs_.registers);
    bus_.out.bind(ocs_.demand);

    link_.bind(mmu_.stations[0]);
    mmu_.interrupt.bind(interrupt_);
    doorbell_.bind(nic_.doorbells);
    nic_.grants.bind(line_);
    line_.register_b_transport(this, &Platform::send_packet);
    ocs_.destinations[0][0].bind(destination_);

    SC_THREAD(run_host);
  }

 private:
  using Socket = tlm_utils::simple_initiator_socket<Platform>;

  static void transport(Socket& socket, Payload& payload) {
    sc_time delay;
    socket->b_transport(payload, delay);
    sc_core::wait(delay);
  }

  void run_host() {
    use_mmu();
    use_nic();
    use_ocs();
  }

  void use_mmu() {
    driver::PageTable table(memory_, mmu::TableMode::kSv39x4, SystemAddress(0), Bytes(0x1'0000));
    table.map(NetworkAddress(0x20'1000), SystemAddress(0x8'0000), mmu::PageSize::k4KiB);

    sysc::SocketBus registers(host_, kMmuBase);
    driver::MmuDriver block(registers);
    block.set_context(driver::ContextId{0}, {table.root(), table.mode()});
    block.map_source(driver::SourceId{5}, driver::ContextId{0});
    block.enable_interrupt(true);

    store_from_afar(0x20'1230, 42);
    store_from_afar(0x20'1238, 43);
    store_from_afar(0x66'6000, 44);
    if (const auto fault = block.latched_fault(); fault && interrupt_.read()) {
      std::cout << "mmu: interrupt, for 0x" << std::hex << fault->address.value() << std::dec
                << '\n';
    }
  }

  /// What a link's receiver does: it has the address translated, and then writes.
  void store_from_afar(std::uint64_t address, std::uint64_t value) {
    Payload store;
    make_write(store, address, value);
    const sysc::Translation& translation = sysc::attach(store, sysc::Translation{.source = 5});
    const sc_time start = now();
    transport(link_, store);
    std::cout << "mmu: after " << nanoseconds(sc_time_stamp() - start) << " ns, 0x" << std::hex
              << address;
    if (store.is_response_error()) {
      std::cout << std::dec << " gets " << store.get_response_string() << '\n';
      return;
    }
    store.set_address(translation.address.value());
    store.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    transport(host_, store);
    std::cout << " is 0x" << translation.address.value() << std::dec << ", which now holds "
              << memory_.read_word(translation.address) << '\n';
  }

  void use_nic() {
    sysc::SocketBus registers(host_, kNicBase);
    driver::NicDriver block(registers);
    block.apply({});
    block.open_flow(driver::FlowId{1},
                    {.packet = Bytes(1000), .limit = {.rate = weft::BitsPerSecond(1'000'000'000)}});

    Payload doorbell;
    sysc::attach(doorbell, nic::Doorbell{.bytes = 2500, .flow = 1});
    transport(doorbell_, doorbell);
    rung_ = sc_time_stamp();
    wait(30, sc_core::SC_US);
  }

  /// The line takes 10 Gb/s, and holds up the next grant meanwhile.
  void send_packet(Payload& payload, sc_time& delay) {
    const nic::Grant& grant = *sysc::message_of<nic::Grant>(payload);
    std::cout << "nic: after " << nanoseconds(sc_time_stamp() - rung_) << " ns, flow " << grant.flow
              << " sends " << grant.bytes << " bytes\n";
    delay += sc_time(0.8 * grant.bytes, SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void use_ocs() {
    sysc::SocketBus registers(host_, kOcsBase);
    driver::OcsDriver block(registers);
    block.set_up({.switches = 1, .delta = ocs::Units(2), .play = true});

    std::array<std::uint32_t, 9> demand{0, 7, 3, 3, 0, 7, 7, 3, 0};
    Payload matrix;
    make_write(matrix, kDemandBase, demand);
    transport(host_, matrix);

    for (int slot = 0; slot < 2; ++slot) {
      wait(destination_.value_changed_event());
      const int output = destination_.read();
      const sc_time lit = now();
      wait(destination_.value_changed_event());
      std::cout << "ocs: input 0 reaches output " << output << " for "
                << nanoseconds(sc_time_stamp() - lit) << " ns\n";
    }
    std::cout << "ocs: the makespan is " << block.last_solve().makespan.value() << " ticks\n";
  }

  const sc_time period_{10, SC_NS};
  sysc::LinkMmu mmu_;
  sysc::NicLimiter nic_;
  sysc::OcsScheduler ocs_;
  Bus bus_{"bus"};
  Memory memory_{"memory"};

  Socket host_{"host"};
  Socket link_{"link"};
  Socket doorbell_{"doorbell"};
  tlm_utils::simple_target_socket<Platform> line_{"line"};
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  sc_core::sc_signal<int> destination_{"destination", ocs::kNoOutput};
  sc_time rung_;
};

}  // namespace

int sc_main(int argc, char* argv[]) {
  const std::string_view engine = argc > 1 ? argv[1] : "model";
  if (argc > 2 || (engine != "model" && engine != "rtl" && engine != "lockstep")) {
    std::cerr << "usage: tlm_platform [model|rtl|lockstep]\n";
    return 2;
  }
  const Platform platform("platform", engine == "model" ? sysc::model_backend()
                                      : engine == "rtl" ? sysc::rtl_backend()
                                                        : sysc::lockstep_backend());
  // Idle blocks leave the kernel no events, so this returns.
  sc_core::sc_start();
  return 0;
}
