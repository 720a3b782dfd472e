#include "sw/experiments/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "model/cluster/job.hpp"
#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "model/core/journal.hpp"
#include "model/workloads/checker.hpp"
#include "sw/experiments/cluster_plan.hpp"
#include "sw/experiments/collective_host.hpp"
#include "sw/experiments/nic_setup.hpp"

namespace weft::experiments {
namespace {

void check_count(std::string_view what, std::uint64_t counted, std::string_view of,
                 std::uint64_t seen) {
  if (counted != seen) {
    throw CheckFailed(fmt::format("{} counted {} {}, and the pod saw {}", what, counted, of, seen));
  }
}

/// The memory and page table of each GPU.
class Hosts {
 public:
  Hosts(const ClusterSetup& setup, const ClusterPlan& plan, const ClusterBlocks& blocks) {
    std::vector<Bytes> extents(setup.cluster.pod.gpus());
    for (const cluster::JobPlan& job : plan.jobs) {
      for (const std::uint16_t gpu : job.gpus) {
        extents[gpu] = job.extent;
      }
    }
    for (unsigned gpu = 0; gpu < extents.size(); ++gpu) {
      memories.push_back(&hosts.emplace_back(gpu, extents[gpu], setup.racks).memory());
      gpus.push_back({blocks.mmus.at(gpu), memories.back()});
    }
  }

  std::deque<CollectiveHost> hosts;
  std::vector<fabric::GpuMemory*> memories;
  std::vector<fabric::Pod::Gpu> gpus;
};

class ClusterRun {
 public:
  ClusterRun(const ClusterSetup& setup, const ClusterPlan& plan, const ClusterBlocks& blocks,
             Timeline& timeline)
      : setup_(setup),
        plan_(plan),
        nic_setup_(setup.nics),
        hosts_(setup, plan, blocks),
        cluster_({plan.racks, setup.racks.pod, setup.racks.mmu.stations, hosts_.gpus,
                  setup.nics.network, blocks.nics, period_of(setup.nics.clock)},
                 timeline),
        controller_(*blocks.scheduler, cluster_, plan.clock, setup.cluster.switches) {
    for (const cluster::JobPlan& job : plan.jobs) {
      for (const std::uint16_t gpu : job.gpus) {
        program_mmu(job, gpu);
        program_nic(job, gpu);
      }
    }
  }

  ClusterResult run(const Progress& progress) {
    // The jobs start on an edge of every clock of a usual rate, whatever the set-up took.
    constexpr Picoseconds kGrid{1'000'000};
    const Picoseconds origin = kGrid * (cluster_.now() / kGrid + 1);
    if (Journal* journal = cluster_.journal()) {
      journal->start_at(origin);
    }
    std::deque<cluster::Job> jobs;
    for (const cluster::JobPlan& job : plan_.jobs) {
      jobs.emplace_back(
          job, cluster::Job::Surroundings{cluster_, setup_.racks.pod, flows_, hosts_.memories,
                                          plan_.check == Check::kData,
                                          split_mix(setup_.racks.seed, jobs.size()), origin});
    }
    ClusterResult result{.check = plan_.check, .clock = plan_.clock};
    result.circuits = controller_.run([&] {
      double least = 1;
      for (const cluster::Job& job : jobs) {
        least = std::min(least, job.progress());
      }
      if (progress && least > std::exchange(shown_, least)) {
        progress(least);
      }
      return std::ranges::all_of(jobs, &cluster::Job::finished);
    });
    for (const cluster::Job& job : jobs) {
      result.time = std::max(result.time, result.jobs.emplace_back(job.result()).end);
    }
    collect(result);
    result.verified = true;
    return result;
  }

 private:
  /// Only the job's own GPUs in the same rack may store to it.
  void program_mmu(const cluster::JobPlan& job, std::uint16_t gpu) {
    std::vector<std::uint16_t> peers;
    std::ranges::copy_if(job.gpus, std::back_inserter(peers), [&](std::uint16_t peer) {
      return cluster_.rack_of(peer) == cluster_.rack_of(gpu);
    });
    mmus_.push_back(hosts_.hosts[gpu].program_block(cluster_.racks().registers(gpu), peers));
  }

