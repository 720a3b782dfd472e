// The host's driver for one OCS scheduler: the model, the RTL or a memory-mapped FPGA.
#pragma once

#include <cstdint>
#include <string>

#include "model/circuits/problem.hpp"
#include "model/core/register_bus.hpp"
#include "model/ocs/config.hpp"

namespace weft::driver {

struct OcsSetup {
  unsigned switches = 1;
  ocs::Units delta;
  /// The schedule is also played through the crossbar.
  bool play = false;
  /// A circuit stays lit until a slot needs another in its place. This acts at once.
  bool hold = false;
  /// Where the schedule is kept, or where a replay finds it.
  unsigned table = 0;
};

/// Why matrices were refused since these were last cleared.
struct OcsErrors {
  bool overflow = false;
  bool bad_shape = false;
  bool bad_switches = false;
  bool bad_table = false;

  [[nodiscard]] bool any() const { return overflow || bad_shape || bad_switches || bad_table; }
  friend bool operator==(const OcsErrors&, const OcsErrors&) = default;
};

std::string describe(const OcsErrors& errors);

struct OcsStatus {
  bool solving = false;
  bool waiting = false;
  bool playing = false;
  OcsErrors errors;
  bool asked = false;  ///< A replay waits for the solver.
};

/// What the block did for one matrix.
struct OcsSolve {
  ocs::Units makespan;
  Cycles cycles;  ///< Modulo 2^32.
  std::uint32_t rounds = 0;
  std::uint32_t phases = 0;
  std::uint32_t scans = 0;
  std::uint32_t steps = 0;
  std::uint32_t splits = 0;
};

/// Since reset. Each wraps.
struct OcsCounters {
  std::uint32_t schedules = 0;
  std::uint32_t refusals = 0;
  std::uint32_t plays = 0;
  std::uint32_t reconfigurations = 0;
  std::uint32_t replays = 0;
};

/// The matrix and the schedule do not pass through the driver: they are streams of the block's own.
class OcsDriver {
 public:
  /// Throws `CheckFailed` unless the bus leads to an OCS scheduler whose major version is known.
  explicit OcsDriver(RegisterBus& bus);

  /// The sizes that the block reports.
  [[nodiscard]] const ocs::Config& config() const { return config_; }

  /// Holds for each matrix whose first row is sent after this returns. Throws `BadInput`, before
  /// anything is written, if the block cannot take it.
  void set_up(const OcsSetup& setup);

  /// Has the set-up's table given again, as beats and to be played, with no solve. The set-up must
  /// stay until the replay is no longer `asked`.
  void replay();
  /// Stops the schedule that plays, and plays none that has been asked for. With `hold`, what is
  /// lit stays lit.
  void abort();

  [[nodiscard]] OcsStatus status();

  /// Clears the errors that it returns, and no others.
  OcsErrors take_errors();

  /// Of the last matrix. The next one's closing beat must not be taken during the call.
  [[nodiscard]] OcsSolve last_solve();

  [[nodiscard]] OcsCounters counters();

 private:
  RegisterBus& bus_;
  ocs::Config config_;
};

}  // namespace weft::driver
