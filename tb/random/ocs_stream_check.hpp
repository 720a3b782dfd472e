// Checks the schedules that an OCS scheduler streams out against the matrices that it took, and a
// replay against what was streamed before. It knows nothing of how they are found.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/ocs/port.hpp"

namespace weft::tb {

/// The registers that a matrix takes with its first row.
struct OcsSetup {
  unsigned switches = 0;
  ocs::Units delta;
  bool play = false;
  unsigned table = 0;
};

/// What the registers say in one cycle.
struct OcsControls {
  OcsSetup setup;
  bool hold = false;
  // The commands that act.
  bool abort = false;
  bool replay = false;
};

/// A matrix or a replay whose closing beat was transferred.
struct OcsOutcome {
  OcsSetup setup;  ///< An abort clears its `play`.
  bool replay = false;
  std::uint32_t refusals = 0;  ///< As bits of `status`.
  ocs::UnitSchedule schedule;  ///< Its permutations have the matrix's ports.
  unsigned degree = 0;         ///< 0 for a replay.
  unsigned slots = 0;
  Cycles cycles;

  [[nodiscard]] bool is_played() const { return setup.play && slots != 0; }
  [[nodiscard]] unsigned splits() const { return replay ? 0 : slots - degree; }
};

class OcsStreamCheck {
 public:
  explicit OcsStreamCheck(const ocs::Config& config) : config_(config), tables_(config.schedules) {}

  /// Throws `CheckFailed`.
  std::optional<OcsOutcome> observe(Cycle now, const ocs::Inputs& in, const ocs::Outputs& out,
                                    const OcsControls& controls);

  [[nodiscard]] bool solving() const { return loaded_ || !rows_.empty(); }
  [[nodiscard]] bool asked() const { return asked_; }
  [[nodiscard]] bool loaded() const { return loaded_; }
  /// Whether the matrix that is being solved asked to be played.
  [[nodiscard]] bool wants_play() const { return outcome_.setup.play; }

 private:
  struct Table {
    ocs::UnitSchedule schedule;
    unsigned ports = 0;
  };

  void take_work(Cycle now, const ocs::Inputs& in, bool ready, const OcsControls& controls);
  [[nodiscard]] std::uint32_t setup_refusals() const;
  void judge_matrix();
  void judge_replay();
  /// Returns true for a closing beat.
  bool take_beat(const ocs::Inputs& in, const ocs::Outputs& out);
  void take_slot(const ocs::Beat& beat);
  void close(const ocs::Beat& beat);

  ocs::Config config_;
  std::vector<Table> tables_;
  std::vector<std::vector<std::uint32_t>> rows_;
  unsigned ports_ = 0;
  bool asked_ = false;
  bool yields_ = false;  ///< This cycle is kept for a replay.
  bool loaded_ = false;
  Cycle first_row_;
  ocs::Matrix<ocs::Units> demand_;
  OcsOutcome outcome_;
  unsigned last_switch_ = 0;
  std::optional<ocs::Beat> stalled_;
};

}  // namespace weft::tb
