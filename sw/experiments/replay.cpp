#include "sw/experiments/replay.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/workload/traced.hpp"
#include "sw/experiments/run.hpp"

namespace weft::experiments {

ReplayResult run_replay(std::span<const workload::Trace> traces, const ReplaySettings& settings,
                        const Platform& platform, const Progress& progress) {
  const CollectiveSettings& rack = settings.setup.racks;
  validate(rack);
  check_range("the number of traces", traces.size(), {1, collective::kMaxRanks});
  workload::Workload workload =
      workload::traced(traces, settings.gpus, rack.alignment(), settings.shape);
  workload.turns = settings.turns;

  ReplayResult result{.nodes = workload.nodes(), .groups_cut_short = workload.groups_cut_short};
  Bytes held;
  for (const workload::Exchange& exchange : workload.exchanges) {
    ++(exchange.is_message() ? result.messages : result.collectives);
    if (exchange.parties.size() == 1 && result.lone_collective.empty()) {
      result.lone_collective = workload.origin(exchange.parties.front());
    }
    held += exchange.size * (exchange.is_message() ? 1 : exchange.parties.size());
  }
  const bool fits = held <= rack.data_limit;
  if (settings.check == Check::kData && !fits) {
    throw BadInput(
        fmt::format("check.kind is data, but the GPUs hold {} and check.data_limit is {}",
                    to_text(held), to_text(rack.data_limit)));
  }
  Plan plan = plan_alone(settings.setup, std::move(workload));
  plan.check = settings.check.value_or(fits ? Check::kData : Check::kAddresses);

  result.fabric = run_alone(settings.setup, std::move(plan), platform, progress);
  result.stored = result.fabric.whole->jobs.front().in_racks;
  result.ranks = result.fabric.whole->jobs.front().ranks;
  return result;
}

}  // namespace weft::experiments
