#include "sw/driver/nic_annealer.hpp"

#include <cmath>

#include "model/core/hash.hpp"

namespace weft::driver {

Annealer::Annealer(const Annealing& annealing, Picoseconds ideal_iteration, std::uint64_t seed)
    : annealing_(annealing), ideal_iteration_(ideal_iteration), seed_(seed) {
  check_range("annealing.period", annealing.period, kAnnealingPeriodRange);
  check_range("annealing.cooling", annealing.cooling, kCoolingRange);
}

Picoseconds Annealer::wait(const JobState& job) {
  if (!period_start_) {
    if (job.iterations > 0) {
      period_start_ = job;
    }
    return {};
  }
  const std::uint32_t iterations = job.iterations - period_start_->iterations;
  if (iterations < annealing_.period) {
    return {};
  }
  const std::uint32_t ticks = job.iteration_start_ticks - period_start_->iteration_start_ticks;
  period_start_ = job;
  iterations_ += iterations;

  const auto ideal = static_cast<double>(ideal_iteration_.value());
  const double mean = static_cast<double>((kJobTick * ticks).value()) / iterations;
  const double heat = std::exp(-annealing_.cooling * static_cast<double>(iterations_));
  if (mean <= ideal || uniform() >= (1 - ideal / mean) * heat) {
    return {};
  }
  return Picoseconds(static_cast<std::uint64_t>(uniform() * ideal));
}

double Annealer::uniform() {
  return std::ldexp(static_cast<double>(split_mix(seed_, draws_++) >> 11U), -53);
}

}  // namespace weft::driver
