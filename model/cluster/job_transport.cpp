#include "model/cluster/job_transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weft::cluster {

JobTransport::JobTransport(Cluster& cluster, const Job& job, JobResult& result)
    : cluster_(cluster),
      job_(job),
      result_(result),
      itinerary_(cluster.has_circuits ? &cluster.itineraries.at(&job) : nullptr) {
  cluster.watchers.emplace_back([this] { charge_to(account_); });
}

void JobTransport::send(Transfer transfer) {
  Route& route = transfer.route;
  route.source = job_.gpu_of(route.source);
  route.destination = job_.gpu_of(route.destination);
  if (cluster_.kernel.journal() != nullptr && job_.workload.in_step() && !job_.track) {
    note(transfer);
  }
  const RackPair racks{cluster_.rack_of(route.source), cluster_.rack_of(route.destination)};
  if (racks.first == racks.second) {
    result_.in_racks += transfer.size;
    cluster_.racks->send(std::move(transfer));
    return;
  }
  (route.destination == kStorage ? result_.to_storage : result_.between_racks) += transfer.size;
  Itinerary::Crossing crossing{cluster_.has_circuits ? racks : RackPair(), route};
  begin_crossing(crossing, transfer.size);
  if (transfer.on_sent) {
    cluster_.events().at(cluster_.events().now(), std::exchange(transfer.on_sent, {}));
  }
  Transfer far{.route = {cluster_.host_of(route.source), cluster_.host_of(route.destination),
                         route.way, route.entropy},
               .size = transfer.size};
  far.on_landed = [this, crossing, sent = std::move(transfer)]() mutable {
    end_crossing(crossing);
    land(std::move(sent));
  };
  cluster_.fabric->send(std::move(far));
}

void JobTransport::land(Transfer transfer) const {
  const std::uint32_t gpu = transfer.route.destination;
  if (cluster_.translates_between_racks && gpu != kStorage) {
    transfer.route = {gpu, gpu};
    transfer.on_sent = [] {};
    cluster_.racks->send(std::move(transfer));
    return;
  }
  if (!transfer.payload.empty()) {
    cluster_.memories[gpu]->write(transfer.address, transfer.payload);
  }
  transfer.on_landed();
}

void JobTransport::note(Transfer& transfer) {
  transfer.on_landed = [this, route = transfer.route, size = transfer.size,
                        sent = cluster_.events().now(), landed = std::move(transfer.on_landed)] {
    cluster_.kernel.journal()->add({"GPU", route.destination}, "receiving", sent,
                                   cluster_.events().now(),
                                   fmt::format("{} bytes from GPU {}", size.value(), route.source));
    landed();
  };
}

void JobTransport::begin_iteration() {
  if (itinerary_ != nullptr) {
    itinerary_->begin_iteration(cluster_.events().now(),
                                result_.iterations.size() + 1 == job_.workload.iterations);
    ++cluster_.news;
  }
}

void JobTransport::end_iteration() {
  if (itinerary_ != nullptr) {
    itinerary_->end_iteration(cluster_.events().now());
    result_.solver_waits.push_back(itinerary_->solver_waits.back());
    ++cluster_.news;
  }
}

void JobTransport::begin_crossing(Itinerary::Crossing& crossing, Bytes size) {
  const RackPair racks = crossing.racks;
  charge_to(account_);
  ++under_way_[racks];
  if (itinerary_ != nullptr && racks.second != kStorage) {
    itinerary_->send(cluster_.events().now(), crossing,
                     divide_up(size.value(), cluster_.packet_size.value()));
    ++cluster_.news;
  }
}

void JobTransport::end_crossing(const Itinerary::Crossing& crossing) {
  const RackPair racks = crossing.racks;
  charge_to(account_);
  if (--under_way_[racks] == 0) {
    under_way_.erase(racks);
  }
  if (itinerary_ != nullptr && racks.second != kStorage) {
    itinerary_->land(cluster_.events().now(), crossing);
    ++cluster_.news;
  }
}

void JobTransport::charge_to(CollectiveTime* account) {
  const Picoseconds now = cluster_.events().now();
  const Picoseconds from = std::exchange(charged_until_, now);
  CollectiveTime* const last = std::exchange(account_, account);
  if (last == nullptr || from == now) {
    return;
  }
  const auto is_served = [&](const auto& crossing) {
    return !cluster_.has_circuits || cluster_.lit[crossing.first] > 0;
  };
  if (under_way_.empty()) {
    last->in_racks += now - from;
  } else {
    (std::ranges::any_of(under_way_, is_served) ? last->on_circuits : last->without_circuits) +=
        now - from;
  }
}

}  // namespace weft::cluster
