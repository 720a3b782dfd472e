#include "sw/experiments/collective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "model/core/errors.hpp"
#include "model/fabric/data_check.hpp"
#include "model/fabric/executor.hpp"
#include "model/fabric/pod.hpp"
#include "model/workloads/checker.hpp"
#include "sw/experiments/collective_host.hpp"
#include "sw/experiments/collective_warm_up.hpp"

namespace weft::experiments {
namespace {

/// With the layout's base, this fills the addresses of the narrowest table mode.
constexpr Bytes kMaxExtent{std::uint64_t{1} << 40U};
/// On all GPUs. Their tables then take 1 GiB.
constexpr std::uint64_t kMaxPages = 1U << 27U;
/// Scratch buffers and inboxes hold data too, so all buffers are held to this many data limits.
constexpr std::uint64_t kFootprintsInLimit = 8;
constexpr unsigned kEventsPerReport = 4096;
constexpr double kIdealRunShare = 0.125;

void validate(const CollectiveSettings& settings) {
  check_range("the size", settings.size, kCollectiveSizeRange);
  mmu::validate(settings.mmu);
  fabric::validate(settings.pod);
  check_range("tables.page_size", page_bytes(settings.page_size),
              {std::max(settings.pod.burst_size, page_bytes(mmu::PageSize::k4KiB)),
               page_bytes(mmu::PageSize::k1GiB)});
  if (settings.table_mode == mmu::TableMode::kOff) {
    throw BadInput("tables.mode is off; allowed: sv39x4, sv48x4, sv57x4");
  }
  check_range("warm.lead", settings.warm_lead, kWarmLeadRange);
  check_range("warm.pages", settings.warm_pages, kWarmPagesRange);
  check_range("check.data_limit", settings.data_limit, kDataLimitRange);
}

/// Does every check that needs no simulation.
fabric::Layout checked_layout(const workloads::Program& program,
                              const CollectiveSettings& settings) {
  validate(settings);
  workloads::validate(program);
  const Bytes page_size = mmu::page_bytes(settings.page_size);
  fabric::Layout layout(program, settings.size, page_size);
  if (layout.extent() > kMaxExtent) {
    throw BadInput(
        fmt::format("{}: at this size one GPU's buffers take {} bytes; allowed: at most {}",
                    program.name(), layout.extent().value(), kMaxExtent.value()));
  }
  const std::uint64_t pages = layout.extent() / page_size * program.shape().ranks;
  if (pages > kMaxPages) {
    throw BadInput(
        fmt::format("{}: at this size the buffers take {} pages; allowed: at most {}, so raise "
                    "tables.page_size",
                    program.name(), pages, kMaxPages));
  }
  workloads::check(program);
  return layout;
}

/// Calls `advance` until the network is quiet, and `report` now and then.
template <typename Advance, typename Report>
void run_out(const fabric::Network& network, Advance advance, Report report) {
  for (unsigned events = 1; !network.quiet(); ++events) {
    advance();
    if (events % kEventsPerReport == 0) {
      report(network.totals().bytes);
    }
  }
}

class CollectiveRun {
 public:
  CollectiveRun(const workloads::Program& program, const CollectiveSettings& settings,
                const Progress& progress)
      : program_(program),
        settings_(settings),
        progress_(progress),
        layout_(checked_layout(program, settings)),
        gpus_(program.shape().ranks) {
    const bool small = settings.size * gpus_ <= settings.data_limit &&
                       layout_.footprint() * gpus_ <= settings.data_limit * kFootprintsInLimit;
    result_.check = small ? Check::kData : Check::kAddresses;
    program.for_each_step([&](workloads::StepId /*id*/, const workloads::Step& step) {
      bytes_to_store_ += layout_.chunk_size() * (uses(step.action).sends ? step.count : 0);
    });
  }

  CollectiveResult run(std::span<mmu::Port* const> blocks, Timeline& timeline) {
    run_ideal();

    std::deque<CollectiveHost> hosts;
    std::vector<fabric::GpuMemory*> memories;
    std::vector<fabric::Pod::Gpu> gpus;
    for (unsigned gpu = 0; gpu < gpus_; ++gpu) {
      memories.push_back(&hosts.emplace_back(gpu, layout_, settings_).memory());
      gpus.push_back({blocks[gpu], memories.back()});
    }
    fabric::Pod pod(settings_.pod, settings_.mmu.stations, gpus, timeline);
    std::vector<driver::MmuDriver> drivers;
    for (unsigned gpu = 0; gpu < gpus_; ++gpu) {
      drivers.push_back(hosts[gpu].program_block(pod.registers(gpu), gpus_));
    }

    if (result_.check == Check::kData) {
      const fabric::DataCheck data(program_.shape(), layout_, memories, settings_.seed);
      data.fill_inputs();
      run_on(pod, drivers, memories);
      data.check_outputs();
    } else {
      run_on(pod, drivers, {});
    }
    collect(pod, drivers);
    result_.verified = true;
    report(1, 0, {});
    return result_;
  }

