// The model, with a planted fault on the wires in front of it.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "model/ocs/controller/model.hpp"
#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {

class Altered final : public Port {
 public:
  struct Change {
    std::function<void(Inputs&, Cycle)> on_inputs;
    std::function<void(Outputs&)> on_outputs;
  };

  Altered(const Config& config, Change change)
      : Port(config), model_(make_model(config)), change_(std::move(change)) {
    driven_outputs() = model_->outputs();
  }

  void step(Cycle now) override {
    model_->inputs() = inputs();
    if (change_.on_inputs) {
      change_.on_inputs(model_->inputs(), now);
    }
    model_->step(now);
    driven_outputs() = model_->outputs();
    if (change_.on_outputs) {
      change_.on_outputs(driven_outputs());
    }
    set_next_event(now + Cycles(1));
  }

 private:
  std::unique_ptr<Port> model_;
  Change change_;
};

}  // namespace weft::controller_test
