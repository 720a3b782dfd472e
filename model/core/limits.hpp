// Checks that a setting lies in its range.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/core/errors.hpp"

namespace weft {

/// Throws `BadInput` unless `value` is from `min` to `max`. A `unit` starts with a space.
inline void check_range(std::string_view setting, std::uint64_t value, std::uint64_t min,
                        std::uint64_t max, const std::string& unit = "") {
  if (value < min || value > max) {
    throw BadInput(std::string(setting) + " is " + std::to_string(value) + unit +
                   "; allowed: " + std::to_string(min) + " to " + std::to_string(max) + unit);
  }
}

}  // namespace weft
