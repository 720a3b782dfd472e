#include "model/cluster/rounds.hpp"

#include <cmath>
#include <map>

#include "model/transport/flow/network.hpp"
#include "model/transport/flow/racks.hpp"

namespace weft::cluster {

Rounds::Rounds(Cluster& cluster, JobTransport& transport, JobResult& result,
               const workload::Exchange& exchange, std::vector<std::uint32_t> gpus,
               EventQueue::Action on_done)
    : cluster_(cluster),
      transport_(transport),
      result_(result),
      size_(exchange.size),
      rounds_(exchange.algorithm->rounds(exchange.size)),
      gpus_(std::move(gpus)),
      on_done_(std::move(on_done)) {}

Rounds::Sent Rounds::gather(const collective::Round& round) {
  flow::Racks& racks = *cluster_.flow_racks;
  Sent sent;
  if (round.to_each > 0) {
    sent.in_racks = racks.add_all_pairs(gpus_, round.to_each);
    if (cluster_.flow_fabric != nullptr) {
      sent.between_racks = cluster_.flow_fabric->add_all_pairs(gpus_, round.to_each);
    }
  } else if (!round.on_rings.empty() && racks.is_whole_torus()) {
    racks.add_rings(round.on_rings, real(size_));
    sent.in_racks = round.bytes;
  } else if (round.messages) {
    round.messages([&](Route route, double bytes) {
      route.source = gpus_[route.source];
      route.destination = gpus_[route.destination];
      if (bytes > 0 && cluster_.rack_of(route.source) == cluster_.rack_of(route.destination)) {
        sent.in_racks += racks.add(route, bytes);
      } else if (bytes > 0) {
        sent.between_racks += cluster_.flow_fabric->add(route, bytes);
      }
    });
  }
  return sent;
}

bool Rounds::launch_in_racks(std::uint64_t repeats, EventQueue::Action then) {
  // Only ranks that repeat an iteration use their buffers again: an output, and as much scratch.
  return cluster_.flow_racks->launch(repeats, !result_.iterations.empty(), size_ * 2,
                                     std::move(then));
}

void Rounds::play_next() {
  EventQueue& events = cluster_.events();
  if (next_ == rounds_.size()) {
    events.at(events.now(), std::move(on_done_));
    return;
  }
  collective::Round& round = rounds_[next_];
  // Each step needs circuits of its own. On any other fabric like steps are one long flow.
  const std::uint64_t repeats = cluster_.has_circuits ? 1 : round.repeats;
  round.repeats -= repeats;
  next_ += round.repeats == 0 ? 1 : 0;

  const auto times = static_cast<double>(repeats);
  const Sent sent = gather(round);
  result_.in_racks += Bytes(std::llround(sent.in_racks * times));
  result_.between_racks += Bytes(std::llround(sent.between_racks * times));
  const Picoseconds local(std::llround(round.local * times / flow::rate_of(cluster_.local_rate)));
  const std::function<void()> landed = flow::after(
      sent.between_racks > 0 ? 2 : 1,
      [this, local, &events] { events.at(events.now() + local, [this] { play_next(); }); });
  if (sent.between_racks > 0) {
    const auto pairs = std::make_shared<std::vector<RackPair>>();
    *pairs = cluster_.flow_fabric->launch(repeats, [this, pairs, &round, repeats, landed] {
      for (const RackPair& racks : *pairs) {
        transport_.end_crossing(racks);
      }
      pass_link_mmus(round, repeats, landed);
    });
    pairs->resize(std::max<std::size_t>(pairs->size(), 1));
    for (const RackPair& racks : *pairs) {
      transport_.begin_crossing(racks);
    }
  }
  if (!launch_in_racks(repeats, landed)) {
    landed();
  }
}

void Rounds::pass_link_mmus(const collective::Round& round, std::uint64_t repeats,
                            EventQueue::Action then) {
  if (!cluster_.translates_between_racks) {
    then();
    return;
  }
  if (round.to_each > 0) {
    std::map<std::uint32_t, std::size_t> members;
    for (const std::uint32_t gpu : gpus_) {
      ++members[cluster_.rack_of(gpu)];
    }
    for (const std::uint32_t gpu : gpus_) {
      const std::size_t peers = gpus_.size() - members[cluster_.rack_of(gpu)];
      cluster_.flow_racks->add({gpu, gpu}, round.to_each * static_cast<double>(peers));
    }
  } else {
    round.messages([&](Route route, double bytes) {
      const std::uint32_t gpu = gpus_[route.destination];
      if (cluster_.rack_of(gpus_[route.source]) != cluster_.rack_of(gpu)) {
        cluster_.flow_racks->add({gpu, gpu}, bytes);
      }
    });
  }
  launch_in_racks(repeats, std::move(then));
}

}  // namespace weft::cluster
