#include "sw/experiments/circuit_planner.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "model/cluster/job.hpp"

namespace weft::experiments {
namespace {

using cluster::Itinerary;
using cluster::RackPair;
using cluster::RackTraffic;

/// Of each job: the bursts that it plans for, and those through which it looks for them.
constexpr std::size_t kMostComing = 32;
constexpr std::size_t kMostSeen = 1024;
/// The block halves a slot for each idle switch, so a weight is a multiple of their number.
constexpr unsigned kWeightOfASwitch = 16;
/// Circuits serve a need about as well as others if they take at most this much longer.
constexpr double kAboutAsWell = 1.125;
/// A job that overlaps its calls may hide what a change gains, and feels the dark in all of them.
constexpr std::uint64_t kCautionWithOverlap = 4;
/// The pairs of a base are each needed this many times as often as any other.
constexpr std::size_t kOftenerInBase = 2;

/// What each rack sends, and then what each receives.
class Lines {
 public:
  struct Line {
    unsigned pairs = 0;
    std::uint64_t packets = 0;
  };

  Lines() = default;
  explicit Lines(const RackTraffic& traffic) {
    for (const auto& [racks, packets] : traffic) {
      add(racks, packets);
    }
  }

  void add(RackPair racks, std::uint64_t packets) {
    for (Line* line : of(racks)) {
      most.pairs = std::max(most.pairs, ++line->pairs);
      most.packets = std::max(most.packets, line->packets += packets);
    }
  }
  std::array<Line*, 2> of(RackPair racks) {
    if (const std::size_t last = std::max(racks.first, racks.second); last >= lines_.size()) {
      lines_.resize(2 * last + 1);
    }
    return {&lines_[racks.first].first, &lines_[racks.second].second};
  }

  Line most;

