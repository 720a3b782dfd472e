// The self-test's generators, as the board has them beside each block.
#pragma once

#include <cstdint>

#include "model/mmu/port.hpp"
#include "model/nic/port.hpp"
#include "model/ocs/port.hpp"

namespace weft::board {

/// Marsaglia's xorshift. It steps in every cycle from reset.
class RandomBits {
 public:
  void step() {
    state_ ^= state_ << 13U;
    state_ ^= state_ >> 7U;
    state_ ^= state_ << 17U;
  }

  template <typename Field = std::uint32_t>
  [[nodiscard]] Field bits(unsigned low, unsigned width) const {
    return static_cast<Field>(state_ >> low & ((std::uint64_t{1} << width) - 1));
  }
  /// True once in 2^`width` cycles.
  [[nodiscard]] bool rare(unsigned low, unsigned width) const { return bits(low, width) == 0; }

 private:
  std::uint64_t state_ = 0x9e3779b97f4a7c15;
};

inline constexpr SystemAddress kTestedRoot{0x8000'0000};

/// Each turns the inputs of one cycle into those of the next. The rest is of the first.
class Generator {
 public:
  static void advance(mmu::Inputs& in, const mmu::Outputs& out, const RandomBits& random);
  static void advance(nic::Inputs& in, const nic::Outputs& out, const RandomBits& random);
  void advance(ocs::Inputs& in, const ocs::Outputs& out, const RandomBits& random);

 private:
  unsigned rows_ = 0;
};

}  // namespace weft::board