 private:
  void run_ideal() {
    EventQueue events;
    fabric::Network network(events, settings_.pod, gpus_, settings_.mmu.stations);
    fabric::Executor executor(program_, layout_, settings_.pod, events, network);
    executor.start_at(Picoseconds(0));
    run_out(
        network, [&] { events.run_next(); }, [&](Bytes done) { report(0, kIdealRunShare, done); });
    result_.ideal_time = executor.finish();
  }

  void run_on(fabric::Pod& pod, std::span<driver::MmuDriver> drivers,
              std::span<fabric::GpuMemory* const> memories) {
    // The program starts on a clock edge, so that its time does not depend on the set-up before it.
    const Picoseconds period = settings_.pod.period();
    const Picoseconds lead = settings_.warm == WarmUp::kNone ? Picoseconds(0) : settings_.warm_lead;
    const Picoseconds start =
        period * (fabric::cycle_at(pod.events().now() + lead, period).value() + 1);

    fabric::Executor executor(program_, layout_, settings_.pod, pod.events(), pod.network(),
                              memories);
    executor.start_at(start);
    if (lead > Picoseconds(0)) {
      warm_up(pod, drivers, start);
    }
    run_out(
        pod.network(), [&] { pod.advance(); },
        [&](Bytes done) { report(kIdealRunShare, 1 - kIdealRunShare, done); });
    result_.time = executor.finish();
  }

  void warm_up(fabric::Pod& pod, std::span<driver::MmuDriver> drivers, Picoseconds start) const {
    pod.run_until(start - settings_.warm_lead);
    const WarmUpPlan plan(program_, layout_, settings_);
    if (settings_.warm == WarmUp::kPretranslate) {
      plan.pretranslate(pod.network());
    } else {
      plan.prefetch(drivers, [&] { return pod.events().now() >= start; });
    }
  }

  void collect(fabric::Pod& pod, std::span<driver::MmuDriver> drivers) {
    const auto& [trips, total, translating] = pod.round_trips();
    result_.requests = pod.network().totals().stores;
    result_.round_trip = {trips.percentile(50), trips.percentile(90), trips.percentile(99),
                          trips.percentile(100)};
    result_.translation_share = total > 0 ? translating / total : 0;
    for (driver::MmuDriver& block : drivers) {
      std::ranges::transform(result_.counters.values, block.capture_counters().values,
                             result_.counters.values.begin(), std::plus<>());
    }
  }

  /// A part of the run that starts at `from` and has this `share` has stored `done`.
  void report(double from, double share, Bytes done) const {
    if (progress_) {
      const Bytes all = std::max(bytes_to_store_, Bytes(1));
      progress_(from +
                share * static_cast<double>(done.value()) / static_cast<double>(all.value()));
    }
  }

  const workloads::Program& program_;
  const CollectiveSettings& settings_;
  const Progress& progress_;
  fabric::Layout layout_;
  unsigned gpus_;
  Bytes bytes_to_store_;  ///< If every chunk were full.
  CollectiveResult result_;
};

}  // namespace

CollectiveResult run_collective(const workloads::Program& program,
                                const CollectiveSettings& settings, sysc::Simulator& simulator,
                                const Progress& progress) {
  CollectiveRun run(program, settings, progress);
  std::vector<mmu::Port*> blocks(program.shape().ranks);
  for (mmu::Port*& block : blocks) {
    block = &simulator.add_mmu(settings.mmu, settings.pod.period());
  }
  CollectiveResult result;
  simulator.run([&](Timeline& timeline) { result = run.run(blocks, timeline); });
  return result;
}

CollectiveResult run_collective(const workloads::Program& program,
                                const CollectiveSettings& settings,
                                std::span<mmu::Port* const> blocks, Timeline& timeline,
                                const Progress& progress) {
  check_range("the number of blocks", blocks.size(),
              {program.shape().ranks, program.shape().ranks});
  return CollectiveRun(program, settings, progress).run(blocks, timeline);
}

}  // namespace weft::experiments