 private:
  std::vector<std::pair<Line, Line>> lines_;
};

void add_to(RackTraffic& sum, const RackTraffic& more) {
  RackTraffic::sequence_type merged;
  merged.reserve(sum.size() + more.size());
  auto own = sum.begin();
  for (const auto& [racks, packets] : more) {
    for (; own != sum.end() && own->first < racks; ++own) {
      merged.push_back(*own);
    }
    const bool is_in_both = own != sum.end() && own->first == racks;
    merged.emplace_back(racks, packets + (is_in_both ? (own++)->second : 0));
  }
  merged.insert(merged.end(), own, sum.end());
  sum.adopt_sequence(boost::container::ordered_unique_range, std::move(merged));
}

template <typename Test>
RackTraffic those_of(const RackTraffic& traffic, Test test) {
  RackTraffic chosen;
  for (const auto& entry : traffic) {
    if (test(entry.first)) {
      chosen.insert(chosen.end(), entry);
    }
  }
  return chosen;
}

bool has_pairs_of(const RackTraffic& traffic, const RackTraffic& other) {
  return std::ranges::all_of(other,
                             [&](const auto& entry) { return traffic.contains(entry.first); });
}

}  // namespace

unsigned degree_of(const RackTraffic& traffic) { return Lines(traffic).most.pairs; }

CircuitCounts::CircuitCounts(const Lights& lights)
    : counts_(static_cast<unsigned>(lights.front().size())) {
  for (const ocs::Permutation& lit : lights) {
    for (unsigned input = 0; input < lit.size(); ++input) {
      if (lit[input] != ocs::kNoOutput) {
        ++counts_.at(input, lit[input]);
      }
    }
  }
}

/// Each pair has one, and its share of those that are left at the fuller of its two ends.
CircuitCounts::CircuitCounts(const RackTraffic& weights, unsigned racks, unsigned switches)
    : counts_(racks) {
  Lines lines(weights);
  for (const auto& [pair, weight] : weights) {
    std::uint64_t count = switches;
    for (const Lines::Line* line : lines.of(pair)) {
      count = std::min(count, 1 + (switches - line->pairs) * weight / line->packets);
    }
    counts_.at(pair.first, pair.second) = static_cast<std::uint8_t>(count);
  }
}

bool CircuitCounts::joins_all(const RackTraffic& traffic) const {
  return std::ranges::all_of(traffic, [&](const auto& entry) { return at(entry.first) > 0; });
}

std::uint64_t CircuitCounts::slowest(const RackTraffic& traffic) const {
  std::uint64_t most = 0;
  for (const auto& [racks, packets] : traffic) {
    most = at(racks) > 0 ? std::max(most, divide_up(packets, at(racks))) : most;
  }
  return most;
}

CircuitPlanner::CircuitPlanner(const cluster::Cluster& cluster, const CircuitClock& clock,
                               unsigned racks, unsigned switches, ocs::Units widest, IsKept is_kept)
    : cluster_(cluster),
      clock_(clock),
      racks_(racks),
      all_switches_(switches),
      widest_(widest),
      heaviest_weight_(std::min<std::uint64_t>(std::bit_ceil(kWeightOfASwitch * switches),
                                               std::bit_floor(widest.value()))),
      is_kept_(std::move(is_kept)),
      switches_(switches) {}

std::optional<CircuitOrder> CircuitPlanner::plan(Outlook outlook) {
  look_again_ = kEndOfTime;
  choose_base();
  if (std::optional<CircuitOrder> order = restore_base(outlook.lights)) {
    return order;
  }
  const CircuitCounts lit(outlook.lights);
  unsigned senders = 0;
  for (const auto& [job, own] : cluster_.itineraries) {
    senders += own.under_way().empty() ? 0 : own.senders();
  }
  senders = senders > 0 ? senders : switches_;
  RackTraffic before = without_base(std::move(outlook.waiting));
  const Need unsent{without_base(std::move(outlook.unsent)), senders};
  Need begun{before, senders};
  add_to(begun.packets, unsent.packets);
  Picoseconds end = outlook.time + clock_.packet * lit.slowest(begun.packets);
  look_ahead(outlook.time, end);

  if (!before.empty() && (!lit.joins_all(before) || lit.joins_all(unsent.packets))) {
    if (auto order = improve(prospect_of(begun, 0, end), lit, {}, outlook.is_overdue)) {
      return order;
    }
  }
  if (!lit.joins_all(unsent.packets)) {
    coming_.insert(coming_.begin(), {&unsent, outlook.time, end});
  }
  const Picoseconds lead = (clock_.dark() + clock_.solving(racks_, most_pairs_)) * 2;
  for (std::size_t next = 0; next < coming_.size();) {
    const Coming& burst = coming_[next];
    if (!before.empty() && burst.from > outlook.time + lead) {
      look_again_ = burst.from - share_of(lead, 0.75);
      break;
    }
    Prospect prospect = prospect_of(*burst.need, next + 1, burst.to);
    prospect.gap = beyond(burst.from, end);
    if (std::optional<CircuitOrder> order = improve(prospect, lit, before, false)) {
      order->is_early = true;
      return order;
    }
    add_to(before, prospect.phase);
    next = prospect.next;
    end = std::max(end, coming_[next - 1].to);
  }
  return std::nullopt;
}

/// If the jobs need more pairs than fit the switches, those that they need far more often than
/// the rest may stay on the upper switches. That slows all pairs, and saves most changes.
void CircuitPlanner::choose_base() {
  std::size_t changed = 0;
  bool all_are_learnt = true;
  for (const auto& [job, own] : cluster_.itineraries) {
    changed += (own.is_learnt() ? 1 : 0) + (own.is_over() ? 1 : 0);
    all_are_learnt = all_are_learnt && own.is_learnt();
  }
  if (std::exchange(jobs_changed_, changed) == changed) {
    return;
  }
  base_.clear();
  summaries_.clear();
  switches_ = all_switches_;
  const RackTraffic all = whole_iterations();
  most_pairs_ = degree_of(all);
  if (!all_are_learnt || most_pairs_ <= switches_ || heaviest_weight_.value() < switches_) {
    return;
  }
  RackTraffic uses;
  unsigned senders = 0;
  for (const auto& [job, own] : cluster_.itineraries) {
    for (const auto& [racks, packets] : own.is_over() ? RackTraffic() : own.all()) {
      uses[racks] += own.bursts_with(racks);
    }
    senders += own.senders();
  }
  std::set<std::uint64_t> counts;
  for (const auto& [racks, count] : uses) {
    counts.insert(count);
  }
  RackTraffic often;
  for (auto rarer = counts.begin(); often.empty() && std::next(rarer) != counts.end(); ++rarer) {
    often = those_of(all, [&](RackPair racks) { return uses.at(racks) > *rarer; });
    if (*std::next(rarer) < *rarer * kOftenerInBase || degree_of(often) >= switches_) {
      often.clear();
    }
  }
  if (often.empty()) {
    return;
  }
  const unsigned each = (switches_ - 1) / degree_of(often);
  const unsigned left = switches_ - each * degree_of(often);
  const Lines rare(those_of(all, [&](RackPair racks) { return !often.contains(racks); }));
  const std::uint64_t heaviest = std::ranges::max(often | std::views::values);
  const unsigned lanes = std::min(senders, switches_);
  const Picoseconds loss =
      beyond(clock_.packet * (heaviest / each + rare.most.packets / std::min(lanes, left)),
             clock_.packet * (Lines(all).most.packets / lanes));
  std::uint64_t changes = 0;
  for (const auto& [job, own] : cluster_.itineraries) {
    changes += std::ranges::count_if(own.bursts(), [&](const Itinerary::Burst& burst) {
      return !own.is_over() && !has_pairs_of(often, burst.packets);
    });
  }
  if (loss < clock_.dark() * changes) {
    base_ = std::move(often);
    std::ranges::fill(base_ | std::views::values, heaviest_weight_.value());
    base_circuits_ = each;
    switches_ = left;
  }
}

/// With equal weights the block deals the permutations to the switches in turn.
std::optional<CircuitOrder> CircuitPlanner::restore_base(const Lights& lights) const {
  if (base_.empty()) {
    return std::nullopt;
  }
  const CircuitCounts upper(Lights(lights.begin() + switches_, lights.end()));
  if (std::ranges::all_of(base_ | std::views::keys,
                          [&](RackPair racks) { return upper.at(racks) >= base_circuits_; })) {
    return std::nullopt;
  }
  return CircuitOrder{.matrix = base_, .switches = all_switches_, .stands = true};
}

RackTraffic CircuitPlanner::without_base(RackTraffic traffic) const {
  return base_.empty() ? std::move(traffic)
                       : those_of(traffic, [&](RackPair racks) { return !base_.contains(racks); });
}

RackTraffic CircuitPlanner::whole_iterations() const {
  RackTraffic all;
  for (const auto& [job, own] : cluster_.itineraries) {
    if (!own.is_over()) {
      add_to(all, own.all());
    }
  }
  return without_base(std::move(all));
}

const CircuitPlanner::Summary& CircuitPlanner::summary_of(const Itinerary::Burst& burst,
                                                          unsigned senders) {
  const auto [known, is_new] = summaries_.try_emplace(&burst);
  if (is_new) {
    const std::uint64_t heaviest = Lines(burst.packets).most.packets;
    known->second = {{without_base(burst.packets), senders},
                     clock_.packet * divide_up(heaviest, std::min(senders, all_switches_))};
  }
  return known->second;
}

/// A job that has something under way is taken to be busy until `end`.
void CircuitPlanner::look_ahead(Picoseconds now, Picoseconds end) {
  coming_.clear();
  for (const auto& [job, own] : cluster_.itineraries) {
    const std::size_t most = coming_.size() + kMostComing;
    const unsigned senders = own.senders();
    std::size_t seen = 0;
    Coming last{.from = now, .to = own.under_way().empty() ? own.since() : end};
    own.look_ahead([&](const Itinerary::Burst& burst) {
      const auto& [need, least] = summary_of(burst, senders);
      const Picoseconds from =
          std::max(now, burst.quiet > Picoseconds() ? last.to + burst.quiet
                                                    : std::min(last.to, last.from + burst.after));
      last = {&need, from, std::max(last.to, from + least)};
      if (!need.packets.empty()) {
        coming_.push_back({&need, from, from + least});
      }
      return coming_.size() < most && ++seen < kMostSeen;
    });
  }
  std::ranges::stable_sort(coming_, {}, &Coming::from);
}

CircuitPlanner::Prospect CircuitPlanner::prospect_of(const Need& need, std::size_t next,
                                                     Picoseconds end) const {
  Prospect prospect{.need = need, .phase = need.packets};
  for (; next < coming_.size() && has_pairs_of(need.packets, coming_[next].need->packets); ++next) {
    add_to(prospect.phase, coming_[next].need->packets);
    end = std::max(end, coming_[next].to);
  }
  prospect.next = next;
  if (next < coming_.size()) {
    prospect.dark_after = beyond(clock_.dark(), beyond(coming_[next].from, end));
  }
  for (const auto& [job, own] : cluster_.itineraries) {  // What it has needed, it may need again.
    if (!own.is_learnt() && !has_pairs_of(need.packets, own.all())) {
      prospect.dark_after = clock_.dark();
    }
  }
  prospect.dark_after = prospect.dark_after * caution();
  return prospect;
}

std::uint64_t CircuitPlanner::caution() const {
  const auto is_in_step = [](const cluster::Job* job) { return job->workload.in_step(); };
  return std::ranges::all_of(cluster_.itineraries | std::views::keys, is_in_step)
             ? 1
             : kCautionWithOverlap;
}

Picoseconds CircuitPlanner::time_on(const CircuitCounts& circuits, const RackTraffic& traffic,
                                    unsigned senders) const {
  return clock_.packet *
         std::max(circuits.slowest(traffic), divide_up(Lines(traffic).most.packets, senders));
}

CircuitPlanner::Estimate CircuitPlanner::best_for(const RackTraffic& traffic,
                                                  unsigned senders) const {
  const auto [pairs, packets] = Lines(traffic).most;
  const Picoseconds spread = clock_.packet * divide_up(packets, std::min(senders, switches_));
  if (pairs > switches_) {
    return {spread + clock_.dark() * (divide_up(pairs, switches_) - 1)};
  }
  // To share the switches evenly, a schedule changes them once, and the next changes them back.
  const Picoseconds played = share_of(spread, kAboutAsWell) + clock_.dark() * 2;
  const Picoseconds standing = time_on({traffic, racks_, switches_}, traffic, senders);
  return {std::min(standing, played), standing <= played};
}

/// An order for a need that the lit circuits serve badly or not at all.
std::optional<CircuitOrder> CircuitPlanner::improve(const Prospect& prospect,
                                                    const CircuitCounts& lit,
                                                    const RackTraffic& before,
                                                    bool is_overdue) const {
  const auto& [packets, senders] = prospect.need;
  if (lit.joins_all(packets)) {
    const Picoseconds change =
        beyond(clock_.dark() + clock_.solving(racks_, 1), prospect.gap) * caution() +
        prospect.dark_after;
    const Picoseconds to_beat =
        share_of(beyond(time_on(lit, prospect.phase, senders), change), 1 / kAboutAsWell);
    if (to_beat == Picoseconds() || best_for(prospect.phase, senders).time >= to_beat) {
      return std::nullopt;
    }
    CircuitOrder order = order_for(prospect, before);
    order.to_beat = to_beat;
    return order;
  }

  CircuitOrder whole = order_for(prospect, before);
  const RackTraffic served = those_of(packets, [&](RackPair racks) { return lit.at(racks) > 0; });
  if (served.empty() || is_overdue) {
    return whole;
  }
  // The lit pairs may go first, which often saves a δ, and saves them a wait if they are brief.
  Prospect later = prospect;
  later.need.packets = later.phase =
      those_of(packets, [&](RackPair racks) { return lit.at(racks) == 0; });
  later.dark_after = clock_.dark();
  RackTraffic first = before;
  add_to(first, served);
  CircuitOrder rest = order_for(later, first);
  const auto solving = [&](const CircuitOrder& order) {
    return is_kept_(order) ? Picoseconds() : clock_.solving(racks_, degree_of(order.matrix));
  };
  const Picoseconds in_turn =
      std::max(time_on(lit, served, senders), beyond(solving(rest), prospect.gap)) + clock_.dark() +
      best_for(later.phase, senders).time;
  const Picoseconds at_once =
      beyond(solving(whole) + clock_.dark(), prospect.gap) + best_for(packets, senders).time;
  return in_turn <= at_once + share_of(clock_.dark(), 0.25) ? rest : whole;
}

CircuitOrder CircuitPlanner::order_for(const Prospect& prospect, const RackTraffic& before) const {
  const auto& [packets, senders] = prospect.need;
  CircuitOrder order{.switches = switches_,
                     .stands = best_for(packets, senders).stands,
                     .need = packets,
                     .before = before};
  if (!order.stands) {
    order.matrix = packets;
    for (std::uint64_t& entry : order.matrix | std::views::values) {
      entry = std::min(clock_.ticks_for(entry), widest_).value();
    }
    return order;
  }
  order.need = prospect.phase;
  const RackTraffic wide = weights_of(widen(prospect, before));
  order.matrix = weights_of(prospect.phase);
  if (time_on({wide, racks_, switches_}, order.need, senders) <=
      time_on({order.matrix, racks_, switches_}, order.need, senders) + prospect.dark_after) {
    order.matrix = wide;
    order.expected = time_on({wide, racks_, switches_}, order.need, senders);
    return order;
  }
  order.expected = time_on({order.matrix, racks_, switches_}, order.need, senders);
  // The racks that have no part in it keep what they will need.
  Lines lines(packets);
  for (const RackPair& racks : wide | std::views::keys) {
    if (std::ranges::all_of(lines.of(racks), [](const auto* line) { return line->pairs == 0; })) {
      order.matrix.emplace(racks, 1);
    }
  }
  return order;
}

/// The need's pairs, and as many of those that come next as fit the switches, each with its
/// packets in an iteration. Of a job that is not learnt, the pairs that it has needed last.
RackTraffic CircuitPlanner::widen(const Prospect& prospect, const RackTraffic& before) const {
  RackTraffic all = whole_iterations();
  all.merge(RackTraffic(prospect.need.packets));
  if (degree_of(all) <= switches_) {
    return all;
  }
  ocs::Matrix<std::uint8_t> chosen(racks_);
  Lines lines;
  const auto take = [&](const RackTraffic& traffic) {
    for (const RackPair& racks : traffic | std::views::keys) {
      const auto has_room = [&](const auto* line) { return line->pairs < switches_; };
      if (std::uint8_t& is_chosen = chosen.at(racks.first, racks.second);
          is_chosen == 0 && std::ranges::all_of(lines.of(racks), has_room)) {
        is_chosen = 1;
        lines.add(racks, 0);
      }
    }
  };
  take(prospect.need.packets);
  take(before);
  for (std::size_t next = prospect.next; next < coming_.size(); ++next) {
    take(coming_[next].need->packets);
  }
  for (const auto& [job, own] : cluster_.itineraries) {
    const std::size_t count = own.is_learnt() ? 0 : std::min(own.bursts().size(), kMostComing);
    for (const Itinerary::Burst& burst :
         std::span(own.bursts()).last(count) | std::views::reverse) {
      take(burst.packets);
    }
  }
  return those_of(all, [&](RackPair racks) { return chosen.at(racks.first, racks.second) != 0; });
}

RackTraffic CircuitPlanner::weights_of(RackTraffic traffic) const {
  const std::uint64_t most = std::ranges::max(traffic | std::views::values);
  for (std::uint64_t& entry : traffic | std::views::values) {
    entry = divide_up(entry * heaviest_weight_.value(), most);
  }
  return traffic;
}

}  // namespace weft::experiments
