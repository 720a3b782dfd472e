#include "model/nic/golden/fixed_point.hpp"

namespace weft::nic::golden {
namespace {

constexpr unsigned kFineBits = 26;
constexpr unsigned kBeyondTable = kFineBits - 10;

/// log2(x / 4096) in 2^-26, for x from 4,096 to 8,191. Each squaring yields one bit.
constexpr Word fine_logarithm(Word x) {
  constexpr unsigned kPoint = 31;
  Word value = x << (kPoint - 12);
  Word logarithm = 0;
  for (unsigned i = 0; i < kFineBits; ++i) {
    value = value * value >> kPoint;
    const Word bit = value >> (kPoint + 1);
    logarithm = 2 * logarithm + bit;
    value >>= bit;
  }
  return logarithm;
}

constexpr Table make_logarithms() {
  Table table{};
  for (Word i = 0; i < table.size(); ++i) {
    const Word halves = fine_logarithm(4096 + 4 * i) >> (kBeyondTable - 1);
    table[i] = static_cast<std::uint16_t>((halves + 1) / 2);
  }
  return table;
}

/// A power rounds to the first integer v for which v + 1/2 is above it.
constexpr Table make_powers() {
  Table table{};
  std::uint16_t power = 2048;
  for (Word i = 0; i < table.size(); ++i) {
    while (fine_logarithm(2 * power + 1) <= i << kBeyondTable) {
      ++power;
    }
    table[i] = power;
  }
  return table;
}

}  // namespace

constinit const Table kLogarithms = make_logarithms();
constinit const Table kPowers = make_powers();

}  // namespace weft::nic::golden
