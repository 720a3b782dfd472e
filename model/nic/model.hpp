// The golden model of the NIC rate limiter.
#pragma once

#include <memory>

#include "model/nic/config.hpp"
#include "model/nic/port.hpp"

namespace weft::nic {

/// Throws `BadInput` if the block cannot be built, or the clock is too slow.
std::unique_ptr<Port> make_model(const Config& config, const Clock& clock);

/// For a caller that has the values of `time_i`, and no period. The time is the sum of the jumps
/// so far, which may have any size.
std::unique_ptr<Port> make_model_without_period(const Config& config);

}  // namespace weft::nic
