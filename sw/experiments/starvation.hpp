// Finds the settings with which a flow cannot fill its link.
#pragma once

#include "model/core/warnings.hpp"
#include "sw/experiments/network_defaults.hpp"

namespace weft::experiments {

/// Each warning names a setting of the run's protocol, and a value that would not starve the link.
void warn_of_starvation(const MlccSettings& settings, const PodPaths& pod, Warnings& warnings);

}  // namespace weft::experiments
