// Estimates what a torus algorithm costs to simulate at packet fidelity.
#pragma once

#include "model/collective/torus/plan.hpp"
#include "sw/experiments/collective.hpp"

namespace weft::cli {

/// In translated stores, of which a core does about five million a second. Infinite if the plan has
/// no program.
struct PacketWork {
  double ideal = 0;  ///< Of making the program and running it with free translation.
  double whole = 0;
};

/// Depends on nothing but its arguments, so a command decides alike on every machine and engine.
PacketWork packet_work(const torus::Plan& plan, const experiments::CollectiveSettings& settings);

}  // namespace weft::cli
