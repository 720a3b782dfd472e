// How a long computation tells its caller how far it has come.
#pragma once

#include <functional>

namespace weft {

/// Called now and then with the share that is done, from 0 to 1. A smaller share than the last
/// begins a new stage. A run has read all its settings before the first call. It may be empty.
using Progress = std::function<void(double)>;

/// For the part of the work that lies between two shares of the whole.
inline Progress part_of(const Progress& whole, double from, double to) {
  return whole ? Progress([=](double share) { whole(from + (to - from) * share); }) : Progress();
}

}  // namespace weft
