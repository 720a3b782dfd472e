// How a Verilated block is started.
#pragma once

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <system_error>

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

/// The waves could not be written in full.
class WavesLost : public std::system_error {
 public:
  using std::system_error::system_error;
};

/// Verilator's FST writer does not look at what its writes return, so only `errno` tells.
template <typename Write>
void write_waves(const Write& write) {
  errno = 0;
  write();
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) {
    throw WavesLost(errno, std::generic_category(), "cannot write the waves");
  }
}

}  // namespace weft::tb
