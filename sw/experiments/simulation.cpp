#include "sw/experiments/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/collective/checker.hpp"
#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"
#include "model/transport/store/clos.hpp"
#include "model/transport/store/torus_network.hpp"
#include "sw/experiments/flow_terms.hpp"

namespace weft::experiments {
namespace {

/// A GPU runs one job. Its block keeps that job's checkpoints apart, as their phases differ.
constexpr driver::JobId kTraining{0};
constexpr driver::JobId kCheckpoints{1};

collective::Machine::OnSteps steps_into(Meter& meter) {
  return [&meter](std::uint64_t steps) { meter.add(Meter::kStep * static_cast<double>(steps)); };
}

}  // namespace

Platform::AddBlocks blocks_for(const ClusterSetup& setup, const Plan& plan,
                               Translation translation) {
  return [&setup, &plan, translation](sysc::Simulator& simulator) {
    Blocks blocks;
    blocks.mmus.resize(!plan.flows_only && plan.has_racks && translation == Translation::kByBlocks
                           ? plan.gpus
                           : 0);
    for (mmu::Port*& block : blocks.mmus) {
      block = &simulator.add_mmu(setup.racks.mmu, setup.racks.pod.period());
    }
    blocks.nics.resize(!plan.flows_only && plan.topology ? plan.gpus : 0);
    for (nic::Port*& block : blocks.nics) {
      block = &simulator.add_nic(setup.nics.nic, {.period = period_of(setup.nics.clock)});
    }
    if (plan.has_circuits()) {
      blocks.scheduler = &simulator.add_ocs(setup.scheduler, plan.clock.period);
    }
    return blocks;
  };
}

bool prove(const Plan& plan, Meter& meter) {
  bool all = true;
  for (const cluster::Job& job : plan.jobs) {
    for (const workload::Exchange& exchange : job.workload.exchanges) {
      const bool runs =
          runs_by_message(plan, exchange) ||
          (job.workload.in_step() && exchange.algorithm && exchange.algorithm->is_small());
      if (runs && job.workload.in_step()) {
        collective::check(exchange.algorithm->program(), steps_into(meter));
      }
      all = all && (runs ? !exchange.algorithm->program().shape().custom : !exchange.algorithm);
    }
  }
  return all;
}

Simulation::Simulation(const ClusterSetup& setup, const Plan& plan, const Blocks& blocks,
                       Timeline& timeline, Meter& meter)
    : setup_(setup),
      plan_(plan),
      meter_(meter),
      kernel_(timeline),
      cluster_{.kernel = kernel_,
               .gpus_per_rack = plan.gpus_per_rack,
               .local_rate = setup.racks.pod.local_rate,
               .hosts = plan.hosts,
               .seed = setup.racks.seed,
               .on_steps = steps_into(meter),
               .has_circuits = plan.has_circuits(),
               .packet_size = setup.nics.network.links.packet_size},
      nics_(blocks.nics.size()) {
  if (plan.topology) {
    nic_setup_.emplace(setup.nics);
    cluster_.storage = plan.topology->hosts() - 1;
    cluster_.translates_between_racks = plan.has_racks && *setup.cluster.translates;
  }
  if (plan.flows_only) {
    build_flows();
  } else if (plan.has_racks) {
    build_racks(blocks);
  }
  if (plan.topology && !plan.flows_only) {
    std::vector<nic::Port*> by_host(plan.topology->hosts());
    for (std::uint32_t gpu = 0; gpu < plan.gpus; ++gpu) {
      by_host[plan.host_of(gpu)] = blocks.nics.at(gpu);
    }
    cluster_.fabric = &packets_.emplace(setup.nics.network, *plan.topology, by_host,
                                        period_of(setup.nics.clock), kernel_);
  }
  if (plan.has_circuits()) {
    build_circuits(blocks.scheduler);
  }
}

void Simulation::build_circuits(ocs::Port* scheduler) {
  const std::uint32_t racks = plan_.topology->circuit_ports();
  const unsigned switches = setup_.cluster.switches;
  for (const cluster::Job& job : plan_.jobs) {
    std::vector<unsigned> gpus(racks);
    for (std::uint32_t rank = 0; rank < job.workload.ranks; ++rank) {
      ++gpus[cluster_.rack_of(job.gpu_of(rank))];
    }
    cluster_.itineraries.emplace(
        &job, plan_.rehearsed.value_or(cluster::Itinerary(std::ranges::max(gpus))));
  }
  if (scheduler != nullptr) {
    controller_.emplace(*scheduler, cluster_, racks, plan_.clock, switches,
                        setup_.nics.network.links.round_trip);
    return;
  }
  if (flow_fabric_) {
    flow_fabric_->rehearse();
  }
  for (std::uint32_t circuit = 0; circuit < racks * racks * switches; ++circuit) {
    cluster_.light({circuit / racks % racks, circuit % racks});
  }
}

void Simulation::build_flows() {
  solver_.emplace(kernel_);
  if (plan_.topology) {
    cluster_.fabric = cluster_.flow_fabric = &flow_fabric_.emplace(
        setup_.nics.network.links, *plan_.topology, flow_protocol(setup_.nics, *nic_setup_),
        setup_.nics.network.seed, *solver_, kernel_.events());
  }
  if (const CollectiveSettings& rack = setup_.racks; plan_.has_racks) {
    const flow::Racks::Hardware hardware{rack.pod, rack.torus, rack.mmu.stations, plan_.gpus,
                                         plan_.gpus_per_rack};
    cluster_.racks = cluster_.flow_racks =
        &flow_racks_.emplace(hardware, plan_.translation, *solver_, kernel_.events());
  }
}

void Simulation::build_racks(const Blocks& blocks) {
  const CollectiveSettings& rack = setup_.racks;
  const auto make = [&](store::Network::Delivery delivery) -> std::unique_ptr<store::Network> {
    if (rack.torus) {
      return std::make_unique<store::TorusNetwork>(kernel_.events(), rack.pod, *rack.torus,
                                                   rack.mmu.stations, std::move(delivery));
    }
    return std::make_unique<store::Clos>(kernel_.events(), rack.pod, plan_.gpus, rack.mmu.stations,
                                         std::move(delivery));
  };
  if (blocks.mmus.empty()) {
    untranslated_ = make({});
    cluster_.racks = stores_ = untranslated_.get();
    return;
  }
  std::vector<Bytes> extents(plan_.gpus);
  for (const cluster::Job& job : plan_.jobs) {
    for (std::uint32_t rank = 0; rank < job.workload.ranks; ++rank) {
      extents[job.gpu_of(rank)] = job.workload.extents[rank];
    }
  }
  std::vector<store::Racks::Gpu> gpus;
  for (std::uint32_t gpu = 0; gpu < plan_.gpus; ++gpu) {
    memories_.push_back(&hosts_.emplace_back(gpu, extents[gpu], rack).memory());
    gpus.push_back({blocks.mmus.at(gpu), memories_.back()});
    meter_.add(Meter::kSetUp * ratio(extents[gpu], page_bytes(rack.page_size)));
  }
  cluster_.racks = stores_ =
      &racks_.emplace(rack.pod, rack.mmu.stations, gpus, make, kernel_).network();
  if (plan_.check == Check::kData) {
    cluster_.memories = memories_;
  }
}

void Simulation::program_blocks() {
  for (std::size_t number = 0; number < plan_.jobs.size(); ++number) {
    const cluster::Job& job = plan_.jobs[number];
    for (std::uint32_t rank = 0; rank < job.workload.ranks; ++rank) {
      const std::uint32_t gpu = job.gpu_of(rank);
      if (racks_) {
        program_mmu(job, gpu);
      }
      if (flow_fabric_) {
        open_flow({gpu}, flow_settings(setup_, job, kTraining), nic_setup_->job);
      }
      if (!packets_) {
        continue;
      }
      nic(gpu).apply(nic_setup_->profile);
      nic(gpu).set_job(*(nics_[gpu]->last_job = kTraining), nic_setup_->job);
      for (const Route& route :
           std::ranges::equal_range(plan_.flows[number], gpu, {}, &Route::source)) {
        const driver::JobId kind = route.destination == kStorage ? kCheckpoints : kTraining;
        open_flow(route, flow_settings(setup_, job, kind), nic_setup_->job);
      }
    }
  }
}

/// Only the job's own GPUs in the same rack may store to it.
void Simulation::program_mmu(const cluster::Job& job, std::uint32_t gpu) {
  std::vector<std::uint32_t> peers;
  for (std::uint32_t rank = 0; rank < job.workload.ranks; ++rank) {
    const std::uint32_t peer = job.gpu_of(rank);
    if ((peer != gpu || cluster_.translates_between_racks) &&
        cluster_.rack_of(peer) == cluster_.rack_of(gpu)) {
      peers.push_back(peer);
    }
  }
  mmus_.push_back(hosts_[gpu].program_block(racks_->registers(gpu), peers));
  meter_.add(Meter::kSetUp * plan_.gpus_per_rack);
}

driver::NicDriver& Simulation::nic(std::uint32_t gpu) {
  if (!nics_[gpu]) {
    nics_[gpu] = std::make_unique<Nic>(packets_->registers(cluster_.host_of(gpu)));
  }
  return nics_[gpu]->driver;
}

void Simulation::open_flow(Route route, const driver::FlowSettings& flow,
                           const driver::JobSettings& job) {
  if (flow_fabric_) {
    flow_fabric_->set_terms(route.source, flow_terms(flow, job, nic_setup_->profile));
    return;
  }
  driver::NicDriver& block = nic(route.source);
  Nic& own = *nics_[route.source];
  if (!own.last_job) {
    block.apply(nic_setup_->profile);
  }
  if (std::exchange(own.last_job, flow.job) != flow.job) {
    block.set_job(flow.job, job);
  }
  block.open_flow(driver::FlowId{own.flows}, flow);
  route.source = cluster_.host_of(route.source);
  route.destination = cluster_.host_of(route.destination);
  packets_->open_flow({route.source, route.destination, own.flows++, flow.protocol,
                       topology::entropy_of(route, setup_.nics.network.seed)});
}

Picoseconds Simulation::start(Picoseconds lead) {
  // A steady job's circuits are set from where its last iteration sent its last byte.
  cluster::Itinerary* const steady =
      plan_.rehearsed ? &cluster_.itineraries.begin()->second : nullptr;
  const Picoseconds tail = steady != nullptr ? steady->tail() : Picoseconds();
  if (steady != nullptr && !steady->bursts().empty()) {
    steady->resume(kernel_.now());
    controller_->prepare(steady->bursts().back().packets);
  }
  origin_ = kernel_.now() + std::max(lead, tail);
  // The jobs start on an edge of every clock of a usual rate, whatever the set-up took.
  if (const Picoseconds period = setup_.racks.pod.period(); plan_.has_racks && !plan_.topology) {
    origin_ = period * (store::cycle_at(origin_, period).value() + 1);
  } else if (plan_.has_racks) {
    // A lone workload's two runs also start at one phase of the NICs' 1,024 ns, so that only
    // translation sets them apart.
    const Picoseconds grid = driver::kMicrosecond * (plan_.jobs.front().name.empty() ? 128 : 1);
    origin_ = grid * (origin_ / grid + 1);
  }
  if (steady != nullptr) {
    steady->resume(origin_ - tail);
  }
  if (controller_) {
    controller_->start(origin_ - tail, origin_);
  }
  if (Journal* journal = kernel_.journal()) {
    journal->start_at(origin_);
  }
  for (const cluster::Job& job : plan_.jobs) {
    ++unfinished_;
    runners_.emplace_back(cluster_, job, origin_, [this] { --unfinished_; });
  }
  return origin_;
}

ClusterResult Simulation::finish(const std::function<bool()>& pending) {
  meter_.show();
  const unsigned steps_per_report = packets_ && !plan_.has_racks ? 1 : 4096;
  for (unsigned steps = 1;; ++steps) {
    if (unfinished_ == 0 && (plan_.topology ? !(pending && pending()) : quiet())) {
      break;
    }
    if (quiet()) {
      report_deadlock();
    }
    if (controller_) {
      controller_->advance();
    } else {
      kernel_.step();
    }
    if (steps % steps_per_report == 0) {
      report_progress();
    }
  }
  report_progress();
  ClusterResult result{.check = plan_.check,
                       .has_fabric = plan_.topology != nullptr,
                       .has_circuits = plan_.has_circuits(),
                       .clock = plan_.clock};
  collect(result);
  return result;
}

/// Nothing more will happen.
bool Simulation::quiet() const {
  return kernel_.events().next() == kEndOfTime && (stores_ == nullptr || stores_->quiet()) &&
         (cluster_.fabric == nullptr || !cluster_.fabric->busy()) && !(solver_ && solver_->busy());
}

void Simulation::report_deadlock() const {
  if (stores_ != nullptr) {
    stores_->check_empty();
  }
  for (const cluster::Runner& runner : runners_) {
    runner.check_finished();
  }
  throw CheckFailed("deadlock: a job has not finished, and nothing is under way");
}

void Simulation::report_progress() {
  Bytes bytes = stores_ != nullptr ? stores_->totals().bytes : Bytes();
  if (packets_) {
    const packet::Totals& totals = packets_->totals();
    bytes += setup_.nics.network.links.packet_size * (totals.packets - totals.resent);
  }
  double work = ratio(bytes, setup_.racks.pod.store_size) * (untranslated_ ? Meter::kFreeStore : 1);
  for (const cluster::Runner& runner : runners_) {
    work += static_cast<double>(runner.nodes_done());
  }
  work = std::max(work, work_reported_);
  meter_.add(work - std::exchange(work_reported_, work));
}

void Simulation::collect(ClusterResult& result) {
  for (const cluster::Runner& runner : runners_) {
    result.time = std::max(result.time, result.jobs.emplace_back(runner.result()).end);
  }
  if (cluster_.fabric != nullptr && kernel_.now() > origin_) {
    result.link_use = ratio(cluster_.fabric->longest_busy(), kernel_.now() - origin_);
  }
  if (controller_) {
    result.circuits = controller_->finish();
  }
  if (stores_ != nullptr) {
    result.requests = stores_->totals().stores;
    result.acknowledged = std::max(stores_->totals().last_acknowledged, origin_) - origin_;
  }
  if (flow_racks_) {
    result.acknowledged = std::max(flow_racks_->last_acknowledged(), origin_) - origin_;
  }
  if (flow_fabric_ && result.time > Picoseconds(0)) {
    for (const topology::LinkIndex link : flow_fabric_->busiest_by_tier()) {
      result.busiest_links.emplace_back(plan_.topology->name(link),
                                        ratio(flow_fabric_->busy_time(link), result.time));
    }
  }
  if (flow_fabric_ && controller_) {
    result.network.on_circuits = flow_fabric_->on_circuits();
  }
  if (packets_) {
    result.network = packets_->totals();
    packets_->drain_feedback();
    for (const auto& block : nics_) {
      result.nic += block ? block->driver.capture_counters() : driver::NicCounters();
    }
    check_grants(result.nic, packets_->totals());
  }
  if (controller_) {
    const double lit = real(result.circuits.lit) * plan_.topology->circuit_ports();
    result.circuit_use = lit > 0 ? real(result.network.on_circuits) / lit : 0;
  }
  if (racks_) {
    collect_statistics(*racks_, mmus_, result);
  }
}

}  // namespace weft::experiments
