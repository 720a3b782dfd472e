// How a Verilated block is started.
#pragma once

#include <cstdint>
#include <filesystem>

#include "model/core/units.hpp"

namespace weft::tb {

struct RtlOptions {
  /// Seeds the random values that every register and RAM holds before reset.
  std::uint64_t seed = 1;
  /// Where to write FST waveforms, if anywhere.
  std::filesystem::path waves;
  /// The clock's period in those waveforms.
  Picoseconds period{1000};
};

}  // namespace weft::tb
