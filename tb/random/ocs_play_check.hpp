// Checks that an OCS scheduler's sequencers play the schedules that were streamed, that just the
// right circuits are held, and that its crossbar follows them.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "model/ocs/port.hpp"
#include "tb/random/ocs_stream_check.hpp"

namespace weft::tb {

class OcsPlayCheck {
 public:
  /// What the outputs have shown.
  struct Tally {
    std::uint64_t plays = 0;
    std::uint64_t reconfigurations = 0;
    std::uint64_t unchanged_slots = 0;
    std::uint64_t shrunk_slots = 0;  ///< Unchanged, and with fewer circuits than were lit.
    std::uint64_t partial_holds = 0;
    std::uint64_t releases = 0;  ///< Circuits go dark because `hold` fell.
    std::uint64_t aborted_plays = 0;
    std::uint64_t aborted_starts = 0;
  };

  explicit OcsPlayCheck(const ocs::Config& config);

  void expect(const ocs::UnitSchedule& schedule, ocs::Units delta);

  /// Checks one cycle's outputs. Throws `CheckFailed`.
  void observe(const ocs::Outputs& out);
  /// Then takes its inputs.
  void take(const ocs::Inputs& in, const OcsControls& controls, const ocs::Outputs& out);

  // As the outputs show them.
  [[nodiscard]] bool waiting() const { return !waiting_.empty(); }
  [[nodiscard]] bool playing() const;
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// Whether the outputs, which lag, have caught up with the sequencers.
  [[nodiscard]] bool steady() const;

 private:
  /// What moves the sequencers in one cycle.
  struct Cause {
    ocs::Units ticks;
    bool hold = false;
    bool abort = false;
  };
  struct Spell {
    ocs::Units ticks;           ///< What is left of it.
    ocs::Permutation circuits;  ///< Its slot's.
    bool dark = false;
    bool begins_slot = false;
  };
  /// For each switch, the spells that it has not finished.
  using Program = std::vector<std::deque<Spell>>;

  void start_if_shown(const ocs::Outputs& out, bool ready);
  void abort(bool ready);
  void pass(unsigned index);
  void enter_spell(unsigned index);
  void check_time(unsigned index, ocs::Units shown) const;
  void check_circuits(unsigned index, const ocs::Permutation& shown);
  [[nodiscard]] const Cause& cause() const { return causes_.front(); }
  [[nodiscard]] bool prepared() const;

  bool has_crossbar_;
  ocs::Permutation dark_;
  std::deque<Program> waiting_;
  Program playing_;
  std::vector<ocs::Permutation> lit_;  ///< In the cycle before.
  unsigned cycles_too_early_ = 0;      ///< For the outputs to show the newest schedule.
  unsigned cycles_prepared_ = 0;       ///< In a row, ready and with `hold`.
  std::array<Cause, 3> causes_{};      ///< Of the last cycles. The outputs show the first's effect.
  bool held_before_ = false;           ///< In the cycle before those.
  std::array<ocs::Links, 2> links_;    ///< Due on `link_o` in this cycle and the next.
  Tally tally_;
};

}  // namespace weft::tb
