// The golden model of the OCS controller.
#pragma once

#include <memory>

#include "model/ocs/controller/config.hpp"
#include "model/ocs/controller/port.hpp"

namespace weft::ocs::controller {

/// Throws `BadInput` if the block cannot be built. Its `step` throws `CheckFailed` for an input
/// that does not fit its pins.
std::unique_ptr<Port> make_model(const Config& config);

}  // namespace weft::ocs::controller
