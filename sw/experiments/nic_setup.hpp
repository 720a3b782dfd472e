// What each NIC rate limiter of a run is told.
#pragma once

#include "sw/experiments/mlcc.hpp"

namespace weft::experiments {

/// Only the settings that the block will act on are read. The rest keep the driver's defaults.
struct NicSetup {
  explicit NicSetup(const MlccSettings& settings);

  driver::JobSettings job;
  driver::NicProfile profile;
};

/// For a flow that is to send at `rate` or less.
driver::FlowSettings flow_settings(const MlccSettings& settings, driver::JobId job,
                                   BitsPerSecond rate);

}  // namespace weft::experiments
