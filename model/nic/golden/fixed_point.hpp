// The formats and the basic operations of docs/blocks/nic-arithmetic.md.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace weft::nic::golden {

/// Every unsigned quantity of the arithmetic fits, and so does every product.
using Word = std::uint64_t;

inline constexpr unsigned kWindowFraction = 20;
inline constexpr unsigned kPaceFraction = 22;
inline constexpr unsigned kFactorFraction = 12;
inline constexpr unsigned kShareFraction = 16;

inline constexpr Word kOnePacket = Word{1} << kWindowFraction;
inline constexpr Word kUnitFactor = Word{1} << kFactorFraction;
inline constexpr Word kWhole = Word{1} << kShareFraction;

/// What `lg` gains when its argument doubles.
inline constexpr int kOctave = 1024;

constexpr Word ones(unsigned bits) { return (Word{1} << bits) - 1; }
constexpr Word sat(unsigned bits, Word x) { return std::min(x, ones(bits)); }
constexpr std::uint32_t sat32(Word x) { return static_cast<std::uint32_t>(sat(32, x)); }
/// a ∸ b.
constexpr Word monus(Word a, Word b) { return a > b ? a - b : 0; }
constexpr Word shift_down(Word x, Word places) { return places < 64 ? x >> places : 0; }

constexpr Word wrap_bytes(Word count) { return count & ones(36); }
constexpr Word wrap_time(Word ns) { return ns & ones(48); }

using Table = std::array<std::uint16_t, kOctave>;
/// round(1024 log2(1 + i / 1024)).
extern const Table kLogarithms;
/// round(2048 × 2^(i / 1024)).
extern const Table kPowers;

inline int lg(Word x) {
  const int zeros = std::countl_zero(x | 1U);
  return (63 - zeros) * kOctave + kLogarithms[(x << zeros >> 53U) % kOctave];
}

inline Word ex(unsigned bits, std::int64_t y) {
  if (y < 0) {
    return 0;
  }
  const Word octaves = std::min<Word>(y / kOctave, bits);
  return sat(bits, Word{kPowers[y % kOctave]} << octaves >> 11U);
}

/// part / whole in 2^-16, and at most 1.
inline Word share_of(Word part, Word whole) {
  return std::min(kWhole, ex(17, lg(part) - lg(whole) + 16 * kOctave));
}

constexpr Word blend(Word alpha, Word gain, Word sample) {
  return alpha - ((alpha * gain + kWhole - 1) >> kShareFraction) +
         (sample * gain >> kShareFraction);
}

constexpr Word times_factor(Word x, Word factor) { return x * factor >> kFactorFraction; }

}  // namespace weft::nic::golden
