#include "model/fabric/histogram.hpp"

#include <numeric>

namespace weft::fabric {

std::uint64_t Histogram::percentile(unsigned percent) const {
  const std::uint64_t total = std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    seen += counts_[bucket];
    if (seen > 0 && seen * 100 >= total * percent) {
      return bucket < 2 * kHalf ? bucket : (kHalf + bucket % kHalf) << (bucket / kHalf - 1);
    }
  }
  return 0;
}

}  // namespace weft::fabric
