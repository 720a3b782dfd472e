// How fast a GPU computes.
#pragma once

#include "model/core/setting.hpp"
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

  // The rest is for models.
  Tracked<Bytes> memory = declare(&memory, "gpu.memory", Bytes(80ULL << 30U),
                                  {Bytes(1U << 20U), Bytes(1ULL << 50U)}, "What a GPU holds.");
  Tracked<double> fp8_speedup = declare(&fp8_speedup, "gpu.fp8_speedup", 2, {1.0, 16.0},
                                        "Its peak in FP8 over that in BF16.");
  Tracked<double> matmul_efficiency =
      declare(&matmul_efficiency, "gpu.matmul_efficiency", 0.75, {0.01, 1.0},
              "The share of the peak that a product of large matrices reaches.");
  Tracked<double> fp8_efficiency = declare(&fp8_efficiency, "gpu.fp8_efficiency", 0.9, {0.01, 1.0},
                                           "That share in FP8, over that in BF16.");
  Tracked<double> half_width = declare(&half_width, "gpu.half_width", 256, {0.0, 1e5},
                                       "A square matrix of this width reaches half of that share.");
  Tracked<double> attention_efficiency =
      declare(&attention_efficiency, "gpu.attention_efficiency", 0.55, {0.01, 1.0},
              "The share of the BF16 peak that fused attention reaches.");
  Tracked<bool> fuses_dropout =
      declare(&fuses_dropout, "gpu.fuses_dropout", true, kTruth,
              "Attention with dropout is one kernel too. If not, its scores pass through memory.");
  Tracked<double> memory_efficiency =
      declare(&memory_efficiency, "gpu.memory_efficiency", 0.75, {0.01, 1.0},
              "The share of gpu.memory_rate that a kernel reaches.");
  Tracked<Picoseconds> launch = declare(&launch, "gpu.launch", Picoseconds(3'000'000),
                                        {Picoseconds(0), Picoseconds(1'000'000'000)},
                                        "What each kernel costs beyond its work.");
  Tracked<double> overlap = declare(&overlap, "gpu.overlap", 0.2, kShareRange,
                                    "The share of a block's products that runs beside tp's calls.");

  /// The longer of the time to compute and the time to move the bytes, rounded up. A time past
  /// the range of `Picoseconds` gives its largest.
  [[nodiscard]] Picoseconds roofline(Flops operations, Bytes moved) const;
};

}  // namespace weft::workload
