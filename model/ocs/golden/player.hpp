// The sequencers' schedules: one that plays, and one that waits.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/ocs/golden/controls.hpp"
#include "model/ocs/golden/sequencer.hpp"
#include "model/ocs/port.hpp"

namespace weft::ocs::golden {

class Player {
 public:
  explicit Player(std::vector<Circuits>& outputs);

  /// After this cycle's step. It is waiting from the next cycle, and no other may be.
  void enqueue(UnitSchedule schedule, Units delta, unsigned first_switch) {
    waiting_ = {std::move(schedule), delta, first_switch};
  }

  /// For a real switch: in every cycle, before `step`.
  void steer(unsigned index, Steer verdict) { darkens_ |= sequencers_[index].steer(verdict); }
  [[nodiscard]] const Sequencer& sequencer(unsigned index) const { return sequencers_[index]; }

  /// Returns the switches that have other grants in the next cycle, a bit each. Beside those of
  /// `next_event`, it needs the cycles with ticks or an abort, and both around a change of `hold`.
  std::uint64_t step(Cycle now, Units ticks, const Controls& controls);
  [[nodiscard]] Cycle next_event(Cycle now) const {
    return now + Cycles(1) < settled_ ? now + Cycles(1) : kNever;
  }

  [[nodiscard]] bool waiting() const { return waiting_.has_value(); }
  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] std::uint32_t plays() const { return plays_; }
  [[nodiscard]] std::uint32_t reconfigurations() const;

 private:
  struct Play {
    UnitSchedule schedule;
    Units delta;
    unsigned first_switch = 0;
  };

  void start(bool hold);

  std::vector<Sequencer> sequencers_;
  Play started_;
  std::optional<Play> waiting_;
  bool playing_ = false;
  bool held_ = false;
  bool darkens_ = false;  ///< A switch stops being sound in this cycle.
  Cycle prepared_;        ///< From when a schedule may start with `hold`.
  Cycle settled_;         ///< From when the outputs show the last change.
  std::uint32_t plays_ = 0;
};

}  // namespace weft::ocs::golden
