// Percentiles of many values, in memory that does not grow with their number.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace weft::store {

/// Exact below 2^15. A larger value is rounded down to its 15 leading bits.
class Histogram {
 public:
  void add(std::uint64_t value) {
    const std::size_t bucket = value < 2 * kHalf ? value : coarse_bucket(value);
    if (bucket >= counts_.size()) {
      counts_.resize(bucket + 1);
    }
    ++counts_[bucket];
  }

  /// For each percent, the smallest value that so many do not exceed, or 0 if there is none.
  [[nodiscard]] std::array<std::uint64_t, 101> percentiles() const;

 private:
  static constexpr unsigned kExactBits = 15;
  static constexpr std::uint64_t kHalf = 1U << (kExactBits - 1);

  static std::size_t coarse_bucket(std::uint64_t value) {
    const auto dropped = std::bit_width(value >> kExactBits);
    return dropped * kHalf + (value >> dropped);
  }

  std::vector<std::uint64_t> counts_;
};

}  // namespace weft::store
