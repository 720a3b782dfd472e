// Where a workload runs: the racks, the fabric between them, and the fidelity.
#pragma once

#include <string>

#include "sw/cli/help.hpp"
#include "sw/cli/run_options.hpp"
#include "sw/cli/scenario.hpp"

namespace weft::cli {

/// Those of each command that runs on racks.
inline constexpr std::array kFabricFlags{Flag{"--machine", "NAME", "machine"},
                                         Flag{"--gpus-per-rack", "N", "gpus_per_rack"},
                                         Flag{"--fabric", "NAME", "fabric"},
                                         Flag{"--fidelity", "NAME", "fidelity"},
                                         Flag{"--fail", "N", "fail"},
                                         Flag{"--zoom", "NAME", "zoom"},
                                         Flag{"--switches", "N", "switches"},
                                         Flag{"--delta", "TIME", "delta"},
                                         Flag{"--protocol", "NAME", "protocol"},
                                         Flag{"--plain", "", "plain"}};

/// As far as the scenario knows its GPUs.
bool has_fabric(const Scenario& scenario);

/// Sets the racks of a lone workload, and the defaults that follow from them and the fabric.
void derive_fabric_defaults(Scenario& scenario);

/// Gives the other two blocks the scenario's configuration, if they have one of that name.
void adopt_for_fabric(Scenario& scenario);

/// For when the run has found out its GPUs. Throws `BadInput` if the settings do not fit together.
void settle_fabric(Scenario& scenario, const RunOptions& options);

/// The scenario outlives it. If its fidelity is open, it is packet until the run falls back.
experiments::ClusterSetup setup_of(Scenario& scenario, const RunOptions& options);

/// Takes flows in place of packets, and tells the user why.
void fall_back(Scenario& scenario, std::string_view reason);

/// That a lone workload adds to its simulator.
inline std::uint32_t most_blocks(const Scenario& scenario) {
  const std::uint32_t gpus = scenario.torus.shape ? scenario.torus.shape->nodes() : *scenario.gpus;
  return has_fabric(scenario) ? 2 * gpus + 1 : gpus;
}

/// Such as "64 GPUs in racks of 8 with the fabric rail".
std::string gpus_text(const Scenario& scenario);

}  // namespace weft::cli
