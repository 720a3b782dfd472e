// How the Link MMU and the NIC rate limiter stay in the loop at flow fidelity.
#pragma once

#include "model/transport/flow/network.hpp"
#include "model/transport/flow/racks.hpp"
#include "sw/experiments/cluster.hpp"
#include "sw/experiments/nic_setup.hpp"

namespace weft::experiments {

/// Sends one transfer of each kind through a Link MMU, in a run aside, and another with free
/// translation. Throws `CheckFailed` if the block translates wrongly.
flow::TranslationCost measure_translation(const CollectiveSettings& settings,
                                          const Platform& platform);

flow::Protocol flow_protocol(const MlccSettings& settings, const NicSetup& setup);

/// What the block would do with such a flow of such a job.
flow::Sender::Terms flow_terms(const driver::FlowSettings& flow, const driver::JobSettings& job,
                               const driver::NicProfile& profile);

}  // namespace weft::experiments
