#include "model/cluster/itinerary.hpp"

#include <algorithm>
#include <utility>

namespace weft::cluster {

void Itinerary::begin_iteration(Picoseconds now, bool is_last) {
  is_last_ = is_last && !never_ends_;
  solver_waits.emplace_back();
  if (!is_learnt_) {
    since_ = now;
  }
}

void Itinerary::end_iteration(Picoseconds now) {
  if (!std::exchange(is_learnt_, true) && !bursts_.empty()) {
    tail_ = now - since_;
    bursts_.front().quiet += tail_;
  }
  is_over_ = is_last_;
  first_open_ = 0;
  begun_.clear();
  for (auto& [racks, pair] : pairs_) {
    pair.done = pair.sent = 0;
  }
}

void Itinerary::resume(Picoseconds time) {
  never_ends_ = true;
  is_last_ = is_over_ = false;
  since_ = time;
  solver_waits.clear();
}

void Itinerary::send(Picoseconds now, Crossing& crossing, std::uint64_t packets) {
  const RackPair racks = crossing.racks;
  if (is_learnt_) {
    follow(racks, packets);
  } else {
    const std::size_t burst = crossing.burst = burst_for(now, crossing);
    if (burst == bursts_.size()) {
      bursts_.push_back({.quiet = under_way_.empty() ? now - since_ : Picoseconds(),
                         .after = now - std::exchange(began_, now)});
    }
    if (std::vector<std::size_t>& own = pairs_[racks].bursts;
        !bursts_[burst].packets.contains(racks)) {
      own.insert(std::ranges::upper_bound(own, burst), burst);
    }
    bursts_[burst].packets[racks] += packets;
    all_[racks] += packets;
    ++open_[burst];
  }
  since_ = under_way_.empty() ? now : since_;
  ++under_way_[racks];
}

void Itinerary::land(Picoseconds now, const Crossing& crossing) {
  if (--under_way_[crossing.racks] == 0) {
    under_way_.erase(crossing.racks);
  }
  since_ = under_way_.empty() ? now : since_;
  if (is_learnt_) {
    return;
  }
  if (--open_[crossing.burst] == 0) {
    open_.erase(crossing.burst);
  }
  if (crossing.gpus) {
    std::optional<std::size_t>& received = gpus_[crossing.gpus->destination].received;
    received = std::max(received.value_or(0), crossing.burst);
  }
}

/// Ranks do not take their steps together. Each is at the next once it has heard from its last.
std::size_t Itinerary::burst_for(Picoseconds now, const Crossing& crossing) {
  if (!crossing.gpus) {
    return bursts_.size() - (!open_.empty() && now == began_ ? 1 : 0);
  }
  Gpu& gpu = gpus_[crossing.gpus->source];
  const std::size_t oldest = open_.empty() ? bursts_.size() : open_.begin()->first;
  const bool has_heard = std::exchange(gpu.received, {}) >= gpu.sent;
  return gpu.sent = std::max(oldest, gpu.sent + (has_heard ? 1 : 0));
}

void Itinerary::follow(RackPair racks, std::uint64_t packets) {
  Pair& pair = pairs_[racks];
  pair.sent += packets;
  for (; pair.sent > 0 && pair.done < pair.bursts.size(); ++pair.done) {
    const RackTraffic& burst = bursts_[pair.bursts[pair.done]].packets;
    std::size_t& left = begun_.try_emplace(pair.bursts[pair.done], burst.size()).first->second;
    if (pair.sent < burst.at(racks)) {
      break;
    }
    pair.sent -= burst.at(racks);
    --left;
  }
  for (; !begun_.empty() && begun_.begin()->first == first_open_ && begun_.begin()->second == 0;
       ++first_open_) {
    begun_.erase(begun_.begin());
  }
}

void Itinerary::add_unsent(RackTraffic& traffic) const {
  for (const auto& [burst, left] : begun_) {
    if (left == 0) {
      continue;
    }
    for (const auto& [racks, packets] : bursts_[burst].packets) {
      const Pair& pair = pairs_.at(racks);
      if (pair.done < pair.bursts.size() && pair.bursts[pair.done] <= burst) {
        traffic[racks] += packets - (pair.bursts[pair.done] == burst ? pair.sent : 0);
      }
    }
  }
}

}  // namespace weft::cluster
