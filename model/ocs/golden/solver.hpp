// Takes a matrix or a replay to its closing beat. A schedule is computed at the last row, together
// with the cycle in which the hardware would have it.
#pragma once

#include <cstdint>
#include <vector>

#include "model/circuits/spectra.hpp"
#include "model/ocs/golden/controls.hpp"
#include "model/ocs/golden/loader.hpp"
#include "model/ocs/golden/player.hpp"
#include "model/ocs/port.hpp"

namespace weft::ocs::golden {

/// What a closing beat leaves in the registers.
struct Report {
  std::uint32_t refusals = 0;  ///< As bits of `status`.
  bool replay = false;
  Units makespan;
  Cycles cycles;
  SpectraWork work;
};

class Solver {
 public:
  Solver(const Config& config, Outputs& outputs, Player& player);

  /// Returns true if the closing beat is transferred. It must see the player as the cycle starts.
  bool step(Cycle now, const Inputs& in, const Controls& controls);

  [[nodiscard]] bool solving() const { return stage_ != Stage::kEmpty; }
  [[nodiscard]] bool asked() const { return asked_; }
  /// Complete after the closing beat, and until the next last row or replay.
  [[nodiscard]] const Report& report() const { return report_; }
  /// Hands over the schedule that was just closed, if it is to be played. Call it after the
  /// player's step.
  void pass_on();
  [[nodiscard]] Cycle next_event(Cycle now) const;

 private:
  enum class Stage : std::uint8_t { kEmpty, kLoading, kComputing, kFetching, kOffering };

  [[nodiscard]] bool to_be_played() const;
  [[nodiscard]] bool must_stay() const { return player_.waiting() && to_be_played(); }
  void begin(Cycle now, const Setup& setup);
  void take_row(Cycle now, const Inputs& in, const Setup& setup);
  void replay(Cycle now, const Setup& setup);
  void end_load(Cycle now, const Report& report);
  void solve();
  void fetch(Cycle now);
  void offer();

  Config config_;
  Outputs& out_;
  Player& player_;
  Loader loader_;
  std::vector<UnitSchedule> tables_;
  Stage stage_ = Stage::kEmpty;
  bool asked_ = false;
  Setup setup_;  ///< An abort clears its `play`.
  Cycle first_row_;
  /// While computing, the output stage's first cycle. While fetching, the cycle before the offer.
  Cycle due_;
  UnitSchedule schedule_;
  unsigned next_switch_ = 0;
  unsigned next_slot_ = 0;
  Report report_;
};

}  // namespace weft::ocs::golden
