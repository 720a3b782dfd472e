#include "sw/experiments/collective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "model/core/errors.hpp"
#include "model/fabric/clos.hpp"
#include "model/fabric/data_check.hpp"
#include "model/fabric/executor.hpp"
#include "model/fabric/journal_carrier.hpp"
#include "model/fabric/pod.hpp"
#include "model/fabric/torus_network.hpp"
#include "model/workloads/checker.hpp"
#include "sw/experiments/collective_host.hpp"
#include "sw/experiments/collective_memory.hpp"
#include "sw/experiments/collective_warm_up.hpp"

namespace weft::experiments {
namespace {

constexpr unsigned kEventsPerReport = 4096;

// What each piece of work roughly costs, in translated stores. Only the progress depends on these.
constexpr double kStepWork = 16;  ///< In each of the check, the ideal run and the real run.
constexpr double kIdealStoreWork = 0.125;
constexpr double kSetUpWork = 4;  ///< For each page and each source, on each GPU.

fabric::Layout uneven_layout(const workloads::Program& program, const std::vector<Bytes>& sizes,
                             Bytes page_size) {
  const auto* all_pairs = dynamic_cast<const workloads::AllPairs*>(&program);
  const workloads::Shape& shape = program.shape();
  if (all_pairs == nullptr || shape.collective != workloads::Collective::kAllToAll ||
      sizes.size() != std::size_t{shape.ranks} * shape.ranks) {
    throw BadInput(fmt::format(
        "{}: uneven sizes need the all-pairs alltoall, and one for each pair", program.name()));
  }
  check_range("the largest uneven size", std::ranges::max(sizes), kCollectiveSizeRange);
  return {*all_pairs, sizes, page_size};
}

/// Checks the settings, the form of the program, and the limits on its buffers.
fabric::Layout checked_layout(const workloads::Program& program,
                              const CollectiveSettings& settings) {
  validate(settings);
  if (settings.torus) {
    fabric::validate(*settings.torus, settings.pod, program.shape().ranks);
  }
  workloads::validate(program);
  const Bytes page_size = mmu::page_bytes(settings.page_size);
  fabric::Layout layout = settings.uneven.empty()
                              ? fabric::Layout(program, settings.size, page_size)
                              : uneven_layout(program, settings.uneven, page_size);
  check_buffers(program.name(), layout.extent(),
                layout.extent() / page_size * program.shape().ranks);
  return layout;
}

std::unique_ptr<fabric::Network> make_network(const CollectiveSettings& settings, unsigned gpus,
                                              EventQueue& events,
                                              fabric::Network::Delivery delivery) {
  if (settings.torus) {
    return std::make_unique<fabric::TorusNetwork>(events, settings.pod, *settings.torus,
                                                  settings.mmu.stations, std::move(delivery));
  }
  return std::make_unique<fabric::Clos>(events, settings.pod, gpus, settings.mmu.stations,
                                        std::move(delivery));
}

class CollectiveRun {
 public:
  CollectiveRun(const workloads::Program& program, const CollectiveSettings& settings,
                const Progress& progress)
      : program_(program),
        settings_(settings),
        progress_(progress),
        layout_(checked_layout(program, settings)),
        gpus_(program.shape().ranks),
        warm_lead_(settings.warm == WarmUp::kNone ? Picoseconds(0) : *settings.warm_lead),
        warm_pages_(warm_lead_ == Picoseconds(0) ? 0 : *settings.warm_pages) {
    // The gaps between uneven chunks take no memory.
    const bool even = settings.uneven.empty();
    const bool small =
        settings.held(gpus_) <= settings.data_limit &&
        (!even || layout_.footprint() * gpus_ <= settings.data_limit * kFootprintsInLimit);
    result_.check = small && !program.shape().custom ? Check::kData : Check::kAddresses;
    Bytes to_store;  // If every chunk were full.
    program.for_each_step([&](workloads::StepId /*id*/, const workloads::Step& step) {
      to_store += layout_.chunk_size() * (uses(step.action).sends ? step.count : 0);
      all_work_ += 3 * kStepWork;
    });
    to_store = even ? to_store : settings.held(gpus_);
    check_pod_memory(settings, gpus_, to_store);

    all_work_ +=
        (1 + kIdealStoreWork) * in_stores(to_store) + gpus_ * (table_work() + source_work());
    report(0);
  }

  void check_program() { workloads::check(program_, on_steps()); }

  Picoseconds run_ideal() {
    EventQueue events;
    const auto network = make_network(settings_, gpus_, events, {});
    fabric::Executor executor(program_, layout_, settings_.pod, events, *network, {}, on_steps());
    executor.start_at(Picoseconds(0));
    run_out(*network, kIdealStoreWork, [&] { events.run_next(); });
    return executor.finish(*network);
  }

