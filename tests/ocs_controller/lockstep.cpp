#include "tests/ocs_controller/lockstep.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "tb/comparison.hpp"

namespace weft::controller_test {
namespace {

void compare_inputs(const tb::Comparison& compare, std::string_view name, const InputSet& model,
                    const InputSet& rtl) {
  for (unsigned input = 0; model != rtl && input < model.size(); ++input) {
    compare.port(fmt::format("{}[{}]", name, input), model[input], rtl[input]);
  }
}

void compare_circuits(const tb::Comparison& compare, unsigned index, const ocs::Circuits& model,
                      const ocs::Circuits& rtl) {
  compare.port(fmt::format("remaining_o[{}]", index), model.remaining.value(),
               rtl.remaining.value());
  for (unsigned input = 0; input < rtl.destinations.size(); ++input) {
    compare.port(fmt::format("grant_o[{}][{}]", index, input),
                 model.destinations[input] != kNoOutput, rtl.destinations[input] != kNoOutput);
  }
  compare.elements(fmt::format("destination_o[{}]", index), model.destinations, rtl.destinations);
}

void compare_offer(const tb::Comparison& compare, unsigned index, const Offer& model,
                   const Offer& rtl) {
  compare.port(fmt::format("config_valid_o[{}]", index), model.valid, rtl.valid);
  compare.elements(fmt::format("config_permutation_o[{}]", index), model.permutation,
                   rtl.permutation);
  compare_inputs(compare, fmt::format("config_change_o[{}]", index), model.change, rtl.change);
}

}  // namespace

Lockstep::Lockstep(std::unique_ptr<Port> model, std::unique_ptr<Port> rtl)
    : Port(rtl->config()), model_(std::move(model)), rtl_(std::move(rtl)) {
  compare_and_publish(Cycle(0));
}

void Lockstep::step(Cycle now) {
  model_->inputs() = rtl_->inputs() = inputs();
  model_->step(now);
  rtl_->step(now);
  compare_and_publish(now + Cycles(1));
}

void Lockstep::compare_and_publish(Cycle cycle) {
  const tb::Comparison compare("OCS controller", 0, cycle);
  const Outputs& model = model_->outputs();
  const Outputs& rtl = rtl_->outputs();
  compare_inputs(compare, "event_ready_o", model.event_ready, rtl.event_ready);
  // Names are spelt out only once something differs.
  for (unsigned index = 0; index < config().switches; ++index) {
    if (model.switches[index] != rtl.switches[index]) {
      compare_circuits(compare, index, model.switches[index], rtl.switches[index]);
    }
    if (model.offers[index] != rtl.offers[index]) {
      compare_offer(compare, index, model.offers[index], rtl.offers[index]);
    }
  }
  compare.outputs(model.registers, rtl.registers);
  compare.port("interrupt_o", model.interrupt, rtl.interrupt);

  driven_outputs() = rtl;
  set_next_event(cycle);
}

}  // namespace weft::controller_test
