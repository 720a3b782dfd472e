// Shakes a job that has settled in a bad place, by making it wait.
#pragma once

#include <cstdint>
#include <optional>

#include "sw/driver/nic_driver.hpp"

namespace weft::driver {

inline constexpr Range<unsigned> kAnnealingPeriodRange{1, 1000};
inline constexpr Range kCoolingRange{0.0, 1.0};

struct Annealing {
  unsigned period = 40;    ///< Iterations between two draws.
  double cooling = 0.002;  ///< For each iteration.
};

/// One job's annealing. After each period, with probability
/// (1 − ideal / mean iteration time) × e^(−cooling × iterations so far),
/// the job waits for a uniform time of up to one ideal iteration.
class Annealer {
 public:
  /// Throws `BadInput` if a setting is out of range. Give each job a seed of its own.
  Annealer(const Annealing& annealing, Picoseconds ideal_iteration, std::uint64_t seed);

  /// How long the job is to wait before its next phase; mostly 0. Call it once in each iteration,
  /// with what `read_job` found. A period must last less than 2^32 `kJobTick`, or 73 minutes.
  [[nodiscard]] Picoseconds wait(const JobState& job);

 private:
  double uniform();

  Annealing annealing_;
  Picoseconds ideal_iteration_;
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::uint64_t iterations_ = 0;
  std::optional<JobState> period_start_;
};

}  // namespace weft::driver
