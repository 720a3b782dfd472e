// The OCS scheduler's registers, behind a `RegisterPort`.
#pragma once

#include <cstdint>

#include "model/ocs/golden/controls.hpp"
#include "model/ocs/golden/player.hpp"
#include "model/ocs/golden/solver.hpp"

namespace weft::ocs::golden {

class RegisterFile {
 public:
  RegisterFile(const Config& config, const Solver& solver, const Player& player)
      : config_(config), solver_(solver), player_(player) {}

  [[nodiscard]] std::uint32_t read(Cycle now, std::uint32_t address) const;
  void write(Cycle now, std::uint32_t address, std::uint32_t data, std::uint8_t strobes);

  /// Call it once in each cycle, before that cycle's write: a command is in it only once.
  [[nodiscard]] Controls take_controls();
  /// A write acts in the next cycle.
  [[nodiscard]] Cycle next_event() const { return write_acts_; }
  /// At a closing beat, after that cycle's write.
  void record(const Report& report);

 private:
  Config config_;
  const Solver& solver_;
  const Player& player_;
  std::uint32_t setup_ = 0;
  std::uint32_t delta_ = 0;
  std::uint32_t command_ = 0;
  Cycle write_acts_ = kNever;
  std::uint32_t refusal_bits_ = 0;
  std::uint32_t schedules_ = 0;
  std::uint32_t refusals_ = 0;
  std::uint32_t replays_ = 0;
  Report last_;
};

}  // namespace weft::ocs::golden
