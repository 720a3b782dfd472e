#include "sw/experiments/collective.hpp"

#include <fmt/format.h>

#include <numeric>

#include "model/core/errors.hpp"
#include "sw/experiments/run.hpp"

namespace weft::experiments {
namespace {

Plan plan_of(const collective::AlgorithmPointer& algorithm, const ClusterSetup& setup) {
  const CollectiveSettings& settings = setup.racks;
  validate(settings);
  workload::Workload workload = workload::lone_collective(settings.name, algorithm, settings.size,
                                                          page_bytes(settings.page_size));
  workload.exchanges.front().open = settings.open;
  // A library's flows find the TLBs warm. Packets need a call before the one that is timed.
  const bool repeats =
      setup.library && (!setup.flows_only || algorithm->manner() == collective::Manner::kWritten);
  workload.iterations = repeats ? 2 : 1;
  Plan plan = plan_alone(setup, std::move(workload));
  plan.times_last_iteration = repeats;
  plan.is_steady = setup.library.has_value();
  return plan;
}

}  // namespace

Bytes CollectiveSettings::held(unsigned gpus) const {
  return uneven.empty() ? size * gpus : std::accumulate(uneven.begin(), uneven.end(), Bytes(0));
}

void validate(const CollectiveSettings& settings) {
  check_range("the size", settings.size, kCollectiveSizeRange);
  mmu::validate(settings.mmu);
  store::validate(settings.pod);
  check_declared(settings);
  const Bytes page = page_bytes(settings.page_size);
  check_range("tables.page_size", page,
              {page_bytes(mmu::PageSize::k4KiB), page_bytes(mmu::PageSize::k1GiB)});
  if (settings.pod.burst_size > page) {
    throw BadInput(fmt::format(
        "pod.burst_size is {} and tables.page_size is {}; allowed: a burst no larger than a page",
        to_text(settings.pod.burst_size), to_text(page)));
  }
  if (settings.table_mode == mmu::TableMode::kOff) {
    throw BadInput("tables.mode is off; allowed: sv39x4, sv48x4, sv57x4");
  }
}

Picoseconds ideal_time(const collective::AlgorithmPointer& algorithm, const ClusterSetup& setup,
                       const Platform& platform) {
  return ideal_time(setup, plan_of(algorithm, setup), platform);
}

CollectiveResult run_collective(const collective::AlgorithmPointer& algorithm,
                                const ClusterSetup& setup, const Platform& platform,
                                const Progress& progress) {
  const CollectiveSettings& settings = setup.racks;
  Plan plan = plan_of(algorithm, setup);
  if (!plan.flows_only && settings.held(plan.gpus) <= settings.data_limit) {
    // The gaps between uneven chunks take no memory.
    plan.check = settings.uneven.empty() ? check_within_limit(settings, plan) : Check::kData;
  }
  return run_alone(setup, std::move(plan), platform, progress);
}

CollectiveResult run_collective(const collective::Program& program,
                                const CollectiveSettings& settings, const Platform& platform,
                                const Progress& progress) {
  const std::shared_ptr<const collective::Program> borrowed(std::shared_ptr<void>(), &program);
  return run_collective(collective::as_written(borrowed), {.racks = settings}, platform, progress);
}

}  // namespace weft::experiments
