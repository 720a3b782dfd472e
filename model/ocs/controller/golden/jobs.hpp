// Runs the clear, the peek, the feed and the survey, one at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/ocs/controller/golden/backlogs.hpp"
#include "model/ocs/controller/golden/settings.hpp"
#include "model/ocs/controller/golden/steering.hpp"
#include "model/ocs/controller/golden/survey.hpp"
#include "model/ocs/golden/player.hpp"
#include "model/ocs/golden/solver.hpp"

namespace weft::ocs::controller::golden {

class Jobs {
 public:
  /// `step` must see these as the cycle starts.
  struct Neighbours {
    const Backlogs& backlogs;
    const std::vector<Steering>& steerings;
    const ocs::golden::Solver& solver;
    const ocs::golden::Player& player;
  };

  Jobs(const Config& config, Cycle first, Neighbours neighbours);

  /// Gives the solver this cycle's row, if there is one, and puts that matrix's set-up in
  /// `controls`. Returns the bits of `errors` that are reported in this cycle.
  std::uint32_t step(Cycle now, Units ticks, const Settings& settings, bool solver_ready,
                     ocs::Inputs& to_solver, ocs::golden::Controls& controls);
  /// After the step of a cycle in which a matrix or a replay began.
  void solver_began();

  /// For the cycle after the last step.
  [[nodiscard]] InputSet inputs_ready(Cycle cycle) const;
  [[nodiscard]] bool busy() const;
  [[nodiscard]] Bytes peeked() const { return peeked_; }

 private:
  enum class Job : std::uint8_t { kNone, kClear, kPeek, kLoad, kSurvey, kBuiltFeed };

  /// Returns false if the command is dropped.
  bool take_command(const Settings& settings, bool was_busy);
  void begin_next(Cycle now, const Settings& settings);
  void begin(Job job, Cycle now);
  [[nodiscard]] bool survey_is_due(const Settings& settings) const;
  /// The backlog that is read in that cycle.
  [[nodiscard]] std::optional<Pair> read_in(Cycle cycle) const;
  void run_survey(Cycle now, const Settings& settings);
  void give_row(Cycle now, ocs::Inputs& to_solver, ocs::golden::Setup& setup);

  Config config_;
  Neighbours neighbours_;
  InputSet all_inputs_;
  Cycle events_from_;
  Job asked_ = Job::kNone;
  Job running_ = Job::kClear;
  Cycle started_;  ///< The first cycle in which it runs, or in which a feed prepares its next row.
  unsigned ports_ = 0;
  unsigned next_row_ = 0;
  bool load_aborted_ = false;  ///< Of the load that is asked.
  bool feed_aborted_ = false;
  bool gave_built_row_ = false;  ///< In the last step.
  Pair peek_;
  Bytes peek_result_;
  Bytes peeked_;
  Matrix<Units> host_matrix_;
  Survey survey_;
  Matrix<Units> last_built_;  ///< Has no ports if the solver has begun anything else since.
};

}  // namespace weft::ocs::controller::golden
