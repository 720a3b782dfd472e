// The host's driver for one OCS controller: the model, the RTL or a memory-mapped FPGA.
#pragma once

#include <cstdint>

#include "model/circuits/problem.hpp"
#include "model/core/register_bus.hpp"
#include "model/core/units.hpp"
#include "model/ocs/controller/config.hpp"
#include "sw/driver/ocs_driver.hpp"

namespace weft::driver {

struct OcsFabric {
  unsigned ports = 0;  ///< The racks in use.
  /// The switches in use. They are neighbours from `first_switch` on, and switch 0 follows the
  /// last.
  unsigned switches = 1;
  unsigned first_switch = 0;
  Bytes bytes_per_tick{1};  ///< Of one circuit. A power of two.
  ocs::Units delta;
  /// From a grant's fall until the last byte sent under it has passed the switch.
  ocs::Units guard{256};
  /// How long a switch may take to be ready, and to lock once `delta` has passed.
  ocs::Units timeout{1U << 24U};
  /// How long small needs are gathered, so that a trickle does not take the circuits from the rest.
  ocs::Units patience;
  bool keep_lit = true;
};

/// What raises the interrupt.
struct OcsFaults {
  bool saturated = false;
  bool underflow = false;
  bool bad_event = false;
  bool bad_command = false;
  bool refused = false;         ///< `scheduler().take_errors()` says why.
  std::uint32_t timed_out = 0;  ///< A bit for each switch.
  std::uint32_t lost_lock = 0;  ///< The same.

  [[nodiscard]] bool any() const { return *this != OcsFaults{}; }
  friend bool operator==(const OcsFaults&, const OcsFaults&) = default;
};

/// A call throws `BadInput` before anything is written, and `CheckFailed` if a wait does not end.
class OcsControllerDriver {
 public:
  /// Throws `CheckFailed` unless the bus leads to an OCS controller whose major version is known.
  /// A wait gives up after `poll_limit` reads.
  explicit OcsControllerDriver(RegisterBus& bus, std::uint64_t poll_limit = 1U << 24U);

  /// The sizes that the block reports.
  [[nodiscard]] const ocs::controller::Config& config() const { return config_; }
  /// For its status, its errors, its last solve and its counters.
  [[nodiscard]] OcsDriver& scheduler() { return scheduler_; }

  /// Stops the block first. Without `keep_lit`, that also darkens its circuits.
  void set_up(const OcsFabric& fabric);
  /// As it was set up, less the switches that have been left out.
  [[nodiscard]] const OcsFabric& fabric() const { return fabric_; }

  /// From now on the block schedules what the racks have queued, in its last table.
  void follow_queues();
  /// Ends that, and whatever plays or has been asked for.
  void stop();

  /// Has a matrix of the fabric's ports solved into a table. Returns once the solver has it, which
  /// may be only when an earlier schedule starts to play.
  void load(const ocs::Matrix<ocs::Units>& matrix, unsigned table, bool play);
  /// Plays a table again. Returns once that has begun in the solver.
  void replay(unsigned table);

  [[nodiscard]] Bytes backlog(unsigned source, unsigned destination);
  /// On all switches since reset. It wraps.
  [[nodiscard]] std::uint32_t timeouts();
  /// Clears the faults that it returns, and no others.
  OcsFaults take_faults();

  /// Goes on without a dead switch, on the longest run of neighbours that is left. A switch that
  /// was only late needs no call. What plays is stopped, and tables must be loaded again.
  void leave_out(unsigned dead);

 private:
  void require_set_up() const;
  void write_control();
  void choose_table(unsigned table, bool play);
  void choose_pair(unsigned source, unsigned destination);
  void run_job(RegisterField job);
  void wait_for_job();
  std::uint32_t take_bits(std::uint32_t offset);

  RegisterBus& bus_;
  std::uint64_t poll_limit_;
  OcsDriver scheduler_;
  ocs::controller::Config config_;
  OcsFabric fabric_;
  bool following_ = false;
};

}  // namespace weft::driver
