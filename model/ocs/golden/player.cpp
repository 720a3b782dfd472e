#include "model/ocs/golden/player.hpp"

#include <algorithm>
#include <utility>

namespace weft::ocs::golden {
namespace {

constexpr Cycles kChangeToOutputs{3};
constexpr Cycles kReadyBeforeHeldStart{4};

}  // namespace

Player::Player(std::vector<Circuits>& outputs) : sequencers_(outputs.begin(), outputs.end()) {}

std::uint64_t Player::step(Cycle now, Units ticks, const Controls& controls) {
  std::uint64_t relit = 0;
  for (unsigned index = 0; now < settled_ && index < sequencers_.size(); ++index) {
    relit |= std::uint64_t{sequencers_[index].show()} << index;
  }

  const bool hold = controls.hold;
  const bool ready = waiting() && !playing_;
  if (!ready || !hold) {
    prepared_ = now + Cycles(1) + kReadyBeforeHeldStart;
  }
  if (controls.abort) {
    waiting_.reset();
    std::ranges::for_each(sequencers_, &Sequencer::stop);
  } else if (ticks != Units() && playing_) {
    for (Sequencer& sequencer : sequencers_) {
      sequencer.advance(ticks, hold);
    }
  } else if (ticks != Units() && ready && (!hold || now >= prepared_)) {
    start(hold);
  } else if (hold == held_ && !darkens_) {
    return relit;
  }

  held_ = hold;
  playing_ = darkens_ = false;
  for (Sequencer& sequencer : sequencers_) {
    sequencer.light(hold);
    playing_ = playing_ || !sequencer.idle();
  }
  settled_ = now + kChangeToOutputs;
  return relit;
}

std::uint32_t Player::reconfigurations() const {
  std::uint32_t count = 0;
  for (const Sequencer& sequencer : sequencers_) {
    count += sequencer.reconfigurations();
  }
  return count;
}

void Player::start(bool hold) {
  started_ = std::exchange(waiting_, std::nullopt).value_or(Play{});
  ++plays_;
  for (unsigned index = 0; index < started_.schedule.size(); ++index) {
    sequencers_[(index + started_.first_switch) % sequencers_.size()].start(
        started_.schedule[index], started_.delta, hold);
  }
}

}  // namespace weft::ocs::golden
