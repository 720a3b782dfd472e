// The golden model of the NIC rate limiter.
#pragma once

#include <memory>

#include "model/nic/config.hpp"
#include "model/nic/port.hpp"

namespace weft::nic {

/// Throws `BadInput` if the block cannot be built, or the clock is too slow.
std::unique_ptr<Port> make_model(const Config& config, const Clock& clock);

}  // namespace weft::nic
