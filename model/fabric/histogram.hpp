// Percentiles of many values, in memory that does not grow with their number.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace weft::fabric {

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

  /// The smallest value that `percent` of all values do not exceed, or 0 if there is none.
  [[nodiscard]] std::uint64_t percentile(unsigned percent) const;

 private:
  static constexpr unsigned kExactBits = 15;
  static constexpr std::uint64_t kHalf = 1U << (kExactBits - 1);

  static std::size_t coarse_bucket(std::uint64_t value) {
    const auto dropped = std::bit_width(value >> kExactBits);
    return dropped * kHalf + (value >> dropped);
  }

  std::vector<std::uint64_t> counts_;
};

}  // namespace weft::fabric
