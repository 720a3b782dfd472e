#include "model/transport/store/histogram.hpp"

#include <numeric>

namespace weft::store {

std::array<std::uint64_t, 101> Histogram::percentiles() const {
  const std::uint64_t total = std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
  std::array<std::uint64_t, 101> values{};
  std::uint64_t percent = 0;
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    seen += counts_[bucket];
    for (; seen > 0 && seen * 100 >= total * percent; ++percent) {
      values.at(percent) =
          bucket < 2 * kHalf ? bucket : (kHalf + bucket % kHalf) << (bucket / kHalf - 1);
    }
  }
  return values;
}

}  // namespace weft::store
