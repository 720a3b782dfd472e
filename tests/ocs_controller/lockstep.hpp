// Runs two OCS controllers on the same inputs and compares every output in every cycle.
#pragma once

#include <memory>

#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {

/// `step` throws `tb::Mismatch`.
class Lockstep final : public Port {
 public:
  Lockstep(std::unique_ptr<Port> model, std::unique_ptr<Port> rtl);

  void step(Cycle now) override;

 private:
  void compare_and_publish(Cycle cycle);

  std::unique_ptr<Port> model_;
  std::unique_ptr<Port> rtl_;
};

}  // namespace weft::controller_test