  void program_nic(const cluster::JobPlan& job, std::uint16_t gpu) {
    driver::NicDriver& block = nics_.emplace_back(cluster_.network().registers(gpu));
    std::uint16_t slot = 0;
    const auto open = [&](network::HostIndex destination, driver::JobId kind) {
      block.open_flow(driver::FlowId{slot}, flow_settings(setup_, job, kind));
      flows_[{gpu, destination}] =
          cluster_.network().open_flow({gpu, destination, slot++, setup_.nics.protocol});
    };
    block.apply(nic_setup_.profile);
    block.set_job(kTraining, nic_setup_.job);
    for (auto pair = job.far_pairs.lower_bound({gpu, 0});
         pair != job.far_pairs.end() && pair->first == gpu; ++pair) {
      open(pair->second, kTraining);
    }
    if (job.writes_checkpoints()) {
      block.set_job(kCheckpoints, nic_setup_.job);
      open(cluster_.storage(), kCheckpoints);
    }
  }

  void collect(ClusterResult& result) {
    network::Network& network = cluster_.network();
    result.requests = cluster_.racks().network().totals().stores;
    result.network = network.totals();
    const auto lit = static_cast<double>(result.circuits.lit.value()) * plan_.racks.racks;
    result.circuit_use =
        lit > 0 ? static_cast<double>(result.network.on_circuits.value()) / lit : 0;

    network.drain_feedback();
    for (driver::NicDriver& block : nics_) {
      result.nic += block.capture_counters();
    }
    for (driver::MmuDriver& block : mmus_) {
      result.mmu += block.capture_counters();
    }
    check_count("the NIC rate limiters", result.nic.grants, "grants", network.totals().packets);
    using mmu::Counter;
    check_count("the Link MMUs",
                result.mmu[Counter::kL1Hits] + result.mmu[Counter::kL1Merges] +
                    result.mmu[Counter::kL1Misses],
                "requests", result.requests);
  }

  const ClusterSetup& setup_;
  const ClusterPlan& plan_;
  NicSetup nic_setup_;
  Hosts hosts_;
  cluster::Cluster cluster_;
  CircuitController controller_;
  std::vector<driver::MmuDriver> mmus_;
  std::deque<driver::NicDriver> nics_;
  cluster::Flows flows_;
  double shown_ = -1;
};

ClusterPlan proved_plan(const ClusterSetup& setup) {
  ClusterPlan plan = plan_cluster(setup);
  for (const cluster::JobPlan& job : plan.jobs) {
    for (const auto* collective : {&job.alltoall, &job.allreduce}) {
      if (*collective) {
        workloads::check(*(*collective)->program);
      }
    }
  }
  return plan;
}

}  // namespace

ClusterResult run_cluster(const ClusterSetup& setup, sysc::Simulator& simulator,
                          const Progress& progress) {
  const ClusterPlan plan = proved_plan(setup);
  ClusterBlocks blocks;
  for (unsigned gpu = 0; gpu < setup.cluster.pod.gpus(); ++gpu) {
    blocks.mmus.push_back(&simulator.add_mmu(setup.racks.mmu, setup.racks.pod.period()));
  }
  for (unsigned gpu = 0; gpu < setup.cluster.pod.gpus(); ++gpu) {
    blocks.nics.push_back(
        &simulator.add_nic(setup.nics.nic, {.period = period_of(setup.nics.clock)}));
  }
  blocks.scheduler = &simulator.add_ocs(setup.scheduler, plan.clock.period);
  ClusterResult result;
  simulator.run([&](Timeline& timeline) {
    result = ClusterRun(setup, plan, blocks, timeline).run(progress);
  });
  return result;
}

ClusterResult run_cluster(const ClusterSetup& setup, const ClusterBlocks& blocks,
                          Timeline& timeline, const Progress& progress) {
  const ClusterPlan plan = proved_plan(setup);
  return ClusterRun(setup, plan, blocks, timeline).run(progress);
}

}  // namespace weft::experiments
