// What the registers tell the solver and the player in one cycle.
#pragma once

#include "model/circuits/problem.hpp"

namespace weft::ocs::golden {

/// A matrix takes these with its first row, and a replay as it begins.
struct Setup {
  unsigned switches = 0;
  Units delta;
  bool play = false;
  unsigned table = 0;
  unsigned first_switch = 0;  ///< It plays the schedule's switch 0.
};

struct Controls {
  Setup setup;
  bool hold = false;
  // The commands that act.
  bool abort = false;
  bool replay = false;
};

}  // namespace weft::ocs::golden