  CollectiveResult run(std::span<mmu::Port* const> blocks, Timeline& timeline) {
    result_.ideal_time = run_ideal();

    std::deque<CollectiveHost> hosts;
    std::vector<fabric::GpuMemory*> memories;
    std::vector<fabric::Pod::Gpu> gpus;
    for (unsigned gpu = 0; gpu < gpus_; ++gpu) {
      memories.push_back(&hosts.emplace_back(gpu, layout_.extent(), settings_).memory());
      gpus.push_back({blocks[gpu], memories.back()});
      report(table_work());
    }
    fabric::Pod pod(settings_.pod, settings_.mmu.stations, gpus,
                    std::bind_front(make_network, std::cref(settings_), gpus_), timeline);
    std::vector<driver::MmuDriver> drivers =
        program_blocks(hosts, pod, [&] { report(source_work()); });

    if (result_.check == Check::kData) {
      const fabric::DataCheck data(program_.shape(), layout_, memories, settings_.seed);
      data.fill_inputs();
      run_on(pod, drivers, memories, timeline.journal());
      data.check_outputs();
    } else {
      run_on(pod, drivers, {}, timeline.journal());
    }
    collect_statistics(pod, drivers, result_);
    result_.verified = !program_.shape().custom;
    report(all_work_);
    return result_;
  }

 private:
  void run_on(fabric::Pod& pod, std::span<driver::MmuDriver> drivers,
              std::span<fabric::GpuMemory* const> memories, Journal* journal) {
    const Picoseconds start = edge_after(pod.events().now() + warm_lead_, settings_.pod);

    if (journal != nullptr) {
      journal->start_at(start);
    }
    fabric::JournalCarrier carrier(pod.network(), pod.events(), journal);
    fabric::Executor executor(program_, layout_, settings_.pod, pod.events(), carrier, memories,
                              on_steps());
    executor.start_at(start);
    if (warm_lead_ > Picoseconds(0)) {
      warm_up(pod, drivers, start);
    }
    run_out(pod.network(), 1, [&] { pod.advance(); });
    result_.time = executor.finish(pod.network());
  }

  void warm_up(fabric::Pod& pod, std::span<driver::MmuDriver> drivers, Picoseconds start) const {
    pod.run_until(start - warm_lead_);
    const WarmUpPlan plan(program_, layout_, page_bytes(settings_.page_size), warm_pages_,
                          pod.network());
    if (settings_.warm == WarmUp::kPretranslate) {
      plan.pretranslate(pod.network());
    } else {
      plan.prefetch(drivers, [&] { return pod.events().now() >= start; });
    }
  }

  /// Calls `advance` until the network is quiet.
  template <typename Advance>
  void run_out(const fabric::Network& network, double store_work, Advance advance) {
    Bytes reported;
    for (unsigned events = 1; !network.quiet(); ++events) {
      advance();
      if (events % kEventsPerReport == 0) {
        report(store_work * in_stores(network.totals().bytes - reported));
        reported = network.totals().bytes;
      }
    }
  }

  [[nodiscard]] double in_stores(Bytes bytes) const {
    return static_cast<double>(bytes.value()) /
           static_cast<double>(settings_.pod.store_size.value());
  }
  [[nodiscard]] double table_work() const {
    const std::uint64_t pages = layout_.extent() / page_bytes(settings_.page_size);
    return kSetUpWork * static_cast<double>(pages);
  }
  [[nodiscard]] double source_work() const { return kSetUpWork * gpus_; }

  workloads::Machine::OnSteps on_steps() {
    return [this](std::uint64_t steps) { report(kStepWork * static_cast<double>(steps)); };
  }

  void report(double more_work) {
    work_done_ += more_work;
    if (progress_) {
      progress_(std::min(work_done_ / all_work_, 1.0));
    }
  }

  const workloads::Program& program_;
  const CollectiveSettings& settings_;
  const Progress& progress_;
  fabric::Layout layout_;
  unsigned gpus_;
  Picoseconds warm_lead_;  ///< 0 if there is no warm-up.
  std::uint32_t warm_pages_;
  double all_work_ = 0;
  double work_done_ = 0;
  CollectiveResult result_;
};

}  // namespace

Bytes CollectiveSettings::held(unsigned gpus) const {
  return uneven.empty() ? size * gpus : std::accumulate(uneven.begin(), uneven.end(), Bytes(0));
}

void validate(const CollectiveSettings& settings) {
  check_range("the size", settings.size, kCollectiveSizeRange);
  mmu::validate(settings.mmu);
  fabric::validate(settings.pod);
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
  check_range("warm.lead", settings.warm_lead.peek(), kWarmLeadRange);
  check_range("warm.pages", settings.warm_pages.peek(), kWarmPagesRange);
  check_range("check.data_limit", settings.data_limit, kDataLimitRange);
}

Picoseconds ideal_time(const workloads::Program& program, const CollectiveSettings& settings) {
  const Progress none;
  return CollectiveRun(program, settings, none).run_ideal();
}

CollectiveResult run_collective(const workloads::Program& program,
                                const CollectiveSettings& settings, sysc::Simulator& simulator,
                                const Progress& progress) {
  CollectiveRun run(program, settings, progress);
  run.check_program();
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
  CollectiveRun run(program, settings, progress);
  run.check_program();
  return run.run(blocks, timeline);
}

}  // namespace weft::experiments
