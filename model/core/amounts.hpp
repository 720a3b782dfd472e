// Arithmetic on amounts that is not exact.
#pragma once

#include <cmath>

#include "model/core/units.hpp"

namespace weft {

template <typename Tag>
double real(Amount<Tag> amount) {
  return static_cast<double>(amount.value());
}

template <typename Tag>
double ratio(Amount<Tag> amount, Amount<Tag> other) {
  return real(amount) / real(other);
}

inline Picoseconds share_of(Picoseconds time, double share) {
  return Picoseconds(std::llround(real(time) * share));
}

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

inline Bytes round_up(Bytes size, Bytes unit) {
  return unit * divide_up(size.value(), unit.value());
}

}  // namespace weft
