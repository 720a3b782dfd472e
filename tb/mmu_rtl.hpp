// The Verilated Link MMU, behind the port interface.
#pragma once

#include <memory>

#include "model/mmu/config.hpp"
#include "model/mmu/port.hpp"
#include "tb/rtl_options.hpp"

namespace weft::tb {

/// Whether this build holds RTL of these sizes.
bool mmu_rtl_is_built(const mmu::Config& config);

/// Throws `BadInput`, saying how to build it, if no RTL of these sizes was built. The port's
/// `next_event()` is the next cycle unless the RTL drives `idle_o`. A failed assertion in the RTL
/// throws `CheckFailed` from `step`.
std::unique_ptr<mmu::Port> make_mmu_rtl(const mmu::Config& config, const RtlOptions& options = {});

}  // namespace weft::tb
