#include "model/ocs/golden/sequencer.hpp"

#include <algorithm>
#include <utility>

namespace weft::ocs::golden {

Sequencer::Sequencer(Circuits& outputs) : outputs_(outputs) {
  outputs_.remaining = Units();
  std::ranges::fill(outputs_.destinations, kNoOutput);
  now_.lit = outputs_.destinations;
}

bool Sequencer::steer(Steer verdict) {
  const bool darkens = steer_ && steer_->sound && !verdict.sound;
  lit_is_stale_ = lit_is_stale_ || darkens;
  steer_ = verdict;
  return darkens;
}

bool Sequencer::show() {
  const bool relit = std::exchange(delayed_.relit, std::exchange(now_.relit, false));
  if (relit) {
    outputs_.destinations = delayed_.lit;
  }
  if (delayed_.relit) {
    delayed_.lit = now_.lit;
  }
  outputs_.remaining = std::exchange(delayed_.remaining, now_.remaining);
  reconfigurations_ +=
      std::exchange(delayed_.reconfigures, std::exchange(now_.reconfigures, false)) ? 1 : 0;
  return relit;
}

void Sequencer::start(std::span<const UnitSlot> slots, Units delta, bool hold) {
  slots_ = slots;
  delta_ = delta;
  begin_slot(hold);
}

void Sequencer::advance(Units ticks, bool hold) {
  if (now_.remaining > ticks) {
    now_.remaining -= ticks;
  } else if (in_lit_interval_) {
    slots_ = slots_.subspan(1);
    begin_slot(hold);
  } else if (!idle() && (!steer_ || steer_->may_light)) {
    begin_lit_interval(true);
  }
}

void Sequencer::stop() { start({}, delta_, false); }

void Sequencer::light(bool hold) {
  const bool released = std::exchange(held_, hold) && !hold;
  if (!std::exchange(lit_is_stale_, false) && !released) {
    return;
  }
  const std::span<const std::int16_t> wanted =
      idle() ? std::span<const std::int16_t>() : slots_.front().permutation;
  for (unsigned input = 0; input < now_.lit.size(); ++input) {
    const std::int16_t output = input < wanted.size() ? wanted[input] : kNoOutput;
    const bool stays = hold && (idle() || now_.lit[input] == output);
    const std::int16_t asked = in_lit_interval_ ? output : stays ? now_.lit[input] : kNoOutput;
    const std::int16_t next = !steer_ || steer_->sound ? asked : kNoOutput;
    now_.relit = std::exchange(now_.lit[input], next) != next || now_.relit;
  }
}

void Sequencer::begin_slot(bool hold) {
  lit_is_stale_ = true;
  in_lit_interval_ = false;
  if (idle()) {
    now_.remaining = Units();
    return;
  }
  const Permutation& wanted = slots_.front().permutation;
  const bool unchanged = hold && std::equal(wanted.begin(), wanted.end(), now_.lit.begin());
  if (unchanged || (!steer_ && delta_ == Units())) {
    begin_lit_interval(!unchanged);
  } else {
    now_.remaining = steer_ ? Units() : delta_;
  }
}

void Sequencer::begin_lit_interval(bool reconfigures) {
  lit_is_stale_ = in_lit_interval_ = true;
  now_.remaining = slots_.front().duration;
  now_.reconfigures = reconfigures;
}

}  // namespace weft::ocs::golden
