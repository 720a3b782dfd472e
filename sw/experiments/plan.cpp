#include "sw/experiments/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <set>
#include "model/cluster/tuning.hpp"
#include "model/core/amounts.hpp"
#include "model/core/too_large.hpp"
#include "sw/experiments/collective_memory.hpp"
#include "sw/experiments/nic_setup.hpp"

namespace weft::experiments {
namespace {

/// Hours of simulation.
constexpr double kMostPackets = 1e10;
/// From a quarter of a minute between racks to a minute inside them.
constexpr double kMostBytesUnasked = 64e9;

/// Those that leave their rack.
std::vector<Route> flows_of(const cluster::Job& job, const Plan& plan) {
  std::set<Route> flows;
  const auto add = [&](std::uint32_t from, std::uint32_t to) {
    const Route route{job.gpu_of(from), job.gpu_of(to)};
    if (to == kStorage || plan.host_of(route.source) / plan.gpus_per_rack !=
                              plan.host_of(route.destination) / plan.gpus_per_rack) {
      flows.insert(route);
    }
  };
  std::set<std::tuple<const void*, std::uint32_t, std::uint32_t>> seen;
  for (const workload::Exchange& exchange : job.workload.exchanges) {
    for (const Route& route : exchange.writes) {
      add(route.source, route.destination);
    }
    if (exchange.is_message()) {
      add(exchange.parties[0].rank, exchange.parties[1].rank);
    } else if (exchange.algorithm &&
               seen.emplace(exchange.algorithm.get(), exchange.group, exchange.parties[0].rank)
                   .second) {
      const std::vector<std::uint32_t> ranks = job.workload.ranks_of(exchange);
      exchange.algorithm->program().for_each_step(
          [&](collective::StepId id, const collective::Step& step) {
            if (uses(step.action).sends) {
              add(ranks[id.rank], ranks[step.send_to]);
            }
          });
    }
  }
  return {flows.begin(), flows.end()};
}

bool writes_checkpoints(const cluster::Job& job) {
  return std::ranges::count(job.workload.exchanges, workload::Account::kCheckpoint,
                            &workload::Exchange::account) > 0;
}

void check_flows(const ClusterSetup& setup, const cluster::Job& job, std::span<const Route> flows) {
  const nic::Config& block = setup.nics.nic;
  const unsigned jobs = writes_checkpoints(job) ? 2 : 1;
  std::map<std::uint32_t, unsigned> counts;
  unsigned most = 0;
  for (const Route& flow : flows) {
    most = std::max(most, ++counts[flow.source]);
  }
  if (most > block.flows || jobs > block.jobs) {
    throw BadInput(fmt::format(
        "a GPU{}{} needs {} flows and {} jobs of its NIC rate limiter, which has {} and {}; "
        "allowed: a larger config, or nic.flows and nic.jobs",
        job.name.empty() ? "" : " of job ", job.name, most, jobs, block.flows, block.jobs));
  }
  if (most > 0) {
    driver::validate(flow_settings(setup, job, {}), block);
  }
}

void check_scheduler(const ClusterSetup& setup, std::uint32_t racks) {
  const ClusterSettings& own = setup.cluster;
  ocs::validate(setup.scheduler);
  if (racks > setup.scheduler.ports || own.switches < 1 ||
      own.switches > setup.scheduler.switches) {
    throw BadInput(fmt::format(
        "racks is {} and switches is {}; allowed with this OCS scheduler: up to {} racks "
        "(ocs.ports) and 1 to {} switches (ocs.switches)",
        racks, own.switches, setup.scheduler.ports, setup.scheduler.switches));
  }
}

CircuitClock checked_clock(const ClusterSetup& setup, const topology::Topology& topology) {
  const ClusterSettings& own = setup.cluster;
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
  const packet::Settings& network = setup.nics.network;
  if (network.switches.pfc_threshold == Bytes(0) &&
      *network.switches.buffer < network.links.packet_size) {
    throw BadInput(fmt::format(
        "switch.buffer is {}; allowed: at least a packet of {}, which must wait for its circuit",
        to_text(*network.switches.buffer), to_text(network.links.packet_size)));
  }
}

void lay_out_buffers(const ClusterSetup& setup, Plan& plan) {
  const Bytes page = page_bytes(setup.racks.page_size);
  std::uint64_t pages = 0;
  double sent = 0;
  for (cluster::Job& job : plan.jobs) {
    workload::Workload& own = job.workload;
    own.lay_out_buffers(page);
    for (const Bytes extent : own.extents) {
      pages += extent / page;
    }
    std::string name = job.name.empty() ? own.traces[0].file : "job " + job.name;
    if (name.empty() && own.exchanges[0].algorithm) {
      name = own.exchanges[0].algorithm->program().name();
    }
    check_buffers(name, std::ranges::max(own.extents), pages);
    sent += bytes_sent(own);
  }
  check_pod_memory(setup.racks, plan.gpus, Bytes(std::llround(std::min(sent, 1e18))));
}

void add_fabric(const ClusterSetup& setup, std::uint32_t racks, Plan& plan) {
  const topology::LinkSettings& links = setup.nics.network.links;
  check_declared(setup.cluster);
  validate_blocks_and_network(setup.nics);
  if (links.shape == "ocs") {
    check_scheduler(setup, racks);
  }
  plan.gpus_per_rack = setup.cluster.pod.gpus_per_rack;
  topology::Hosts hosts{racks * plan.gpus_per_rack, plan.gpus_per_rack, links.link_rate,
                        setup.failed_links, setup.racks.seed};
  if (std::ranges::any_of(plan.jobs, writes_checkpoints)) {
    hosts.storage_rate = setup.cluster.storage_rate->value_or(links.link_rate);
  }
  plan.topology = std::make_shared<const topology::Topology>(links, hosts);
  if (plan.has_circuits()) {
    plan.clock = checked_clock(setup, *plan.topology);
  }
}

void check_work(const ClusterSetup& setup, const Plan& plan) {
  double bytes = 0;
  for (const cluster::Job& job : plan.jobs) {
    bytes += bytes_sent(job.workload) * job.workload.iterations;
  }
  if (const double packets = bytes / real(setup.nics.network.links.packet_size);
      packets > kMostPackets) {
    throw TooLarge(fmt::format(
        "the jobs move about {:.0f} packets' worth of data; allowed: up to {:.0f}, so lower their "
        "iterations or sizes",
        packets, kMostPackets));
  }
  if (setup.is_impatient && setup.fall_back && bytes > kMostBytesUnasked) {
    throw TooLarge(std::string(kOnlySlow));
  }
  if (setup.library && bytes > kMostBytesUnasked / 4) {
    setup.warn(fmt::format("packets will carry {:.0f} GB, which takes from a minute to hours",
                           bytes / 1e9));
  }
}

}  // namespace

void plan_packets(const ClusterSetup& setup, Plan& plan) {
  if (plan.gpus > collective::kMaxRanks) {
    throw TooLarge(fmt::format("the run has {} GPUs; allowed at packet fidelity: at most {}",
                               plan.gpus, collective::kMaxRanks));
  }
  if (plan.topology) {
    check_work(setup, plan);
    check_network(setup);
    for (const cluster::Job& job : plan.jobs) {
      check_flows(setup, job, plan.flows.emplace_back(flows_of(job, plan)));
    }
  }
  lay_out_buffers(setup, plan);
}

collective::Wires wires_of(const ClusterSetup& setup) {
  const store::RackSettings& rack = setup.racks.pod;
  const topology::LinkSettings& links = setup.nics.network.links;
  return {.rack_rate = flow::rate_of(rack.link_rate) * setup.racks.mmu.stations,
          .fabric_rate = flow::rate_of(links.link_rate) *
                         ratio(links.packet_size, links.packet_size + links.overhead),
          .rack_latency = (rack.local_fabric_latency + rack.link_latency) * 2 +
                          rack.switch_latency + rack.memory_latency +
                          rack.period() * setup.racks.mmu.l1_latency_cycles,
          .fabric_latency = links.round_trip,
          .rail_latency = links.round_trip};
}

Check check_within_limit(const CollectiveSettings& settings, const Plan& plan) {
  Bytes footprint;
  for (const cluster::Job& job : plan.jobs) {
    for (const workload::Exchange& exchange : job.workload.exchanges) {
      if (exchange.algorithm && exchange.algorithm->program().shape().custom) {
        return Check::kAddresses;
      }
      if (exchange.algorithm) {
        footprint += exchange.layout().footprint() * exchange.algorithm->ranks();
      } else if (exchange.is_message()) {
        footprint += exchange.size;
      }
    }
  }
  return footprint <= settings.data_limit * kFootprintsInLimit ? Check::kData : Check::kAddresses;
}

double bytes_sent(const workload::Workload& workload) {
  double bytes = 0;
  for (const workload::Exchange& exchange : workload.exchanges) {
    const auto sends = static_cast<double>(exchange.is_message() ? 1 : exchange.writes.size());
    bytes += exchange.algorithm ? exchange.algorithm->bytes_sent(exchange.size)
                                : real(exchange.size) * sends / exchange.every;
  }
  return bytes;
}

driver::FlowSettings flow_settings(const ClusterSetup& setup, const cluster::Job& job,
                                   driver::JobId kind) {
  const topology::LinkSettings& links = setup.nics.network.links;
  const std::optional<BitsPerSecond>& cap = *job.flow_rate_cap;
  return flow_settings(setup.nics, kind,
                       cap ? *cap : setup.cluster.flow_rate_cap->value_or(links.link_rate));
}

Plan make_plan(const ClusterSetup& setup, std::vector<cluster::Job> jobs, std::uint32_t gpus,
               std::uint32_t racks) {
  Plan plan{.jobs = std::move(jobs), .gpus = gpus, .gpus_per_rack = gpus};
  if (setup.racks.torus) {
    store::validate(*setup.racks.torus, setup.racks.pod, gpus);
  }
  if (racks > 0) {
    add_fabric(setup, racks, plan);
  }
  plan.flows_only = setup.flows_only;
  for (cluster::Job& job : plan.jobs) {
    if (setup.library) {
      collective::Wires wires = wires_of(setup);
      if (racks > 1) {
        wires.rail_latency = plan.topology->latency() *
                             (2 * plan.topology->hops(0, (racks - 1) * plan.gpus_per_rack));
      }
      collective::Tuner tuner(*setup.library, wires);
      if (!cluster::tune(job, tuner, plan.gpus_per_rack)) {
        setup.warn(
            "a group of GPUs fills its racks unequally, so its rings and trees use few of their "
            "NICs; a gpus_per_rack that divides it avoids that");
      }
    }
    if (!setup.library || !setup.flows_only) {
      job.workload.pool = *setup.pool;
    }
  }
  try {
    if (!plan.flows_only) {
      plan_packets(setup, plan);
      return plan;
    }
  } catch (const TooLarge& limit) {
    if (!setup.fall_back) {
      throw;
    }
    setup.fall_back(limit.what());
  }
  plan.flows_only = true;
  for (cluster::Job& job : plan.jobs) {
    job.workload.lay_out_buffers(page_bytes(setup.racks.page_size), true);
  }
  return plan;
}

}  // namespace weft::experiments
