#include "tb/random/ocs_play_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::tb {
namespace {

using ocs::kNoOutput;
using ocs::Units;

/// From a cycle's ticks to the outputs that show their effect.
constexpr unsigned kLag = 3;
constexpr unsigned kCyclesToPrepare = 4;

bool has_an_output_twice(ocs::Permutation destinations) {
  std::erase(destinations, kNoOutput);
  std::ranges::sort(destinations);
  return std::ranges::adjacent_find(destinations) != destinations.end();
}

/// The circuits that both have.
ocs::Permutation common(ocs::Permutation some, const ocs::Permutation& others) {
  std::ranges::transform(some, others, some.begin(), [](std::int16_t one, std::int16_t other) {
    return one == other ? one : kNoOutput;
  });
  return some;
}

[[noreturn]] void fail_switch(unsigned index, std::string_view what) {
  throw CheckFailed(fmt::format("switch {} {}", index, what));
}

}  // namespace

OcsPlayCheck::OcsPlayCheck(const ocs::Config& config)
    : has_crossbar_(config.crossbar != 0),
      dark_(config.ports, kNoOutput),
      playing_(config.switches),
      lit_(config.switches, dark_) {
  links_.fill(ocs::Links(config.switches, std::vector<std::uint32_t>(config.ports)));
}

void OcsPlayCheck::expect(const ocs::UnitSchedule& schedule, Units delta) {
  cycles_too_early_ = kLag;
  Program& program = waiting_.emplace_back(playing_.size());
  for (unsigned index = 0; index < schedule.size(); ++index) {
    for (const ocs::UnitSlot& slot : schedule[index]) {
      ocs::Permutation circuits = slot.permutation;
      circuits.resize(dark_.size(), kNoOutput);
      if (delta != Units()) {
        program[index].push_back({delta, circuits, true, true});
      }
      program[index].push_back({slot.duration, circuits, false, delta == Units()});
    }
  }
}

bool OcsPlayCheck::playing() const {
  return std::ranges::any_of(playing_, [](const auto& spells) { return !spells.empty(); });
}

bool OcsPlayCheck::steady() const {
  const auto moves = [](const Cause& late) { return late.ticks != Units() || late.abort; };
  return std::ranges::none_of(causes_, moves) || !(playing() || waiting());
}

void OcsPlayCheck::observe(const ocs::Outputs& out) {
  const bool ready = waiting() && cycles_too_early_ == 0 && !playing();
  if (cause().abort) {
    abort(ready);
  } else if (playing()) {
    for (unsigned index = 0; index < playing_.size(); ++index) {
      pass(index);
    }
  } else if (waiting()) {
    start_if_shown(out, ready);
  }
  cycles_prepared_ = ready && cause().hold ? cycles_prepared_ + 1 : 0;
  cycles_too_early_ -= cycles_too_early_ > 0 ? 1 : 0;
  for (unsigned index = 0; index < playing_.size(); ++index) {
    check_time(index, out.switches[index].remaining);
    check_circuits(index, out.switches[index].destinations);
    if (out.links[index] != links_.front()[index]) {
      fail_switch(index, "carries the wrong data");
    }
  }
}

void OcsPlayCheck::take(const ocs::Inputs& in, const OcsControls& controls,
                        const ocs::Outputs& out) {
  held_before_ = cause().hold;
  causes_ = {causes_[1], causes_[2], {in.ticks, controls.hold, controls.abort}};
  std::swap(links_.front(), links_.back());
  for (unsigned index = 0; has_crossbar_ && index < in.links.size(); ++index) {
    std::vector<std::uint32_t>& due = links_.back()[index];
    const ocs::Permutation& destinations = out.switches[index].destinations;
    std::ranges::fill(due, 0);
    for (unsigned input = 0; input < due.size(); ++input) {
      if (destinations[input] != kNoOutput) {
        due[destinations[input]] = in.links[index][input];
      }
    }
  }
}

