// Turns the starts and ends of writes into an outcome, whatever simulated them.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/checkpoint/fleet.hpp"
#include "model/checkpoint/outcome.hpp"
#include "model/checkpoint/power_meter.hpp"

namespace weft::checkpoint {

/// Call `advance` to each instant, and then tell what happens in it: ends before starts. It keeps
/// 8 bytes for each reported write, and all else as running sums.
class Recorder {
 public:
  /// The fleet is valid. At time 0 every job is computing.
  explicit Recorder(const Fleet& fleet);

  /// Time never goes back.
  void advance(double now);
  void end_write(std::uint32_t job);
  void start_write(std::uint32_t job);
  /// An asynchronous job stops computing until its next `start_write`.
  void stall(std::uint32_t job);
  /// Under a lag: the number of computing jobs that the cap goes by from now on.
  void throttle_for(std::uint32_t computing) { seen_ = computing; }

  [[nodiscard]] std::uint32_t writes_started(std::uint32_t job) const {
    return jobs_[places_[job]].started;
  }
  /// From 0 to 1.
  [[nodiscard]] double share_done() const;
  /// Every job has started all of its reported writes.
  [[nodiscard]] bool done() const { return unreported_ == 0; }
  /// Once it is `done`, and before time moves on.
  Outcome finish() &&;

 private:
  struct Job {
    double since = 0;   ///< Its last write's start.
    double waited = 0;  ///< Without computing, since then.
    double stopped = 0;
    Lost lost;
    std::uint32_t started = 0;
    bool computing = true;
  };

  void stop_computing(std::uint32_t job);
  void resume_computing(std::uint32_t job);
  void count_losses(std::uint32_t job);
  void number_by_job();
  [[nodiscard]] double power() const;

  bool asynchronous_;
  std::uint64_t seed_;
  Journal* journal_;
  std::set<std::uint32_t> writing_;  ///< Kept only for the journal.
  std::vector<double> starts_;
  std::vector<double> compute_;
  std::vector<double> write_alone_;
  double jitter_step_;
  std::optional<double> cap_;
  std::vector<std::uint32_t> groups_;
  std::vector<double> draws_;

  double now_ = 0;
  /// In the order of their starts, which is mostly that of their writes and so suits the caches.
  std::vector<Job> jobs_;
  std::vector<std::uint32_t> places_;  ///< Of each job in `jobs_`, and in a cycle's starts.
  std::vector<std::uint32_t> computing_in_group_;
  std::uint32_t computing_;
  std::optional<std::uint32_t> seen_;
  std::uint32_t writers_ = 0;
  std::uint64_t unreported_;
  PowerMeter meter_;
  Outcome outcome_;
};

}  // namespace weft::checkpoint
