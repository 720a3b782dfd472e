#include "model/cluster/job_transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weft::cluster {

JobTransport::JobTransport(Cluster& cluster, const Job& job, JobResult& result)
    : cluster_(cluster), job_(job), result_(result) {
  cluster.watchers.emplace_back([this] { charge_to(account_); });
}

void JobTransport::send(Transfer transfer) {
  Route& route = transfer.route;
  route.source = job_.gpu_of(route.source);
  route.destination = job_.gpu_of(route.destination);
  if (cluster_.kernel.journal() != nullptr && job_.workload.in_step() && !job_.track) {
    note(transfer);
  }
  RackPair racks{cluster_.rack_of(route.source), cluster_.rack_of(route.destination)};
  if (racks.first == racks.second) {
    result_.in_racks += transfer.size;
    cluster_.racks->send(std::move(transfer));
    return;
  }
  (route.destination == kStorage ? result_.to_storage : result_.between_racks) += transfer.size;
  racks = cluster_.has_circuits ? racks : RackPair();
  begin_crossing(racks);
  if (transfer.on_sent) {
    cluster_.events().at(cluster_.events().now(), std::exchange(transfer.on_sent, {}));
  }
  Transfer far{.route = {cluster_.host_of(route.source), cluster_.host_of(route.destination),
                         route.way, route.entropy},
               .size = transfer.size};
  far.on_landed = [this, racks, sent = std::move(transfer)]() mutable {
    end_crossing(racks);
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

void JobTransport::begin_crossing(RackPair racks) {
  charge_to(account_);
  ++under_way_[racks];
}

void JobTransport::end_crossing(RackPair racks) {
  charge_to(account_);
  if (--under_way_[racks] == 0) {
    under_way_.erase(racks);
  }
}

void JobTransport::charge_to(CollectiveTime* account) {
  const Picoseconds now = cluster_.events().now();
  const Picoseconds from = std::exchange(charged_until_, now);
  CollectiveTime* const last = std::exchange(account_, account);
  if (last == nullptr || from == now) {
    return;
  }
  // No circuit has been lit since `from`, so those that count were lit from then on.
  Picoseconds dark_from = from;
  for (const auto& [racks, transfers] : under_way_) {
    dark_from = cluster_.has_circuits ? std::clamp(cluster_.lit_until[racks], dark_from, now) : now;
  }
  last->on_circuits += dark_from - from;
  (under_way_.empty() ? last->in_racks : last->without_circuits) += now - dark_from;
}

}  // namespace weft::cluster
