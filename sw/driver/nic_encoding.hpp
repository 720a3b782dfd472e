// Turns natural units into the NIC rate limiter's fixed-point formats, and back.
#pragma once

#include <cmath>
#include <cstdint>

#include "model/core/register_bus.hpp"
#include "sw/driver/nic_profile.hpp"

namespace weft::driver {

/// The nearest multiple of 2^-`bits`, in two's complement.
inline std::uint64_t to_fixed(double value, int bits) {
  return static_cast<std::uint64_t>(std::llround(std::ldexp(value, bits)));
}
inline double from_fixed(std::uint32_t value, int bits) { return std::ldexp(value, -bits); }

inline std::uint64_t to_steps(Picoseconds time, Picoseconds step) {
  return (time.value() + step.value() / 2) / step.value();
}

/// In 2^-22 ns a byte.
std::uint64_t to_pace(BitsPerSecond rate);
/// From 2^-24 byte/ns.
BitsPerSecond from_block_rate(std::uint32_t rate);

/// Writes the registers of a valid profile.
void write_constants(RegisterBus& bus, const NicProfile& profile);

}  // namespace weft::driver
