// The error for a block that is stepped out of order.
#pragma once

#include <string>

#include "model/core/errors.hpp"
#include "model/core/units.hpp"

namespace weft {

/// Throws `CheckFailed` for a step in `now`, where only `first` to `last` were allowed.
[[noreturn, gnu::noinline]] inline void refuse_step(const char* block, Cycle now, Cycle first,
                                                    Cycle last) {
  throw CheckFailed(block + (" was stepped in cycle " + std::to_string(now.value())) +
                    (now < first
                         ? ", after cycle " + std::to_string(first.value() - 1)
                         : ", past its next event in cycle " + std::to_string(last.value())));
}

}  // namespace weft
