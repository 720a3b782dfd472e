// Pseudo-random numbers that can be had in any order.
#pragma once

#include <cstdint>

namespace weft {

/// The nth output of the SplitMix64 generator with this seed.
constexpr std::uint64_t split_mix(std::uint64_t seed, std::uint64_t n) {
  std::uint64_t z = seed + (n + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30U) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27U) * 0x94d049bb133111eb;
  return z ^ z >> 31U;
}

}  // namespace weft
