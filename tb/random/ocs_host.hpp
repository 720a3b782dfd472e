// Random register traffic for an OCS scheduler. The scoreboard checks it from the wires.
#pragma once

#include <cstdint>

#include "model/ocs/port.hpp"
#include "tb/random/axi_lite_host.hpp"
#include "tb/random/rng.hpp"

namespace weft::tb {

class RandomOcsHost {
 public:
  RandomOcsHost(std::uint64_t seed, const ocs::Config& config);

  void new_phase();
  /// Starts no more accesses, and so no more commands.
  void wind_down();
  /// Drops every access, and then sets the block up again.
  void reset();
  /// Reads every register.
  void audit();

  /// May hold a beat or the ticks back, so that an access meets them. So it follows the traffic's
  /// `drive`. `waiting` says whether a schedule is.
  void drive(const ocs::Outputs& out, ocs::Inputs& in, bool waiting);

  [[nodiscard]] bool done() const { return bus_.done(); }

 private:
  AxiLiteHost new_bus();
  void access();
  void read(std::uint32_t offset);
  void write_setup();
  void write_delta();
  void toggle_hold();
  void steer();
  void race_beat(bool closing);
  void race_start();

  Rng rng_;
  ocs::Config config_;
  AxiLiteHost bus_;
  unsigned access_percent_ = 0;
  unsigned fault_percent_ = 0;
  unsigned race_percent_ = 0;
  unsigned hold_percent_ = 0;    ///< Of the set-ups.
  unsigned steer_permille_ = 0;  ///< Of the cycles: a command, or a change of `hold`.
  unsigned abort_percent_ = 0;   ///< Of those.
  std::uint32_t setup_ = 0;
  bool offered_ = false;  ///< A beat, in the cycle before.
  unsigned cycles_to_hold_ = 0;
  unsigned cycles_to_steer_ = 0;
  unsigned cycles_to_tick_ = 0;
};

}  // namespace weft::tb
