// Joins the C++ port to the pins of one Verilated size. The build compiles this file once for each,
// and names its class, header, factory and sizes in the WEFT_ macros.
#include WEFT_TOP_HEADER

#include <memory>

#include "tb/register_pins.hpp"
#include "tb/verilated_top.hpp"
#include "tb/wires.hpp"
#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {
namespace {

using tb::element;
using tb::set_element;

constexpr Config kConfig{WEFT_SIZES};
constexpr unsigned kPortBits = port_bits(kConfig);
constexpr unsigned kAddressBits = 10;

class VerilatedController final : public Port {
 public:
  explicit VerilatedController(const tb::RtlOptions& options) : Port(kConfig), top_(options) {
    sample();
  }

  void step(Cycle now) override {
    drive(inputs());
    top_.tick(now);
    sample();
    set_next_event(now + Cycles(1));
  }

 private:
  void drive(const Inputs& in) {
    top_->rst_i = in.reset;
    for (unsigned input = 0; input < kConfig.ports; ++input) {
      const Event& event = in.events[input];
      set_element<1>(top_->event_valid_i, input, event.valid);
      set_element<1>(top_->event_dequeue_i, input, event.dequeue);
      set_element<kPortBits>(top_->event_destination_i, input, event.destination);
      set_element<kConfig.amount_bits>(top_->event_bytes_i, input, event.bytes.value());
    }
    set_element<kConfig.demand_bits>(top_->ticks_i, 0, in.ticks.value());
    for (unsigned index = 0; index < kConfig.switches; ++index) {
      set_element<1>(top_->config_ready_i, index, in.switches[index].ready);
      set_element<1>(top_->locked_i, index, in.switches[index].locked);
    }
    tb::drive_registers<kAddressBits>(top_, in.registers);
  }

  void sample() {
    Outputs& out = driven_outputs();
    for (unsigned input = 0; input < kConfig.ports; ++input) {
      out.event_ready[input] = element<1>(top_->event_ready_o, input) != 0;
    }
    for (unsigned index = 0; index < kConfig.switches; ++index) {
      sample_switch(index, out.switches[index], out.offers[index]);
    }
    out.registers = tb::sample_registers(top_);
    out.interrupt = top_->interrupt_o != 0;
  }

  void sample_switch(unsigned index, ocs::Circuits& circuits, Offer& offer) {
    circuits.remaining = Units(element<kConfig.demand_bits>(top_->remaining_o, index));
    offer.valid = element<1>(top_->config_valid_o, index) != 0;
    for (unsigned input = 0; input < kConfig.ports; ++input) {
      const unsigned link = index * kConfig.ports + input;
      const bool granted = element<1>(top_->grant_o, link) != 0;
      const auto output = static_cast<std::int16_t>(element<kPortBits>(top_->destination_o, link));
      // The C++ port cannot show this, so it is checked here.
      if (!granted && output != 0) {
        throw CheckFailed("the RTL shows a destination for an input that has no grant");
      }
      circuits.destinations[input] = granted ? output : kNoOutput;
      offer.permutation[input] =
          static_cast<std::int16_t>(element<kPortBits>(top_->config_permutation_o, link));
      offer.change[input] = element<1>(top_->config_change_o, link) != 0;
    }
  }

  tb::VerilatedTop<WEFT_TOP> top_;
};

}  // namespace

std::unique_ptr<Port> WEFT_FACTORY(const tb::RtlOptions& options) {
  return std::make_unique<VerilatedController>(options);
}

}  // namespace weft::controller_test
