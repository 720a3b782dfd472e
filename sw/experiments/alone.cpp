#include "sw/experiments/alone.hpp"

#include "sw/experiments/collective_warm_up.hpp"
#include "sw/experiments/simulation.hpp"

namespace weft::experiments {
namespace {

Picoseconds time_of(const ClusterResult& result) {
  return std::max(result.time, result.acknowledged);
}

Picoseconds run_ideal(const ClusterSetup& setup, const Plan& plan, const Platform& platform,
                      Meter& meter) {
  Picoseconds time;
  platform.run_aside(blocks_for(setup, plan, Translation::kFree),
                     [&](const Blocks& blocks, Timeline& timeline) {
                       Simulation simulation(setup, plan, blocks, timeline, meter);
                       simulation.program_blocks();
                       simulation.start();
                       time = time_of(simulation.finish());
                     });
  return time;
}

void warm_up(const CollectiveSettings& settings, const Plan& plan, Simulation& simulation,
             Picoseconds start) {
  Kernel& kernel = simulation.kernel();
  // As an event, so that it comes before a clock edge at that instant.
  bool reached = false;
  kernel.events().at(start - *settings.warm_lead, [&reached] { reached = true; });
  while (!reached) {
    kernel.step();
  }
  const workload::Exchange& exchange = plan.jobs.front().workload.exchanges.front();
  const WarmUpPlan pages(exchange.algorithm->program(), exchange.layout(),
                         page_bytes(settings.page_size), *settings.warm_pages, plan.gpus_per_rack,
                         simulation.stores());
  if (settings.warm == WarmUp::kPretranslate) {
    pages.pretranslate(simulation.stores());
  } else {
    pages.prefetch(simulation.mmus(), [&] { return kernel.now() >= start; });
  }
}

}  // namespace

Plan plan_alone(const ClusterSetup& setup, workload::Workload workload) {
  const std::uint32_t gpus = workload.ranks;
  std::vector<cluster::Job> jobs;
  jobs.push_back({.workload = std::move(workload)});
  return make_plan(setup, std::move(jobs), gpus, 0);
}

Picoseconds ideal_time(const ClusterSetup& setup, const Plan& plan, const Platform& platform) {
  Meter meter(setup, plan, true, {});
  return run_ideal(setup, plan, platform, meter);
}

AloneResult run_alone(const ClusterSetup& setup, const Plan& plan, const Platform& platform,
                      const Progress& progress) {
  const CollectiveSettings& rack = setup.racks;
  const Picoseconds lead = rack.warm == WarmUp::kNone ? Picoseconds(0) : *rack.warm_lead;
  const bool warms = lead > Picoseconds(0) && *rack.warm_pages > 0;
  Meter meter(setup, plan, true, progress);
  if (!plan.topology) {
    meter.show();
  }
  prove(plan, meter);
  const Picoseconds ideal = run_ideal(setup, plan, platform, meter);

  ClusterResult run;
  platform.run(blocks_for(setup, plan), [&](const Blocks& blocks, Timeline& timeline) {
    Simulation simulation(setup, plan, blocks, timeline, meter);
    simulation.program_blocks();
    const Picoseconds start = simulation.start(lead);
    if (warms) {
      warm_up(rack, plan, simulation, start);
    }
    run = simulation.finish();
  });
  meter.end();
  return {{.time = time_of(run),
           .ideal_time = ideal,
           .verified = run.verified,
           .check = run.check,
           .requests = run.requests,
           .round_trip = run.round_trip,
           .translation_share = run.translation_share,
           .counters = run.mmu},
          std::move(run.jobs.front())};
}

}  // namespace weft::experiments
