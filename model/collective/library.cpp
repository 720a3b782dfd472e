#include "model/collective/library.hpp"

#include <algorithm>
#include <numeric>

#include "model/core/amounts.hpp"

namespace weft::collective {
namespace {

Picoseconds from_microseconds(double time) { return Picoseconds(std::llround(time * 1e6)); }

double copying_time(const Library& library, double bytes) {
  return bytes * 8e12 / real(library.copy_rate);
}

Demand::OfRound busiest_gpu(const Round& round, std::uint32_t ranks, std::uint32_t each) {
  if (round.to_each > 0 || !round.messages) {
    return {round.to_each * (each - 1), round.to_each * (ranks - each)};
  }
  std::vector<Demand::OfRound> ends(2 * std::size_t{ranks});  // What each sends, and receives.
  Demand::OfRound most;
  round.messages([&](Route route, double bytes) {
    const auto kind = route.source / each == route.destination / each
                          ? &Demand::OfRound::in_rack
                          : &Demand::OfRound::between_racks;
    most.*kind = std::max({most.*kind, ends[route.source].*kind += bytes,
                           ends[ranks + route.destination].*kind += bytes});
  });
  return most;
}

}  // namespace

Protocol::Protocol(const Names& names, std::array<double, 3> microseconds, double link_share,
                   double payload_share)
    : name(names[0]),
      payload(payload_share),
      launch(declare(&launch, names[1], from_microseconds(microseconds[0]), kSoftwareTimeRange,
                     "What a call in this protocol costs before its first byte.")),
      step(declare(&step, names[2], from_microseconds(microseconds[1]), kSoftwareTimeRange,
                   "What it adds to each step in a rack.")),
      fabric_step(declare(&fabric_step, names[3], from_microseconds(microseconds[2]),
                          kSoftwareTimeRange, "What it adds to each step between racks.")),
      share(declare(&share, names[4], link_share, kEfficiencyRange,
                    "The share of a rack's rate that it reaches.")) {}

std::vector<const Protocol*> Library::protocols(Manner manner) const {
  if (manner == Manner::kDirect) {
    return {&direct_ll, &direct, &direct_bulk};
  }
  return manner == Manner::kInSwitch ? std::vector{&in_switch} : std::vector{&ll, &ll128, &simple};
}

Demand::Demand(const Algorithm& algorithm, Bytes size, std::uint32_t gpus_per_rack)
    : manner(algorithm.manner()), own_part(algorithm.own_part(size)) {
  for (const Round& round : algorithm.rounds(size)) {
    const auto [in_rack, between_racks] = busiest_gpu(round, algorithm.ranks(), gpus_per_rack);
    const auto repeats = static_cast<double>(round.repeats);
    rounds.push_back({in_rack * repeats, between_racks * repeats});
    const Hops hops = round.hops_if(in_rack > 0, between_racks > 0);
    rack_hops += hops.in_racks * repeats;
    fabric_hops += hops.between_racks * repeats;
  }
}

double Demand::time(const Library& library, const Protocol& protocol, const Wires& wires) const {
  double sum =
      real(protocol.launch) + copying_time(library, own_part) +
      rack_hops * real(protocol.step + wires.rack_latency) +
      fabric_hops * real(protocol.fabric_step +
                         (manner == Manner::kDirect ? wires.fabric_latency : wires.rail_latency));
  for (const auto& [in_rack, between_racks] : rounds) {
    sum += std::max(in_rack / (wires.rack_rate * protocol.share),
                    between_racks / (wires.fabric_rate * library.fabric_share * protocol.payload));
  }
  return sum;
}

std::vector<std::string_view> candidates(const Library& library, Collective collective,
                                         const torus::Shape& shape) {
  if (collective == Collective::kAllToAll) {
    return {"all-pairs"};
  }
  const bool reduces = collective == Collective::kAllReduce;
  const bool has_racks = shape.nodes() > shape.length(0);
  std::vector<std::string_view> names{"ring"};
  if (reduces && has_racks) {
    names.emplace_back("tree");
  }
  if (reduces && library.switch_reduces && shape.length(0) > 2) {
    names.emplace_back("switch");
  }
  if (library.tries_all) {
    names.insert(names.end(), {"hierarchical", "all-pairs"});
  }
  if (library.tries_all && reduces && has_racks) {
    names.insert(names.end(), {"rails-trivance-latency", "rails-trivance-bandwidth"});
  }
  return names;
}

const Tuned& Tuner::choose(Collective collective, Bytes size, const torus::Shape& shape) {
  const std::tuple key(collective, size, shape.length(0), shape.nodes());
  if (const auto known = choices_.find(key); known != choices_.end()) {
    return known->second;
  }
  std::optional<Tuned> best;
  for (const std::string_view name : candidates(library_, collective, shape)) {
    AlgorithmPointer& algorithm = algorithms_[{name, collective, shape.length(0), shape.nodes()}];
    algorithm = algorithm ? algorithm : make_algorithm(name, collective, shape);
    if (const Tuned& tuned = choose(algorithm, size, shape.length(0));
        !best || tuned.estimate < best->estimate) {
      best.emplace(tuned).name = name;
    }
  }
  return choices_.emplace(key, *best).first->second;
}

const Tuned& Tuner::choose(const AlgorithmPointer& algorithm, Bytes size,
                           std::uint32_t gpus_per_rack) {
  const std::tuple key(algorithm, size, gpus_per_rack);
  if (const auto known = protocols_.find(key); known != protocols_.end()) {
    return known->second;
  }
  const Demand demand(*algorithm, size, gpus_per_rack);
  const auto time = [&](const Protocol* each) { return demand.time(library_, *each, wires_); };
  const Protocol* best = std::ranges::min(library_.protocols(demand.manner), {}, time);
  const Tuned tuned{.algorithm = algorithm,
                    .protocol = *best,
                    .fabric_share = library_.fabric_share * best->payload,
                    .copying = Picoseconds(std::llround(copying_time(library_, demand.own_part))),
                    .estimate = Picoseconds(std::llround(time(best)))};
  return protocols_.emplace(key, tuned).first->second;
}

torus::Shape shape_in_racks(std::span<const std::uint32_t> gpus, std::uint32_t gpus_per_rack) {
  std::size_t each = gpus.size();
  for (std::size_t place = 1; place < gpus.size(); ++place) {
    if (gpus[place] / gpus_per_rack != gpus[place - 1] / gpus_per_rack) {
      each = std::gcd(each, place);
    }
  }
  return torus::Shape({each, gpus.size() / each}, static_cast<std::uint32_t>(gpus.size()));
}

double bus_factor(Collective collective, std::uint32_t ranks) {
  return (collective == Collective::kAllReduce ? 2.0 : 1.0) * (ranks - 1) / ranks;
}

}  // namespace weft::collective
