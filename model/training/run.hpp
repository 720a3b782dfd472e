// Runs planned jobs on a network.
#pragma once

#include <cstdint>
#include <functional>

#include "model/core/journal.hpp"
#include "model/core/progress.hpp"
#include "model/network/network.hpp"
#include "model/training/plan.hpp"
#include "model/training/result.hpp"

namespace weft::training {

/// Either may be empty.
struct Hooks {
  /// Called between two iterations of a job. Returns how long the job is to wait first, which
  /// counts as part of the next. It may use the driver.
  std::function<Picoseconds(std::uint32_t job)> between_iterations;
  /// Called now and then, with the share of the jobs' packets that has been sent.
  Progress progress;
  Journal* journal = nullptr;
};

/// The network's flows are the plan's, in the same order. Returns when every job has ended and
/// every background transfer that had begun by then is delivered.
Result run(const Settings& settings, const Plan& plan, network::Network& network,
           const Hooks& hooks = {});

}  // namespace weft::training
