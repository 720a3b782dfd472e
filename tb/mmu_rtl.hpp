// The Verilated Link MMU, behind the port interface.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "model/mmu/config.hpp"
#include "model/mmu/port.hpp"

namespace weft::tb {

struct RtlOptions {
  /// Seeds the random values that every register and RAM holds before reset.
  std::uint64_t seed = 1;
  /// Where to write FST waveforms, if anywhere.
  std::filesystem::path waves;
  /// The clock's period in those waveforms.
  Picoseconds period{1000};
};

/// Throws `BadInput`, saying how to build it, if no RTL of these sizes was built. The port's
/// `next_event()` is the next cycle unless the RTL drives `idle_o`. A failed assertion in the RTL
/// throws `CheckFailed` from `step`.
std::unique_ptr<mmu::Port> make_mmu_rtl(const mmu::Config& config, const RtlOptions& options = {});

}  // namespace weft::tb
