#include "model/ocs/controller/golden/steering.hpp"

#include <algorithm>
#include <utility>

namespace weft::ocs::controller::golden {

Steering::Steering(const ocs::golden::Sequencer& sequencer, const Circuits& shown, Offer& offer)
    : sequencer_(sequencer), shown_(shown), offer_(offer) {
  offer_.valid = false;
  offer_.change.reset();
  std::ranges::fill(offer_.permutation, 0);
}

Steering::Outcome Steering::step(SwitchStatus status, Units ticks, const Settings& settings) {
  remember_dark_slot();
  const bool offering = offer_.valid;
  offer_.valid = offering && !status.ready;

  Outcome outcome;
  outcome.verdict.may_light = step_ == Step::kLight;
  outcome.loses_lock = sound_ && !status.locked && step_ != Step::kSettle && step_ != Step::kLock;
  const bool aborted = settings.scheduler.abort && sequencer_.dark();
  if (aborted) {
    enter(Step::kNone);
  } else if (sequencer_.dark()) {
    outcome.times_out = advance(status, ticks, offering, settings);
  }
  sound_ = sound_ && !aborted && !outcome.times_out && !outcome.loses_lock;
  outcome.verdict.sound = sound_;
  return outcome;
}

bool Steering::holds(Pair pair) const {
  const Permutation& circuits = dark_slots_[1].empty() ? shown_.destinations : dark_slots_[1];
  return pair.input < circuits.size() && std::cmp_equal(circuits[pair.input], pair.destination);
}

bool Steering::advance(SwitchStatus status, Units ticks, bool offering, const Settings& settings) {
  const Step step = step_;
  const bool expired = elapsed_ > limit_;
  elapsed_ += ticks;
  const bool relocked = status.locked && has_unlocked_;
  has_unlocked_ =
      (step == Step::kSettle || step == Step::kLock) && (has_unlocked_ || !status.locked);

  if (step == Step::kNone) {
    enter(Step::kWithdraw);  // This was the first of its two cycles.
  } else if (step == Step::kWithdraw) {
    enter(Step::kGuardBegins, settings.guard);
  } else if (step == Step::kGuardBegins) {
    note_withdrawn();
    step_ = Step::kGuard;
  } else if (step == Step::kGuard && expired) {
    enter(Step::kQueue, settings.timeout);
  } else if (step == Step::kQueue && !offering) {
    make_offer();
    enter(Step::kOffer, settings.timeout);
  } else if (step == Step::kOffer && status.ready) {
    enter(Step::kSettle, sequencer_.delta());
  } else if (step == Step::kSettle && expired) {
    enter(Step::kLock, settings.timeout);
  } else if (step == Step::kLock && relocked) {
    sound_ = true;
    enter(Step::kLight);
  } else if (step == Step::kLight) {
    enter(ticks != Units() ? Step::kNone : Step::kLight);
  } else if (expired) {
    enter(Step::kLight);
    return true;
  }
  return false;
}

void Steering::enter(Step step, Units limit) {
  step_ = step;
  limit_ = limit;
  elapsed_ = Units();
}

void Steering::note_withdrawn() {
  for (unsigned input = 0; input < shown_.destinations.size(); ++input) {
    withdrawn_[input] = shown_.destinations[input] == kNoOutput;
  }
}

void Steering::make_offer() {
  const Permutation& wanted = sequencer_.slot().permutation;
  offer_.valid = true;
  offer_.change = withdrawn_;
  for (unsigned input = 0; input < offer_.permutation.size(); ++input) {
    offer_.permutation[input] =
        input < wanted.size() ? wanted[input] : static_cast<std::int16_t>(input);
  }
}

void Steering::remember_dark_slot() {
  std::swap(dark_slots_[0], dark_slots_[1]);
  if (sequencer_.dark()) {
    dark_slots_[0] = sequencer_.slot().permutation;
  } else {
    dark_slots_[0].clear();
  }
}

}  // namespace weft::ocs::controller::golden
