// The oracle for an OCS scheduler. It watches the ports, and knows nothing of the matcher.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/ocs/port.hpp"
#include "tb/random/ocs_play_check.hpp"
#include "tb/random/ocs_register_check.hpp"
#include "tb/random/ocs_stream_check.hpp"

namespace weft::tb {

/// What a run has reached.
enum OcsEvent : std::uint8_t {
  kSchedules,
  kSplits,
  kFullTables,
  kOverflows,
  kBadShapes,
  kBadSwitches,
  kLostClears,  ///< A closing beat sets a bit of `status` that a write clears in the same cycle.
  kPlays,
  kWaits,  ///< A schedule is closed while another plays.
  kStays,  ///< A matrix that is to be played is loaded while a schedule waits.
  kLoadResets,
  kSolveResets,
  kPlayResets,
  kBadTables,
  kReplays,
  kEmptyReplays,
  kYields,  ///< A matrix is offered, and must wait for a replay that goes first.
  kUnchangedSlots,
  kShrunkSlots,   ///< An unchanged slot has fewer circuits than were lit.
  kPartialHolds,  ///< Some circuits stay lit into a dark interval.
  kReleases,      ///< Circuits go dark because `hold` falls.
  kAbortedPlays,
  // An abort acts in the very cycle of each of these.
  kAbortedStarts,
  kAbortedRows,  ///< A first row.
  kAbortedSlots,
  kAbortedCloses,
  kAbortedAsks,  ///< A replay would have begun.
};

inline constexpr auto kOcsEventNames = std::to_array<std::string_view>(
    {"schedules",      "splits",        "full_tables",     "overflows",    "bad_shapes",
     "bad_switches",   "lost_clears",   "plays",           "waits",        "stays",
     "load_resets",    "solve_resets",  "play_resets",     "bad_tables",   "replays",
     "empty_replays",  "yields",        "unchanged_slots", "shrunk_slots", "partial_holds",
     "releases",       "aborted_plays", "aborted_starts",  "aborted_rows", "aborted_slots",
     "aborted_closes", "aborted_asks"});
static_assert(kOcsEventNames.size() == kAbortedAsks + 1);

using OcsEvents = std::array<std::uint64_t, kOcsEventNames.size()>;

class OcsScoreboard {
 public:
  explicit OcsScoreboard(const ocs::Config& config);

  /// Takes each cycle that is stepped, before its step. Throws `CheckFailed`.
  void observe(Cycle now, const ocs::Inputs& in, const ocs::Outputs& out);

  [[nodiscard]] bool loading() const { return stream_.solving() && !stream_.loaded(); }
  [[nodiscard]] bool solving() const { return stream_.loaded(); }
  [[nodiscard]] bool asked() const { return stream_.asked(); }
  [[nodiscard]] bool waiting() const { return player_.waiting(); }
  [[nodiscard]] bool playing() const { return player_.playing() || player_.waiting(); }
  [[nodiscard]] OcsEvents events() const;

 private:
  void check(Cycle now, const ocs::Inputs& in, const ocs::Outputs& out);
  void count_abort(const ocs::Inputs& in, const ocs::Outputs& out);
  void close(const OcsOutcome& outcome);
  void reset();

  ocs::Config config_;
  OcsStreamCheck stream_;
  OcsPlayCheck player_;
  OcsRegisterCheck registers_;
  Cycle next_;
  ocs::Inputs quiet_;   ///< Those of a cycle that is left out.
  OcsEvents events_{};  ///< Without the play check's since the last reset.
};

}  // namespace weft::tb