bool OcsPlayCheck::prepared() const {
  return !cause().hold || cycles_prepared_ >= kCyclesToPrepare;
}

void OcsPlayCheck::start_if_shown(const ocs::Outputs& out, bool ready) {
  const bool due = ready && prepared() && cause().ticks != Units();
  if (std::ranges::max(out.switches, {}, &ocs::Circuits::remaining).remaining != Units()) {
    if (!due) {
      throw CheckFailed(!ready        ? "a schedule starts before it is waiting"
                        : !prepared() ? "a schedule starts before `hold` allows it"
                                      : "a schedule starts between ticks");
    }
    playing_ = std::move(waiting_.front());
    waiting_.pop_front();
    ++tally_.plays;
    for (unsigned index = 0; index < playing_.size(); ++index) {
      enter_spell(index);
    }
  } else if (due) {
    throw CheckFailed("a schedule does not start on a tick, though every switch is idle");
  }
}

// Whatever was closed since the abort acted was being solved then, so it is not among these.
void OcsPlayCheck::abort(bool ready) {
  tally_.aborted_plays += playing() ? 1 : 0;
  tally_.aborted_starts += ready && prepared() && cause().ticks != Units() ? 1 : 0;
  waiting_.clear();
  playing_.assign(playing_.size(), {});
}

void OcsPlayCheck::pass(unsigned index) {
  std::deque<Spell>& spells = playing_[index];
  if (spells.empty()) {
    return;
  }
  spells.front().ticks -= std::min(spells.front().ticks, cause().ticks);
  if (spells.front().ticks == Units()) {
    spells.pop_front();
    enter_spell(index);
  }
}

void OcsPlayCheck::enter_spell(unsigned index) {
  std::deque<Spell>& spells = playing_[index];
  if (spells.empty()) {
    return;
  }
  const Spell& spell = spells.front();
  const ocs::Permutation held = cause().hold ? common(spell.circuits, lit_[index]) : dark_;
  if (spell.begins_slot && held == spell.circuits) {
    ++tally_.unchanged_slots;
    tally_.shrunk_slots += held != lit_[index] ? 1 : 0;
    if (spell.dark) {
      spells.pop_front();
    }
  } else if (spell.dark) {
    tally_.partial_holds += held != dark_ ? 1 : 0;
  } else {
    ++tally_.reconfigurations;
  }
}

void OcsPlayCheck::check_time(unsigned index, Units shown) const {
  const std::deque<Spell>& spells = playing_[index];
  const Units ticks = spells.empty() ? Units() : spells.front().ticks;
  if (shown != ticks) {
    fail_switch(index, fmt::format("{}: it has {} ticks left, not {}",
                                   cause().abort    ? "plays on after an abort"
                                   : spells.empty() ? "plays what it was not given"
                                   : shown < ticks  ? "cuts a spell short"
                                                    : "draws a spell out",
                                   shown.value(), ticks.value()));
  }
}

void OcsPlayCheck::check_circuits(unsigned index, const ocs::Permutation& shown) {
  const std::deque<Spell>& spells = playing_[index];
  ocs::Permutation& lit = lit_[index];
  const bool in_lit_spell = !spells.empty() && !spells.front().dark;
  if (in_lit_spell) {
    lit = spells.front().circuits;
  } else if (!cause().hold) {
    tally_.releases += held_before_ && lit != dark_ ? 1 : 0;
    lit = dark_;
  } else if (!spells.empty()) {
    lit = common(std::move(lit), spells.front().circuits);
  }
  if (shown != lit) {
    fail_switch(index, has_an_output_twice(shown)  ? "gives an output two inputs"
                       : in_lit_spell              ? "plays a permutation that was not streamed"
                       : common(lit, shown) != lit ? "drops a circuit that it should hold"
                                                   : "grants while it is dark");
  }
}

}  // namespace weft::tb
