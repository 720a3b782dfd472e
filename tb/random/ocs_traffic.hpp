// Random matrices, back-pressure, ticks and link data for an OCS scheduler.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "model/ocs/port.hpp"
#include "tb/random/rng.hpp"

namespace weft::tb {

class OcsTraffic {
 public:
  OcsTraffic(std::uint64_t seed, const ocs::Config& config) : rng_(seed), config_(config) {}

  /// Its matrices take roughly at most `affordable` each to solve.
  void new_phase(Cycles affordable);
  /// Starts no more matrices, takes every beat, and lets each spell end at once.
  void wind_down();
  /// Drops the matrix in hand.
  void reset();

  void drive(const ocs::Outputs& out, ocs::Inputs& in);

  [[nodiscard]] bool offering() const { return offering_; }
  [[nodiscard]] bool done() const { return rows_.empty(); }
  /// Of any matrix so far.
  [[nodiscard]] unsigned most_ports() const { return most_ports_; }

 private:
  enum class Ticks : std::uint8_t { kNone, kOne, kAny, kLargest, kAimed };

  struct Phase {
    Cycles affordable;
    unsigned start_permille = 0;
    unsigned row_percent = 100;
    unsigned fault_percent = 0;
    unsigned repeat_percent = 0;
    unsigned ready_percent = 100;
    Ticks ticks = Ticks::kLargest;
    unsigned tick_percent = 100;
    unsigned tick_period = 1;  ///< As from a divider.
    unsigned link_percent = 0;
  };

  ocs::Matrix<ocs::Units> draw_matrix();
  ocs::Matrix<ocs::Units> vary_matrix();
  void queue_matrix();
  void spoil_matrix();
  void drive_demand(const ocs::Outputs& out, ocs::Inputs& in);
  unsigned draw_ticks(const ocs::Outputs& out);

  Rng rng_;
  ocs::Config config_;
  Phase phase_;
  ocs::Matrix<ocs::Units> matrix_;  ///< The last one, before it was spoilt.
  std::deque<std::vector<std::uint32_t>> rows_;
  bool offering_ = false;
  unsigned most_ports_ = 0;
  unsigned divider_ = 0;
};

}  // namespace weft::tb
