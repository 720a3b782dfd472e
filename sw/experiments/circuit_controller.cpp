#include "sw/experiments/circuit_controller.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/circuits/checker.hpp"
#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"
#include "model/core/journal.hpp"

namespace weft::experiments {
namespace {

using ocs::Units;

/// After this many quiet cycles the block is idle, on every engine.
constexpr Cycles kSettling{16};

}  // namespace

CircuitClock::CircuitClock(Picoseconds clock_period, Picoseconds packet_time, Picoseconds dark_time)
    : period(clock_period),
      tick(std::max(divide_up(packet_time.value(), period.value()), OcsHost::kTicksShown.value())),
      packets_in_tick(time_of(Units(1)) / packet_time),
      delta(divide_up(dark_time.value(), time_of(Units(1)).value())) {}

CircuitController::CircuitController(ocs::Port& block, cluster::Cluster& cluster,
                                     std::uint32_t racks, const CircuitClock& clock,
                                     unsigned switches)
    : cluster_(cluster),
      kernel_(cluster.kernel),
      racks_(racks),
      clock_(clock),
      switches_(switches),
      host_(block, kernel_, clock.period) {
  host_.driver().set_up({.switches = switches, .delta = clock.delta, .play = true});
  host_.step(kSettling);
}

void CircuitController::advance() {
  wait_until(kernel_.now());
  if (!cluster_.fabric->needs_circuits()) {
    const Picoseconds next = kernel_.next_time();
    wait_until(next == kEndOfTime ? kernel_.now() : next);
    return;
  }
  const ocs::UnitProblem problem = demand();
  const Picoseconds asked = kernel_.now();
  const OcsHost::Answer answer = host_.solve(problem.demand, switches_);
  if (Journal* journal = kernel_.journal()) {
    journal->add({"scheduler"}, "solving", asked, kernel_.now());
  }
  ocs::check_schedule(problem, answer.schedule);
  ++schedules_;
  totals_.solving_cycles += answer.cycles;
  play(answer.schedule);
}

CircuitTotals CircuitController::finish() {
  totals_.solving = clock_.period * totals_.solving_cycles.value();
  const driver::OcsCounters& counted = totals_.counters = host_.driver().counters();
  host_.step(kSettling);
  if (counted.schedules != schedules_ || counted.plays != schedules_ ||
      counted.reconfigurations != lit_spells_) {
    throw CheckFailed(fmt::format(
        "the OCS scheduler counted {} schedules, {} plays and {} reconfigurations; its ports "
        "showed "
        "{} schedules and {} reconfigurations",
        counted.schedules, counted.plays, counted.reconfigurations, schedules_, lit_spells_));
  }
  return totals_;
}

/// Stops at the first clock edge that has not been given and is no earlier, before giving it.
void CircuitController::wait_until(Picoseconds time) {
  host_.wait_until(Cycle(divide_up(time.value(), clock_.period.value())));
}

/// An entry that is too wide for the block is cut down, and the rest waits for the next matrix.
ocs::UnitProblem CircuitController::demand() const {
  const std::vector<std::uint64_t> packets = cluster_.fabric->circuit_demand();
  const std::uint64_t widest = (std::uint64_t{1} << host_.driver().config().demand_bits) - 1;
  ocs::UnitProblem problem{ocs::Matrix<Units>(racks_), switches_, clock_.delta};
  std::ranges::transform(packets, problem.demand.entries().begin(), [&](std::uint64_t count) {
    return Units(std::min(divide_up(count, clock_.packets_in_tick), widest));
  });
  return problem;
}

/// The ticks until the next spell ends are given at once, just in time for the outputs to show it.
void CircuitController::play(const ocs::UnitSchedule& schedule) {
  std::vector<Switch> switches(switches_);
  for (unsigned index = 0; index < switches_; ++index) {
    for (const ocs::UnitSlot& slot : schedule[index]) {
      if (clock_.delta > Units()) {
        switches[index].spells.push_back({clock_.delta});
      }
      switches[index].spells.push_back({slot.duration, &slot});
    }
  }
  host_.give_ticks(Units(1));  // It starts the schedule, and is no part of a spell.
  while (true) {
    host_.wait_until(host_.now());
    Units least;
    for (unsigned index = 0; index < switches_; ++index) {
      follow(index, switches[index]);
      const Units left = switches[index].left;
      least = least == Units() || (left > Units() && left < least) ? left : least;
    }
    if (least == Units()) {
      return;
    }
    host_.wait_until(host_.now() + clock_.tick * least.value() - OcsHost::kTicksShown);
    host_.give_ticks(least);
    totals_.playing += clock_.time_of(least);
    for (Switch& own : switches) {
      own.left -= std::min(own.left, least);
    }
  }
}

/// Holds the switch's outputs against its schedule, and lights what they grant as a spell begins.
void CircuitController::follow(unsigned index, Switch& own) {
  const ocs::Circuits& shown = host_.block().outputs().switches[index];
  const bool begins = own.left == Units() && own.next < own.spells.size();
  if (begins) {
    own.left = own.spells[own.next++].ticks;
  }
  const ocs::UnitSlot* slot = own.left > Units() ? own.spells[own.next - 1].slot : nullptr;
  ocs::Permutation promised = slot != nullptr ? slot->permutation : ocs::Permutation();
  promised.resize(shown.destinations.size(), ocs::kNoOutput);
  if (shown.remaining != own.left || shown.destinations != promised) {
    throw CheckFailed(fmt::format(
        "in cycle {} the OCS scheduler's switch {} shows {} ticks left and the outputs {}; its "
        "schedule says {} and {}",
        host_.now().value(), index, shown.remaining.value(),
        fmt::join(std::span(shown.destinations).first(racks_), " "), own.left.value(),
        fmt::join(std::span(promised).first(racks_), " ")));
  }
  if (!begins) {
    return;
  }
  const Picoseconds time = clock_.time_of(shown.remaining);
  (slot != nullptr ? totals_.lit : totals_.dark) += time;
  if (Journal* journal = kernel_.journal()) {
    journal->add({"switch", index}, slot != nullptr ? "lit" : "dark", kernel_.now(),
                 kernel_.now() + time);
  }
  lit_spells_ += slot != nullptr ? 1 : 0;
  for (unsigned input = 0; input < shown.destinations.size(); ++input) {
    const auto output = static_cast<unsigned>(shown.destinations[input]);
    if (shown.destinations[input] != ocs::kNoOutput && output != input) {
      cluster_.light(input, output, kernel_.now() + time);
    }
  }
}

}  // namespace weft::experiments
