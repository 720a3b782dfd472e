// The Verilated NIC rate limiter, behind the port interface.
#pragma once

#include <memory>

#include "model/nic/config.hpp"
#include "model/nic/port.hpp"
#include "tb/rtl_options.hpp"

namespace weft::tb {

/// Whether this build holds RTL of these sizes.
bool nic_rtl_is_built(const nic::Config& config);

/// Throws `BadInput`, saying how to build it, if no RTL of these sizes was built. The port's
/// `next_event()` is the next cycle unless the RTL drives `idle_o`, and then the one of
/// `wake_time_o`. A failed assertion in the RTL throws `CheckFailed` from `step`.
std::unique_ptr<nic::Port> make_nic_rtl(const nic::Config& config, const nic::Clock& clock,
                                        const RtlOptions& options = {});

}  // namespace weft::tb
