#include "sw/experiments/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <memory>

#include "model/core/errors.hpp"
#include "model/fabric/clos.hpp"
#include "sw/experiments/collective_host.hpp"
#include "sw/experiments/collective_memory.hpp"

namespace weft::experiments {
namespace {

using workloads::Trace;

constexpr unsigned kEventsPerReport = 4096;
/// Of the progress, the share of the run with free translation.
constexpr double kIdealShare = 0.125;

replay::Plan checked_plan(std::span<const Trace> traces, const ReplaySettings& settings) {
  validate(settings.fabric);
  check_range("the number of traces", traces.size(), {1, workloads::kMaxRanks});
  check_range("gpus", settings.gpus, {1, workloads::kMaxRanks});
  if (traces.size() > 1 && settings.gpus != traces.size()) {
    throw BadInput(fmt::format(
        "{}: the trace ends with rank {}, but --gpus is {}; only a trace of one rank is repeated",
        traces.back().file, traces.size() - 1, settings.gpus));
  }
  return {traces,
          settings.gpus,
          {.page = page_bytes(settings.fabric.page_size), .small = settings.fabric.pod.burst_size},
          settings.shape};
}

class ReplayRun {
 public:
  ReplayRun(std::span<const Trace> traces, const ReplaySettings& settings, const Progress& progress)
      : settings_(settings),
        fabric_(settings.fabric),
        progress_(progress),
        plan_(checked_plan(traces, settings)) {
    result_.nodes = plan_.nodes();
    result_.groups_cut_short = plan_.groups().cut_short();
    Bytes held;
    for (const replay::Exchange& exchange : plan_.exchanges()) {
      ++(exchange.is_message() ? result_.messages : result_.collectives);
      if (exchange.parties.size() == 1 && result_.lone_collective.empty()) {
        result_.lone_collective = plan_.origin(exchange.parties.front());
      }
      held += exchange.size * (exchange.is_message() ? 1 : exchange.parties.size());
    }
    choose_check(held);

    Bytes mapped;
    Bytes longest;
    for (unsigned gpu = 0; gpu < plan_.gpus(); ++gpu) {
      mapped += plan_.extent(gpu);
      longest = std::max(longest, plan_.extent(gpu));
    }
    check_buffers(traces.front().file, longest, mapped / page_bytes(fabric_.page_size));
    // No collective stores more than twice what its ranks hold.
    check_pod_memory(fabric_, plan_.gpus(), held * 2);
    all_work_ = work(held, plan_.nodes());
  }

  /// It also finds any deadlock, at a fraction of the cost.
  void run_ideal() {
    EventQueue events;
    const auto network = make_network(events, {});
    replay::Player player(plan_, {fabric_.pod, events, *network}, settings_.turns);
    result_.fabric.ideal_time =
        play(player, Picoseconds(0), *network, {0, kIdealShare}, [&] { events.run_next(); });
    all_work_ = work(network->totals().bytes, plan_.nodes());
  }

  ReplayResult run(std::span<mmu::Port* const> blocks, Timeline& timeline) {
    std::deque<CollectiveHost> hosts;
    std::vector<fabric::GpuMemory*> memories;
    std::vector<fabric::Pod::Gpu> gpus;
    for (unsigned gpu = 0; gpu < plan_.gpus(); ++gpu) {
      gpus.push_back({blocks[gpu], &hosts.emplace_back(gpu, plan_.extent(gpu), fabric_).memory()});
      if (result_.fabric.check == Check::kData) {
        memories.push_back(gpus.back().memory);
      }
    }
    fabric::Pod pod(fabric_.pod, fabric_.mmu.stations, gpus,
                    std::bind_front(&ReplayRun::make_network, this), timeline);
    std::vector<driver::MmuDriver> drivers = program_blocks(hosts, pod);

    const Picoseconds start = edge_after(pod.events().now(), fabric_.pod);
    Journal* journal = timeline.journal();
    if (journal != nullptr) {
      journal->start_at(start);
    }
    replay::Player player(
        plan_, {fabric_.pod, pod.events(), pod.network(), memories, fabric_.seed, journal},
        settings_.turns);
    result_.fabric.time =
        play(player, start, pod.network(), {kIdealShare, 1}, [&] { pod.advance(); });
    result_.stored = pod.network().totals().bytes;
    collect_statistics(pod, drivers, result_.fabric);
    result_.fabric.verified = true;
    return result_;
  }

 private:
  void choose_check(Bytes held) {
    const bool fits = held <= fabric_.data_limit;
    result_.fabric.check = settings_.check.value_or(fits ? Check::kData : Check::kAddresses);
    if (result_.fabric.check == Check::kData && !fits) {
      throw BadInput(
          fmt::format("check.kind is data, but the GPUs hold {} and check.data_limit is {}",
                      to_text(held), to_text(fabric_.data_limit)));
    }
  }

  std::unique_ptr<fabric::Network> make_network(EventQueue& events,
                                                fabric::Network::Delivery delivery) const {
    return std::make_unique<fabric::Clos>(events, fabric_.pod, plan_.gpus(), fabric_.mmu.stations,
                                          std::move(delivery));
  }

  /// Calls `advance` until the network is quiet, and returns the time that the replay took.
  template <typename Advance>
  Picoseconds play(replay::Player& player, Picoseconds start, const fabric::Network& network,
                   Range<double> shares, Advance advance) {
    player.start_at(start);
    for (unsigned events = 1; !network.quiet(); ++events) {
      advance();
      if (events % kEventsPerReport == 0 && progress_) {
        const double done = work(network.totals().bytes, player.nodes_done()) / all_work_;
        progress_(shares.min + (shares.max - shares.min) * std::min(done, 1.0));
      }
    }
    result_.ranks = player.finish();
    Picoseconds time = std::max(network.totals().last_acknowledged, start) - start;
    for (const replay::Ledger& rank : result_.ranks) {
      time = std::max(time, rank.total());
    }
    return time;
  }

  /// A node costs about as much as a store.
  [[nodiscard]] double work(Bytes stored, std::uint64_t nodes) const {
    const std::uint64_t stores = stored / fabric_.pod.store_size;
    return static_cast<double>(stores + nodes);
  }

  const ReplaySettings& settings_;
  const CollectiveSettings& fabric_;
  const Progress& progress_;
  replay::Plan plan_;
  double all_work_ = 0;
  ReplayResult result_;
};

}  // namespace

ReplayResult run_replay(std::span<const Trace> traces, const ReplaySettings& settings,
                        sysc::Simulator& simulator, const Progress& progress) {
  ReplayRun run(traces, settings, progress);
  std::vector<mmu::Port*> blocks(settings.gpus);
  for (mmu::Port*& block : blocks) {
    block = &simulator.add_mmu(settings.fabric.mmu, settings.fabric.pod.period());
  }
  run.run_ideal();
  ReplayResult result;
  simulator.run([&](Timeline& timeline) { result = run.run(blocks, timeline); });
  return result;
}

ReplayResult run_replay(std::span<const Trace> traces, const ReplaySettings& settings,
                        std::span<mmu::Port* const> blocks, Timeline& timeline) {
  check_range("the number of blocks", blocks.size(), {settings.gpus, settings.gpus});
  const Progress none;
  ReplayRun run(traces, settings, none);
  run.run_ideal();
  return run.run(blocks, timeline);
}

}  // namespace weft::experiments
