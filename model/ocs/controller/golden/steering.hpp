// Takes one switch through the steps of its dark intervals, and knows whether it is sound.
#pragma once

#include <array>
#include <cstdint>

#include "model/ocs/controller/golden/settings.hpp"
#include "model/ocs/controller/port.hpp"
#include "model/ocs/golden/sequencer.hpp"

namespace weft::ocs::controller::golden {

class Steering {
 public:
  struct Outcome {
    ocs::golden::Steer verdict;
    bool times_out = false;
    bool loses_lock = false;
  };

  Steering(const ocs::golden::Sequencer& sequencer, const Circuits& shown, Offer& offer);

  /// Must see the sequencer and its outputs as the cycle starts.
  Outcome step(SwitchStatus status, Units ticks, const Settings& settings);

  /// Before this cycle's step: whether the switch had that circuit two cycles ago, lit or on its
  /// way.
  [[nodiscard]] bool holds(Pair pair) const;

 private:
  enum class Step : std::uint8_t {
    kNone,
    kWithdraw,
    kGuardBegins,
    kGuard,
    kQueue,
    kOffer,
    kSettle,
    kLock,
    kLight
  };

  /// Returns true if the switch times out.
  bool advance(SwitchStatus status, Units ticks, bool offering, const Settings& settings);
  void enter(Step step, Units limit = Units());
  void note_withdrawn();
  void make_offer();
  void remember_dark_slot();

  const ocs::golden::Sequencer& sequencer_;
  const Circuits& shown_;
  Offer& offer_;
  Step step_ = Step::kNone;
  Units limit_;
  Units elapsed_;  ///< In the step's earlier cycles.
  InputSet withdrawn_;
  bool has_unlocked_ = false;
  bool sound_ = false;
  /// The slot's circuits one and two cycles ago. Empty unless that was in a dark interval.
  std::array<Permutation, 2> dark_slots_;
};

}  // namespace weft::ocs::controller::golden
