#include "tests/ocs_controller/optical_switch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::controller_test {
namespace {

constexpr Cycles kLostLockToNoGrant{3};

}  // namespace

OpticalSwitch::OpticalSwitch(unsigned index, unsigned ports, std::uint64_t seed)
    : index_(index), rng_(seed), mirrors_(ports) {}

SwitchStatus OpticalSwitch::step(Cycle now, const Offer& offer) {
  if (now == locks_at_ && habits_.locks) {
    locked_ = true;
    for (Mirror& mirror : mirrors_) {
      mirror.locked_from = std::min(mirror.locked_from, now);
    }
  }
  const SwitchStatus status{.ready = offer.valid && rng_.percent(habits_.ready_percent),
                            .locked = locked_};
  if (status.ready) {
    configure(now, offer);
  }
  return status;
}

void OpticalSwitch::lose_lock(Cycle now) {
  locked_ = false;
  locks_at_ = kNever;
  for (Mirror& mirror : mirrors_) {
    mirror.locked_until = std::min(mirror.locked_until, now + kLostLockToNoGrant);
    mirror.strays = mirror.locked_until + habits_.flight;
  }
}

void OpticalSwitch::check_grants(Cycle now, const Permutation& destinations) const {
  for (unsigned input = 0; input < mirrors_.size(); ++input) {
    const Mirror& mirror = mirrors_[input];
    if (destinations[input] != kNoOutput &&
        (now <= mirror.locked_from || now >= mirror.locked_until)) {
      throw CheckFailed(
          fmt::format("cycle {}: switch {} grants input {} a circuit that has not locked",
                      now.value(), index_, input));
    }
  }
}

unsigned OpticalSwitch::pass(Cycle now, unsigned input) const {
  const Mirror& mirror = mirrors_[input];
  if (now < mirror.arrives || now >= mirror.strays) {
    throw CheckFailed(fmt::format("cycle {}: bytes of input {} meet a moving mirror in switch {}",
                                  now.value(), input, index_));
  }
  return mirror.output;
}

void OpticalSwitch::configure(Cycle now, const Offer& offer) {
  ++configurations_;
  locked_ = false;
  locks_at_ = now + Cycles(2);
  InputSet outputs;
  for (unsigned input = 0; input < mirrors_.size(); ++input) {
    Mirror& mirror = mirrors_[input];
    if (offer.change[input]) {
      const Cycles move(rng_.between(habits_.move_cycles.min, habits_.move_cycles.max));
      mirror = {.output = offer.permutation[input], .arrives = now + Cycles(1) + move};
    }
    locks_at_ = mirror.strays != kNever ? kNever : std::max(locks_at_, mirror.arrives);
    if (mirror.output != offer.permutation[input]) {
      throw CheckFailed(fmt::format("cycle {}: switch {} may not move input {} to its new output",
                                    now.value(), index_, input));
    }
    outputs.set(mirror.output);
  }
  if (outputs.count() != mirrors_.size()) {
    throw CheckFailed(
        fmt::format("cycle {}: switch {} has two inputs for one output", now.value(), index_));
  }
}

}  // namespace weft::controller_test
