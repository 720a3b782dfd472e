#include "sw/experiments/receiver.hpp"

#include <set>

namespace weft::experiments {
namespace {

constexpr Route kToReceiver{1, 0};

}  // namespace

mmu::Counters Receiver::run(const CollectiveSettings& settings, Bytes extent,
                            Translation translation, const Platform& platform,
                            const std::function<void(Receiver&)>& body) {
  ClusterSetup setup{.racks = settings};
  setup.racks.torus.reset();
  workload::Phases idle(2);
  idle.compute("", {});
  Plan plan{.gpus = 2, .gpus_per_rack = 2};
  plan.jobs.push_back({.workload = idle.finish(1)});
  plan.jobs[0].workload.extents = {round_up(extent, page_bytes(settings.page_size)), Bytes(0)};
  Meter meter(setup, plan, false, {});
  mmu::Counters counters;
  platform.run_aside(blocks_for(setup, plan, translation),
                     [&](const Blocks& blocks, Timeline& timeline) {
                       Simulation simulation(setup, plan, blocks, timeline, meter);
                       simulation.program_blocks();
                       Receiver receiver(settings, simulation);
                       body(receiver);
                       counters = simulation.finish().mmu;
                     });
  return counters;
}

Picoseconds Receiver::store(std::span<const Landing> landings) {
  Kernel& kernel = simulation_.kernel();
  const Picoseconds start = kernel.now();
  Picoseconds end = start;
  std::size_t left = landings.size();
  for (const auto& [offset, size] : landings) {
    simulation_.stores().send({.route = kToReceiver,
                               .address = collective::Layout::kBase + offset,
                               .size = size,
                               .on_sent = [] {},
                               .on_landed =
                                   [&] {
                                     --left;
                                     end = kernel.now();
                                   }});
  }
  while (left > 0 || !simulation_.stores().quiet()) {
    kernel.step();
  }
  // All credits come back, and the next stores start on an edge of the clock.
  const Picoseconds period = settings_.pod.period();
  kernel.advance_to(period * ((kernel.now() + store::kLatencyRange.max * 10) / period + 1));
  return end - start;
}

void Receiver::warm_up(std::span<const Landing> landings) {
  if (settings_.warm == WarmUp::kNone || simulation_.mmus().empty()) {
    return;
  }
  const Bytes page = page_bytes(settings_.page_size);
  std::set<std::uint64_t> pages;
  for (const auto& [offset, size] : landings) {
    for (std::uint64_t number = offset / page;
         number < offset / page + *settings_.warm_pages && page * number < offset + size;
         ++number) {
      pages.insert(number);
    }
  }
  Kernel& kernel = simulation_.kernel();
  const Picoseconds start = kernel.now() + *settings_.warm_lead;
  for (const std::uint64_t number : pages) {
    const NetworkAddress address = collective::Layout::kBase + page * number;
    if (settings_.warm == WarmUp::kPretranslate) {
      simulation_.stores().pretranslate(kToReceiver, address);
    } else if (kernel.now() < start) {
      simulation_.mmus()[0].prefetch({.context = kJobContext,
                                      .base = address,
                                      .stations = simulation_.stores().stations(kToReceiver)});
    }
  }
  kernel.advance_to(std::max(start, kernel.now()));
}

}  // namespace weft::experiments
