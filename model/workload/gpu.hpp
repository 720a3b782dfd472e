// How fast a GPU computes.
#pragma once

#include "model/core/limits.hpp"
#include "model/core/tracked.hpp"
#include "model/core/units.hpp"

namespace weft::workload {

/// Floating-point operations.
using Flops = Amount<struct FlopsTag>;
using FlopsPerSecond = Amount<struct FlopsPerSecondTag>;

inline constexpr Range kPeakRange{FlopsPerSecond(1'000'000'000),
                                  FlopsPerSecond(1'000'000'000'000'000'000)};
inline constexpr Range kMemoryRateRange{BitsPerSecond(8'000'000'000),
                                        BitsPerSecond(8'000'000'000'000'000)};

/// The defaults are NVIDIA's figures for an H100 SXM: dense BF16, and 3.35 TB/s.
struct Gpu {
  Tracked<FlopsPerSecond> peak = FlopsPerSecond(989'000'000'000'000);
  Tracked<BitsPerSecond> memory_rate = BitsPerSecond(8 * 3'350'000'000'000);

  /// The longer of the time to compute and the time to move the bytes, rounded up. A time past
  /// the range of `Picoseconds` gives its largest.
  [[nodiscard]] Picoseconds roofline(Flops operations, Bytes moved) const;
};

}  // namespace weft::workload
