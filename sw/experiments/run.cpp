#include "sw/experiments/run.hpp"

#include "sw/experiments/collective_memory.hpp"
#include "sw/experiments/collective_warm_up.hpp"
#include "sw/experiments/flow_terms.hpp"
#include "sw/experiments/simulation.hpp"
#include "sw/experiments/zoom.hpp"

namespace weft::experiments {
namespace {

Picoseconds time_of(const ClusterResult& result) {
  return std::max(result.time, result.acknowledged);
}

ClusterResult finish(Simulation& simulation, const Plan& plan) {
  ClusterResult result = simulation.finish();
  if (plan.times_last_iteration) {
    const Picoseconds before = result.time - result.jobs.front().iterations.back();
    result.time -= before;
    result.acknowledged -= std::min(before, result.acknowledged);
  }
  return result;
}

ClusterResult run_ideal(const ClusterSetup& setup, const Plan& plan, const Platform& platform,
                        Meter& meter) {
  ClusterResult result;
  platform.run_aside(blocks_for(setup, plan, Translation::kFree),
                     [&](const Blocks& blocks, Timeline& timeline) {
                       Simulation simulation(setup, plan, blocks, timeline, meter);
                       simulation.program_blocks();
                       simulation.start();
                       result = finish(simulation, plan);
                     });
  return result;
}

/// One iteration on the models, with a circuit wherever one is needed.
void rehearse(const ClusterSetup& setup, Plan& plan) {
  if (!plan.is_steady || !plan.has_circuits()) {
    return;
  }
  Plan once = plan;
  once.jobs.front().workload.iterations = 1;
  Meter meter(setup, once, true, {});
  sysc::Simulator simulator({});
  Blocks blocks = blocks_for(setup, once, Translation::kFree)(simulator);
  blocks.scheduler = nullptr;
  simulator.run([&](Timeline& timeline) {
    Simulation simulation(setup, once, blocks, timeline, meter);
    simulation.program_blocks();
    simulation.start();
    simulation.finish();
    plan.rehearsed = simulation.itinerary(once.jobs.front());
  });
}

void add_ideal(ClusterResult& result, const ClusterResult& ideal) {
  result.ideal_time = time_of(ideal);
  result.ideal_iterations = ideal.jobs.front().iterations;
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

/// Only a collective that has the run to itself, or the zoom into it, has a warm-up.
ClusterResult run_once(const ClusterSetup& setup, const Plan& plan, const Blocks& blocks,
                       Timeline& timeline, Meter& meter) {
  const CollectiveSettings& rack = setup.racks;
  const bool warms = rack.warm != WarmUp::kNone && !plan.flows_only;
  const Picoseconds lead = warms ? *rack.warm_lead : Picoseconds(0);
  Simulation simulation(setup, plan, blocks, timeline, meter);
  simulation.program_blocks();
  const Picoseconds start = simulation.start(lead);
  if (lead > Picoseconds(0)) {
    warm_up(rack, plan, simulation, start);
  }
  return finish(simulation, plan);
}

CollectiveResult as_lone(ClusterResult run) {
  CollectiveResult result{.time = time_of(run),
                          .ideal_time = run.ideal_time,
                          .verified = run.verified,
                          .check = run.check,
                          .requests = run.requests,
                          .round_trip = run.round_trip,
                          .translation_share = run.translation_share,
                          .counters = run.mmu};
  result.whole = std::make_shared<const ClusterResult>(std::move(run));
  return result;
}

/// A lone GPU in a rack stores nothing.
bool translates(const ClusterSetup& setup, const Plan& plan) {
  return !plan.topology || plan.gpus_per_rack > 1 || setup.cluster.translates.peek();
}

ClusterResult run_packets(const ClusterSetup& setup, Plan& plan, const Platform& platform,
                          bool ideal, bool noted, const Progress& progress) {
  const bool has_ideal_run = ideal && translates(setup, plan);
  Meter meter(setup, plan, has_ideal_run, progress);
  if (!plan.topology) {
    meter.show();
  }
  const bool proved = prove(plan, meter);
  rehearse(setup, plan);
  const ClusterResult free =
      has_ideal_run ? run_ideal(setup, plan, platform, meter) : ClusterResult();
  ClusterResult result;
  platform.run(blocks_for(setup, plan), [&](const Blocks& blocks, Timeline& timeline) {
    timeline.keep_journal(noted ? timeline.journal() : nullptr);
    result = run_once(setup, plan, blocks, timeline, meter);
  });
  meter.end();
  add_ideal(result, has_ideal_run ? free : result);
  result.verified = proved;
  return result;
}

ClusterResult run_flows(const ClusterSetup& setup, Plan& plan, const Platform& platform, bool ideal,
                        const Progress& progress) {
  std::optional<Plan> zoomed = setup.zoom ? std::optional(plan_zoom(setup, plan)) : std::nullopt;
  const double share = zoomed ? 0.5 : 1;
  Meter meter(setup, plan, ideal, part_of(progress, 0, share));
  const bool proved = prove(plan, meter);
  for (const cluster::Job& job : plan.jobs) {
    for (const Bytes extent : job.workload.extents) {
      check_address_widths(setup.racks.mmu, extent);
    }
  }
  if (setup.racks.mmu.line_pages != 0 && setup.racks.page_size == mmu::PageSize::k4KiB) {
    setup.warn(
        "flows take the cost of translation from one sender, which gains nothing from "
        "mmu.line_pages; with several, packets may take half this time");
  }
  const flow::TranslationCost cost = measure_translation(setup.racks, platform);
  rehearse(setup, plan);
  const ClusterResult free = ideal ? run_ideal(setup, plan, platform, meter) : ClusterResult();
  plan.translation = cost;
  ClusterResult result;
  platform.run_aside(blocks_for(setup, plan), [&](const Blocks& blocks, Timeline& timeline) {
    timeline.keep_journal(platform.journal());
    result = run_once(setup, plan, blocks, timeline, meter);
  });
  meter.end();
  add_ideal(result, ideal ? free : result);
  result.verified = proved;
  result.flows = {cost, operations_of(plan, result.jobs)};
  if (zoomed) {
    result.flows->zoom = {
        *std::ranges::find(result.flows->operations, *setup.zoom, &Operation::name),
        as_lone(run_packets(setup, *zoomed, platform, true, false, part_of(progress, share, 1)))};
  }
  return result;
}

ClusterResult run_plan(const ClusterSetup& setup, Plan& plan, const Platform& platform, bool ideal,
                       const Progress& progress) {
  if (setup.racks.warm != WarmUp::kNone && *setup.racks.warm_lead > Picoseconds(0) &&
      (!plan.flows_only || setup.zoom)) {
    static_cast<void>(*setup.racks.warm_pages);  // The warm-up reads it after progress has begun.
  }
  return plan.flows_only ? run_flows(setup, plan, platform, ideal, progress)
                         : run_packets(setup, plan, platform, ideal, true, progress);
}

}  // namespace

Plan plan_alone(const ClusterSetup& setup, workload::Workload workload) {
  const std::uint32_t gpus = workload.ranks;
  std::vector<cluster::Job> jobs;
  jobs.push_back({.workload = std::move(workload)});
  return make_plan(setup, std::move(jobs), gpus, setup.on_fabric ? setup.cluster.pod.racks : 0);
}

Picoseconds ideal_time(const ClusterSetup& setup, Plan plan, const Platform& platform) {
  rehearse(setup, plan);
  Meter meter(setup, plan, true, {});
  return time_of(run_ideal(setup, plan, platform, meter));
}

ClusterResult run_jobs(const ClusterSetup& setup, Plan plan, const Platform& platform,
                       const Progress& progress) {
  return run_plan(setup, plan, platform, false, progress);
}

CollectiveResult run_alone(const ClusterSetup& setup, Plan plan, const Platform& platform,
                           const Progress& progress) {
  return as_lone(run_plan(setup, plan, platform, true, progress));
}

}  // namespace weft::experiments
