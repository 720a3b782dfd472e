// Fits a library's costs to measured times.
#pragma once

#include "model/collective/library.hpp"

namespace weft::collective {

struct Measurement {
  Collective collective = Collective::kAllReduce;
  std::uint32_t gpus = 0;
  std::uint32_t gpus_per_rack = 0;  ///< It divides them.
  Bytes size;
  Picoseconds time;
};

/// Makes the mean relative error least. A constant on which the times say little stays near that of
/// `base`.
Library calibrate(const Library& base, const Wires& wires, std::span<const Measurement> measured);

}  // namespace weft::collective
