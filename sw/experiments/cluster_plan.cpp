#include "sw/experiments/cluster_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/core/errors.hpp"
#include "sw/experiments/collective_memory.hpp"
#include "sw/experiments/nic_setup.hpp"

namespace weft::experiments {
namespace {

/// The scheduler takes about this many cycles for each entry of a dense matrix.
constexpr std::uint64_t kSolvingCycles = 20;
/// Hours of simulation.
constexpr double kMostPackets = 1e10;

void check_work(std::span<const cluster::JobPlan> jobs, Bytes packet_size) {
  double bytes = 0;
  for (const cluster::JobPlan& job : jobs) {
    const cluster::JobSettings& own = job.settings;
    Bytes each =
        own.allreduce_size * 2 + Bytes(own.checkpoint_size.value() / own.checkpoint_every.peek());
    each += job.alltoall ? job.alltoall->layout.footprint() : Bytes();
    bytes +=
        static_cast<double>(each.value()) * own.iterations * static_cast<double>(job.gpus.size());
  }
  if (const double packets = bytes / static_cast<double>(packet_size.value());
      packets > kMostPackets) {
    throw BadInput(fmt::format(
        "the jobs move about {:.0f} packets' worth of data; allowed: up to {:.0f}, so lower their "
        "iterations or sizes",
        packets, kMostPackets));
  }
}

void check_flows(const ClusterSetup& setup, const cluster::JobPlan& job) {
  const nic::Config& block = setup.nics.nic;
  const unsigned to_storage = job.writes_checkpoints() ? 1 : 0;
  std::map<std::uint16_t, unsigned> flows;
  unsigned most = to_storage;
  for (const auto& [source, destination] : job.far_pairs) {
    most = std::max(most, ++flows[source] + to_storage);
  }
  if (most > block.flows || 1 + to_storage > block.jobs) {
    throw BadInput(fmt::format(
        "a GPU of job {} needs {} flows and {} jobs of its NIC rate limiter, which has {} and {}; "
        "allowed: a larger config, or nic.flows and nic.jobs",
        job.name, most, 1 + to_storage, block.flows, block.jobs));
  }
  if (const std::optional<BitsPerSecond>& cap = job.settings.flow_rate_cap.peek()) {
    check_range(fmt::format("job.{}.flow_rate_cap", job.name), *cap, driver::kRateRange);
  }
  if (most > 0) {
    driver::validate(flow_settings(setup, job, kTraining), block);
  }
}

CircuitClock checked_clock(const ClusterSetup& setup, const network::Topology& topology) {
  const ClusterSettings& own = setup.cluster;
  ocs::validate(setup.scheduler);
  check_range("ocs.clock", own.ocs_clock, fabric::kClockRange);
  check_range("delta", own.delta, kDeltaRange);
  if (own.pod.racks > setup.scheduler.ports || own.switches < 1 ||
      own.switches > setup.scheduler.switches) {
    throw BadInput(fmt::format(
        "racks is {} and switches is {}; allowed with this OCS scheduler: up to {} racks "
        "(ocs.ports) and 1 to {} switches (ocs.switches)",
        own.pod.racks, own.switches, setup.scheduler.ports, setup.scheduler.switches));
  }
  const auto packet = static_cast<std::uint32_t>(setup.nics.network.links.packet_size.value());
  const CircuitClock clock(period_of(own.ocs_clock), topology.wire_time(packet), own.delta);
  const ocs::Units widest((std::uint64_t{1} << setup.scheduler.demand_bits) - 1);
  if (clock.delta > widest) {
    throw BadInput(fmt::format(
        "delta is {}, or {} ticks; allowed: at most {}, the {} ticks that fit in ocs.demand_bits",
        to_text(own.delta), clock.delta.value(), to_text(clock.time_of(widest)), widest.value()));
  }
  return clock;
}

void check_network(const ClusterSetup& setup) {
  const network::Settings& network = setup.nics.network;
  check_range("nic.flow_rate_cap",
              setup.cluster.flow_rate_cap.peek().value_or(driver::kRateRange.min),
              driver::kRateRange);
  if (network.switches.pfc_threshold == Bytes(0) &&
      *network.switches.buffer < network.links.packet_size) {
    throw BadInput(fmt::format(
        "switch.buffer is {}; allowed: at least a packet of {}, which must wait for its circuit",
        to_text(*network.switches.buffer), to_text(network.links.packet_size)));
  }
}

/// Also holds the buffers to their limits.
Check check_for(const ClusterSetup& setup, std::span<const cluster::JobPlan> jobs) {
  Bytes footprint;
  std::uint64_t pages = 0;
  for (const cluster::JobPlan& job : jobs) {
    for (const auto* collective : {&job.alltoall, &job.allreduce}) {
      footprint += *collective ? (*collective)->layout.footprint() * job.gpus.size() : Bytes();
    }
    pages += job.extent / page_bytes(setup.racks.page_size) * job.gpus.size();
    check_buffers("job " + job.name, job.extent, pages);
  }
  check_pod_memory(setup.racks, setup.cluster.pod.gpus(), footprint);
  return footprint <= setup.racks.data_limit * kFootprintsInLimit ? Check::kData
                                                                  : Check::kAddresses;
}

}  // namespace

PodPaths pod_paths(const ClusterSettings& cluster) {
  const std::uint64_t racks = cluster.pod.racks;
  PodPaths paths{.senders = cluster.pod.gpus_per_rack, .storage_rate = cluster.storage_rate.peek()};
  if (racks > 1) {
    const Picoseconds solving = period_of(cluster.ocs_clock) * (kSolvingCycles * racks * racks);
    paths.least_wait = cluster.delta;
    // A packet may just miss one schedule, and come last in the next.
    paths.longest_wait = (solving + cluster.delta * racks) * 2;
    for (const auto& [name, job] : cluster.pod.jobs) {
      paths.scheduled +=
          std::max(job.alltoall_size.value_or(Bytes()), job.allreduce_size) * job.gpus_per_rack;
    }
  }
  return paths;
}

void derive_defaults(const ClusterSettings& cluster, MlccSettings& nics) {
  Picoseconds shortest = cluster::kSpanRange.max;
  for (const auto& [name, job] : cluster.pod.jobs) {
    shortest = std::min(shortest, job.compute);
  }
  follow_network(nics, {shortest, shortest}, pod_paths(cluster));
}

driver::FlowSettings flow_settings(const ClusterSetup& setup, const cluster::JobPlan& job,
                                   driver::JobId kind) {
  const network::LinkSettings& links = setup.nics.network.links;
  const std::optional<BitsPerSecond>& cap = *job.settings.flow_rate_cap;
  return flow_settings(setup.nics, kind,
                       cap ? *cap : setup.cluster.flow_rate_cap->value_or(links.link_rate));
}

ClusterPlan plan_cluster(const ClusterSetup& setup) {
  const ClusterSettings& own = setup.cluster;
  validate(setup.racks);
  validate_blocks_and_network(setup.nics);
  check_network(setup);
  std::vector<cluster::JobPlan> jobs =
      cluster::make_plans(own.pod, page_bytes(setup.racks.page_size), setup.racks.seed);
  for (const cluster::JobPlan& job : jobs) {
    check_flows(setup, job);
  }
  const network::LinkSettings& links = setup.nics.network.links;
  network::Racks racks{own.pod.racks, own.pod.gpus_per_rack, links.link_rate};
  if (std::ranges::any_of(jobs, &cluster::JobPlan::writes_checkpoints)) {
    racks.storage_rate = own.storage_rate->value_or(links.link_rate);
  }
  const CircuitClock clock = checked_clock(setup, network::Topology(links, racks));
  const Check check = check_for(setup, jobs);
  check_work(jobs, links.packet_size);
  return {std::move(jobs), racks, clock, check};
}

}  // namespace weft::experiments
