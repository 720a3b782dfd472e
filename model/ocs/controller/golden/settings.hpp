// What the controller's registers tell its other parts in one cycle.
#pragma once

#include <cstdint>
#include <optional>

#include "model/circuits/problem.hpp"
#include "model/ocs/golden/controls.hpp"

namespace weft::ocs::controller::golden {

struct Pair {
  unsigned input = 0;
  unsigned destination = 0;
};

struct Settings {
  ocs::golden::Controls scheduler;  ///< With `keep_lit` and `first_switch` in it.
  bool automatic = false;
  unsigned ports = 0;  ///< The contract's n.
  unsigned unit_shift = 0;
  Units guard;
  Units timeout;
  Units patience;
  Pair pair;
  // The commands that act.
  std::uint32_t job = 0;
  std::optional<Units> store;
};

}  // namespace weft::ocs::controller::golden
