#include "model/cluster/rounds.hpp"

#include <cmath>
#include <map>
#include <utility>

namespace weft::cluster {

Script::Script(Cluster& cluster, const Job& job, const workload::Exchange& exchange)
    : cluster_(cluster),
      exchange_(exchange),
      rounds_(
          (exchange.tuned ? exchange.tuned->algorithm : exchange.algorithm)->rounds(exchange.size)),
      groups_(job.workload.groups_of(exchange)),
      loads_(exchange.tuned ? rounds_.size() : 1) {
  for (std::vector<std::uint32_t>& group : groups_) {
    for (std::uint32_t& gpu : group) {
      gpu = job.gpu_of(gpu);
    }
  }
  if (job.workload.fold > 0) {
    folded_onto_ = {groups_[0][0], groups_[0][exchange.is_message() ? 1 : 0]};
  }
}

const Script::Load& Script::load(std::size_t round) {
  std::optional<Load>& kept = loads_[exchange_.tuned ? round : 0];
  if (kept && exchange_.tuned) {
    return *kept;
  }
  Load& load = kept.emplace();
  for (const std::vector<std::uint32_t>& group : groups_) {
    add(rounds_[round], group, load);
  }
  load.in_racks = cluster_.flow_racks->take(folded_onto_);
  if (load.fabric_bytes > 0) {
    load.between_racks = cluster_.flow_fabric->take();
    for (const std::vector<std::uint32_t>& group : groups_) {
      add_arrivals(rounds_[round], group);
    }
    load.through_mmus = cluster_.flow_racks->take(folded_onto_);
  }
  // A protocol that reaches half of a link's rate holds the link for twice as long.
  if (exchange_.tuned) {
    load.in_racks.bytes /= exchange_.tuned->protocol.share;
    load.between_racks.bytes /= exchange_.tuned->fabric_share;
  }
  return load;
}

void Script::add(const collective::Round& round, std::span<const std::uint32_t> gpus, Load& load) {
  flow::Racks& racks = *cluster_.flow_racks;
  if (round.to_each > 0) {
    load.rack_bytes += racks.add_all_pairs(gpus, round.to_each);
    if (cluster_.flow_fabric != nullptr) {
      load.fabric_bytes += cluster_.flow_fabric->add_all_pairs(gpus, round.to_each);
    }
  } else if (!round.on_rings.empty() && racks.is_whole_torus()) {
    racks.add_rings(round.on_rings, real(exchange_.size));
    load.rack_bytes = round.bytes;
  } else if (round.messages) {
    round.messages([&](Route route, double bytes) {
      route.source = gpus[route.source];
      route.destination = gpus[route.destination];
      if (bytes > 0 && cluster_.rack_of(route.source) == cluster_.rack_of(route.destination)) {
        load.rack_bytes += racks.add(route, bytes);
      } else if (bytes > 0) {
        load.fabric_bytes += cluster_.flow_fabric->add(route, bytes);
      }
    });
  }
}

void Script::add_arrivals(const collective::Round& round, std::span<const std::uint32_t> gpus) {
  if (!cluster_.translates_between_racks) {
    return;
  }
  if (round.to_each > 0) {
    std::map<std::uint32_t, std::size_t> members;
    for (const std::uint32_t gpu : gpus) {
      ++members[cluster_.rack_of(gpu)];
    }
    for (const std::uint32_t gpu : gpus) {
      const std::size_t peers = gpus.size() - members[cluster_.rack_of(gpu)];
      cluster_.flow_racks->add({gpu, gpu}, round.to_each * static_cast<double>(peers));
    }
    return;
  }
  round.messages([&](Route route, double bytes) {
    const std::uint32_t gpu = gpus[route.destination];
    if (cluster_.rack_of(gpus[route.source]) != cluster_.rack_of(gpu)) {
      cluster_.flow_racks->add({gpu, gpu}, bytes);
    }
  });
}

Rounds::Rounds(Cluster& cluster, JobTransport& transport, JobResult& result,
               const workload::Exchange& exchange, std::shared_ptr<Script> script,
               EventQueue::Action on_done)
    : cluster_(cluster),
      transport_(transport),
      result_(result),
      exchange_(exchange),
      script_(std::move(script)),
      on_done_(std::move(on_done)) {}

void Rounds::start() {
  if (const auto& tuned = exchange_.tuned) {
    cluster_.events().at(cluster_.events().now() + tuned->protocol.launch + tuned->copying,
                         [this] { play_next(); });
  } else {
    play_next();
  }
}

bool Rounds::launch_in_racks(const flow::Racks::Batch& batch, std::uint64_t repeats) {
  // Ranks that repeat an iteration use their buffers again: an output, and as much scratch.
  const auto use = exchange_.tuned              ? flow::Racks::Buffers::kAlwaysUsed
                   : result_.iterations.empty() ? flow::Racks::Buffers::kNew
                                                : flow::Racks::Buffers::kUsed;
  return cluster_.flow_racks->launch(batch, repeats, use, exchange_.size * 2,
                                     [this] { on_landed(); });
}

/// The flows have the latency of one hop. This has the rest, and what the ranks do themselves.
Picoseconds Rounds::after_landing(const collective::Round& round, const Script::Load& load,
                                  std::uint64_t repeats) const {
  const collective::Hops hops = round.hops_if(load.rack_bytes > 0, load.fabric_bytes > 0);
  const Picoseconds in_rack = load.in_racks.latency;
  const Picoseconds between = load.between_racks.latency;
  const Picoseconds wires = in_rack * hops.in_racks + between * hops.between_racks;
  const Picoseconds further =
      round.hops ? wires - std::min(wires, std::max(in_rack, between)) : Picoseconds(0);
  if (const auto& tuned = exchange_.tuned) {
    return (further + tuned->protocol.step * hops.in_racks +
            tuned->protocol.fabric_step * hops.between_racks) *
           repeats;
  }
  const double local = round.local * static_cast<double>(repeats);
  return further * repeats + Picoseconds(std::llround(local / flow::rate_of(cluster_.local_rate)));
}

void Rounds::play_next() {
  if (round_ < script_->rounds().size() && played_ == script_->rounds()[round_].repeats) {
    ++round_;
    played_ = 0;
  }
  if (round_ == script_->rounds().size()) {
    cluster_.events().at(cluster_.events().now(), std::move(on_done_));
    return;
  }
  const collective::Round& round = script_->rounds()[round_];
  // Each step needs circuits of its own. On any other fabric like steps are one long flow.
  const std::uint64_t repeats = cluster_.has_circuits ? 1 : round.repeats;
  played_ += repeats;

  const Script::Load& load = script_->load(round_);
  result_.in_racks += Bytes(std::llround(load.rack_bytes * static_cast<double>(repeats)));
  result_.between_racks += Bytes(std::llround(load.fabric_bytes * static_cast<double>(repeats)));
  delay_ = after_landing(round, load, repeats);
  under_way_ = load.fabric_bytes > 0 ? 2 : 1;
  if (load.fabric_bytes > 0) {
    auto pairs = cluster_.flow_fabric->launch(load.between_racks, repeats, [this, &load, repeats] {
      for (const Itinerary::Crossing& crossing : std::exchange(crossings_, {})) {
        transport_.end_crossing(crossing);
      }
      if (!launch_in_racks(load.through_mmus, repeats)) {
        on_landed();
      }
    });
    pairs.resize(std::max<std::size_t>(pairs.size(), 1));
    for (const auto& [racks, size] : pairs) {
      transport_.begin_crossing(crossings_.emplace_back(Itinerary::Crossing{racks}), size);
    }
  }
  if (!launch_in_racks(load.in_racks, repeats)) {
    on_landed();
  }
}

void Rounds::on_landed() {
  if (--under_way_ == 0) {
    cluster_.events().at(cluster_.events().now() + delay_, [this] { play_next(); });
  }
}

}  // namespace weft::cluster
