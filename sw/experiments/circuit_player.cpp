#include "sw/experiments/circuit_player.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"
#include "model/core/journal.hpp"

namespace weft::experiments {
namespace {

/// With `hold` a schedule starts only after so many cycles in which it could have.
constexpr Cycles kReadyBeforeStart{4};

/// Calls `visit` with each circuit of `own` between two racks that `other` lacks.
template <typename Visit>
void for_each_lacking(const ocs::Permutation& own, const ocs::Permutation& other, Visit visit) {
  for (std::uint32_t input = 0; input < std::min(own.size(), other.size()); ++input) {
    if (own[input] != other[input] && own[input] != ocs::kNoOutput &&
        std::cmp_not_equal(own[input], input)) {
      visit(cluster::RackPair(input, own[input]));
    }
  }
}

}  // namespace

CircuitPlayer::CircuitPlayer(OcsHost& host, cluster::Cluster& cluster, const CircuitClock& clock,
                             unsigned racks, unsigned switches)
    : host_(host),
      cluster_(cluster),
      clock_(clock),
      racks_(racks),
      schedule_(switches),
      switches_(switches, {.lit = ocs::Permutation(racks, ocs::kNoOutput)}) {}

void CircuitPlayer::start(ocs::UnitSchedule schedule) {
  schedule_ = std::move(schedule);
  schedule_.resize(switches_.size());
  Cycles wait = kReadyBeforeStart + OcsHost::kTicksShown;
  std::vector<Switch> next = switches_;
  for (unsigned index = 0; index < next.size(); ++index) {
    next[index].slot = 0;
    enter_slot(index, next[index]);
    for_each_lacking(switches_[index].lit, next[index].lit,
                     [&](cluster::RackPair) { wait = std::max(wait, clock_.tick); });
  }
  ++totals_.counters.plays;
  move_to(std::move(next), ocs::Units(1), host_.now() + wait);  // It is no part of an interval.
}

void CircuitPlayer::enter_slot(unsigned index, Switch& own) const {
  if (own.slot == schedule_[index].size()) {
    own.left = {};
    return;
  }
  const ocs::UnitSlot& slot = schedule_[index][own.slot];
  own.is_dark = own.lit != slot.permutation && clock_.delta > ocs::Units();
  own.left = own.is_dark ? clock_.delta : slot.duration;
  for (unsigned input = 0; input < racks_; ++input) {
    const bool is_lit = !own.is_dark || own.lit[input] == slot.permutation[input];
    own.lit[input] = is_lit ? slot.permutation[input] : ocs::kNoOutput;
  }
}

CircuitPlayer::Switch CircuitPlayer::after(unsigned index, ocs::Units ticks) const {
  Switch own = switches_[index];
  if (own.left > ticks || own.left == ocs::Units()) {
    own.left -= std::min(own.left, ticks);
  } else if (std::exchange(own.is_dark, false)) {
    own.lit = schedule_[index][own.slot].permutation;
    own.left = schedule_[index][own.slot].duration;
  } else {
    ++own.slot;
    enter_slot(index, own);
  }
  return own;
}

void CircuitPlayer::give(ocs::Units ticks, Cycle shown) {
  std::vector<Switch> next(switches_.size());
  for (unsigned index = 0; index < next.size(); ++index) {
    next[index] = after(index, ticks);
  }
  move_to(std::move(next), ticks, shown);
}

void CircuitPlayer::end_at_once() {
  give(std::ranges::max_element(switches_, {}, &Switch::left)->left,
       host_.now() + OcsHost::kTicksShown);
}

void CircuitPlayer::abort() {
  host_.driver().abort();
  std::vector<Switch> next = switches_;
  for (Switch& own : next) {
    own.is_dark = false;
    own.left = {};
  }
  move_to(std::move(next), {}, host_.now() + OcsHost::kTicksShown);
}

void CircuitPlayer::move_to(std::vector<Switch> next, ocs::Units ticks, Cycle shown) {
  for (unsigned index = 0; index < next.size(); ++index) {
    for_each_lacking(switches_[index].lit, next[index].lit, [&](cluster::RackPair racks) {
      cluster_.darken(racks, clock_.period * shown.value());
    });
  }
  host_.wait_until(shown - OcsHost::kTicksShown);
  host_.give_ticks(ticks);
  host_.wait_until(shown_ = shown);
  count();
  for (unsigned index = 0; index < next.size(); ++index) {
    Switch& own = switches_[index];
    check(index, next[index]);
    for_each_lacking(host_.block().outputs().switches[index].destinations, own.lit,
                     [&](cluster::RackPair racks) { cluster_.light(racks); });
    const bool changes = next[index].lit != own.lit;
    totals_.counters.reconfigurations += changes && !next[index].is_dark ? 1 : 0;
    if (changes || next[index].is_dark != own.is_dark) {
      note(index, own);
      next[index].since = cluster_.kernel.now();
    }
    own = std::move(next[index]);
  }
}

void CircuitPlayer::check(unsigned index, const Switch& own) const {
  const ocs::Circuits& shown = host_.block().outputs().switches[index];
  ocs::Permutation promised = own.lit;
  promised.resize(shown.destinations.size(), ocs::kNoOutput);
  if (shown.remaining != own.left || shown.destinations != promised) {
    throw CheckFailed(fmt::format(
        "in cycle {} the OCS scheduler's switch {} shows {} ticks left and the outputs {}; its "
        "schedule says {} and {}",
        host_.now().value(), index, shown.remaining.value(),
        fmt::join(std::span(shown.destinations).first(racks_), " "), own.left.value(),
        fmt::join(own.lit, " ")));
  }
}

void CircuitPlayer::note(unsigned index, const Switch& own) const {
  Journal* journal = cluster_.kernel.journal();
  const bool is_lit = std::ranges::count(own.lit, ocs::kNoOutput) == 0;
  if (journal != nullptr && (own.is_dark || is_lit) && cluster_.kernel.now() >= counted_) {
    journal->add({"switch", index}, is_lit ? "lit" : "dark", own.since, cluster_.kernel.now());
  }
}

void CircuitPlayer::count() {
  const Picoseconds now = cluster_.kernel.now();
  if (now <= counted_) {
    return;
  }
  const Picoseconds time = now - std::exchange(counted_, now);
  totals_.playing += playing() ? time : Picoseconds();
  for (const Switch& own : switches_) {
    const auto unlit = static_cast<double>(std::ranges::count(own.lit, ocs::kNoOutput));
    totals_.lit += share_of(time, 1 - unlit / racks_);
    totals_.dark += own.is_dark ? time : Picoseconds();
  }
}

CircuitTotals CircuitPlayer::finish() {
  count();
  for (unsigned index = 0; index < switches_.size(); ++index) {
    check(index, switches_[index]);
    note(index, switches_[index]);
  }
  return totals_;
}

ocs::Units CircuitPlayer::least_left() const {
  ocs::Units least;
  for (const Switch& own : switches_) {
    least =
        least == ocs::Units() || (own.left > ocs::Units() && own.left < least) ? own.left : least;
  }
  return least;
}

bool CircuitPlayer::in_first_dark() const {
  return std::ranges::any_of(switches_,
                             [](const Switch& own) { return own.is_dark && own.slot == 0; });
}

Cycle CircuitPlayer::end() const {
  ocs::Units longest;
  for (unsigned index = 0; index < switches_.size(); ++index) {
    const Switch& own = switches_[index];
    ocs::Units left = own.left;
    for (std::size_t slot = own.slot; left > ocs::Units() && slot < schedule_[index].size();
         ++slot) {
      left += slot > own.slot ? clock_.delta : ocs::Units();
      left += slot > own.slot || own.is_dark ? schedule_[index][slot].duration : ocs::Units();
    }
    longest = std::max(longest, left);
  }
  return shown_ + clock_.tick * longest.value();
}

Lights CircuitPlayer::lights() const {
  Lights lights(switches_.size());
  std::ranges::transform(switches_, lights.begin(), &Switch::lit);
  return lights;
}

Lights CircuitPlayer::last_lights() const {
  Lights lights(switches_.size());
  for (unsigned index = 0; index < lights.size(); ++index) {
    const Switch& own = switches_[index];
    lights[index] = own.left > ocs::Units() ? schedule_[index].back().permutation : own.lit;
  }
  return lights;
}

cluster::RackTraffic CircuitPlayer::unplanned(const cluster::RackTraffic& traffic) const {
  const ocs::Units passed(std::min((host_.now() - shown_) / clock_.tick, least_left().value()));
  ocs::Matrix<ocs::Units> planned(racks_);
  for (unsigned index = 0; index < switches_.size(); ++index) {
    const Switch& own = switches_[index];
    for (std::size_t slot = own.slot; own.left > ocs::Units() && slot < schedule_[index].size();
         ++slot) {
      const auto& [duration, permutation] = schedule_[index][slot];
      for (unsigned input = 0; input < racks_; ++input) {
        planned.at(input, permutation[input]) +=
            slot == own.slot && !own.is_dark ? own.left - passed : duration;
      }
    }
  }
  cluster::RackTraffic rest;
  for (const auto& [racks, packets] : traffic) {
    const std::uint64_t served =
        planned.at(racks.first, racks.second).value() * clock_.packets_in_tick;
    if (packets > served) {
      rest.emplace_hint(rest.end(), racks, packets - served);
    }
  }
  return rest;
}

ocs::Units CircuitPlayer::shortfall(const cluster::RackTraffic& waiting) const {
  const cluster::RackTraffic rest = unplanned(waiting);
  const Lights last = last_lights();
  std::uint64_t most = 0;
  for (unsigned index = 0; index < switches_.size(); ++index) {
    for_each_lacking(switches_[index].lit, after(index, least_left()).lit, [&](auto racks) {
      const bool comes_back = std::ranges::any_of(last, [&](const ocs::Permutation& lit) {
        return std::cmp_equal(lit[racks.first], racks.second);
      });
      most = std::max(most, comes_back || !rest.contains(racks) ? 0 : rest.at(racks));
    });
  }
  return clock_.ticks_for(most);
}

}  // namespace weft::experiments
