#include "sw/experiments/zoom.hpp"

#include <fmt/format.h>

#include <map>

#include "model/core/too_large.hpp"
#include "sw/formats/names.hpp"

namespace weft::experiments {
namespace {

/// A message is a scatter between two ranks, of which half stays with the root.
workload::Workload alone(const workload::Exchange& exchange, std::uint32_t ranks, Bytes page) {
  workload::Phases phases(ranks);
  workload::Exchange own{.size = exchange.size,
                         .algorithm = exchange.algorithm,
                         .writes = exchange.writes,
                         .account = exchange.account,
                         .alignment = page};
  if (exchange.is_message()) {
    own.size = exchange.size * 2;
    own.algorithm =
        collective::all_pairs(collective::Collective::kReduceScatter, 2, collective::Root::kSource);
  }
  phases.exchange("zoom", std::move(own));
  return phases.finish(1);
}

}  // namespace

std::vector<Operation> operations_of(const Plan& plan,
                                     std::span<const cluster::JobResult> results) {
  std::vector<Operation> all;
  std::map<std::string, std::size_t> places;
  for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
    const std::string& name = plan.jobs[job].name;
    const workload::Workload& own = plan.jobs[job].workload;
    for (std::size_t number = 0; number < own.exchanges.size(); ++number) {
      const workload::Exchange& exchange = own.exchanges[number];
      const auto [place, is_new] =
          places.try_emplace(name + (name.empty() ? "" : ".") + own.name_of(exchange), all.size());
      if (is_new) {
        all.push_back({.name = place->first,
                       .job = job,
                       .exchange = number,
                       .gpus = own.ranks_of(exchange).size(),
                       .size = exchange.size,
                       .time = results.empty() ? Picoseconds() : results[job].exchanges[number],
                       .algorithm = exchange.tuned ? exchange.tuned->name : "",
                       .protocol = exchange.tuned ? exchange.tuned->protocol.name : ""});
      }
      all[place->second].count += own.iterations / exchange.every;
    }
  }
  return all;
}

Plan plan_zoom(const ClusterSetup& setup, const Plan& whole) {
  const std::vector<Operation> all = operations_of(whole);
  const auto found = std::ranges::find(all, *setup.zoom, &Operation::name);
  if (found == all.end()) {
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), &Operation::name);
    throw BadInput(fmt::format(
        "zoom is {}{}; allowed: a name in the result's operations{}", formats::shown(*setup.zoom),
        formats::suggestion(*setup.zoom, names),
        all.empty() ? ", of which there is none" : ", such as " + formats::shown(names[0])));
  }
  const cluster::Job& job = whole.jobs[found->job];
  const workload::Exchange& exchange = job.workload.exchanges[found->exchange];
  Plan plan{.gpus = static_cast<std::uint32_t>(found->gpus),
            .gpus_per_rack = whole.gpus_per_rack,
            .topology = whole.topology,
            .is_steady = whole.is_steady,
            .clock = whole.clock};
  for (const std::uint32_t rank : job.workload.ranks_of(exchange)) {
    plan.hosts.push_back(job.gpu_of(rank));
  }
  const auto [lowest, highest] = std::ranges::minmax(plan.hosts);
  if (exchange.writes.empty() && !setup.racks.torus &&
      lowest / plan.gpus_per_rack == highest / plan.gpus_per_rack) {
    plan = {.gpus = plan.gpus, .gpus_per_rack = plan.gpus};  // It needs no NIC.
  }
  plan.jobs.push_back({.workload = alone(exchange, plan.gpus, page_bytes(setup.racks.page_size)),
                       .flow_rate_cap = job.flow_rate_cap});
  try {
    plan_packets(setup, plan);
  } catch (const TooLarge& limit) {
    throw BadInput(fmt::format("zoom is {}, which is too large for packets: {}",
                               formats::shown(*setup.zoom), limit.what()));
  }
  plan.check = check_within_limit(setup.racks, plan);
  return plan;
}

}  // namespace weft::experiments
