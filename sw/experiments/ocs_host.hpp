// Stands at an OCS scheduler's ports: its clock, its driver, and the two streams.
#pragma once

#include <optional>
#include <string>

#include "model/core/axi_lite_master.hpp"
#include "model/core/timeline.hpp"
#include "model/ocs/port.hpp"
#include "sw/driver/ocs_driver.hpp"

namespace weft::experiments {

/// Of a block on its own, where no result depends on it. It spaces the waves, at 100 MHz.
inline constexpr Picoseconds kOcsPeriod{10'000};

class OcsHost {
 public:
  struct Answer {
    ocs::UnitSchedule schedule;
    /// From the first row's transfer to the closing beat's, both included.
    Cycles cycles;
  };

  /// From the cycle that has some ticks to the first whose outputs show what they did.
  static constexpr Cycles kTicksShown{3};

  OcsHost(ocs::Port& block, Timeline& timeline, Picoseconds period = kOcsPeriod);

  [[nodiscard]] ocs::Port& block() { return block_; }
  [[nodiscard]] driver::OcsDriver& driver() { return driver_; }
  [[nodiscard]] const driver::OcsDriver& driver() const { return driver_; }
  /// The next cycle to step.
  [[nodiscard]] Cycle now() const { return now_; }

  /// The first that must be stepped, or `kNever`. It may differ between engines.
  [[nodiscard]] Cycle next_step() const;

  void step(Cycles count = Cycles(1));
  /// Moves the time line to the edge of `cycle`, or of `now()` if that is later, but does not step
  /// it. On the way it steps the cycles that must be stepped.
  void wait_until(Cycle cycle);
  /// Takes `kTicksShown`.
  void give_ticks(ocs::Units ticks);

  /// Begins to send a matrix of 32-bit entries, and to take its schedule for the `switches` that
  /// the driver set up. Each step then throws `CheckFailed` if the block has stalled, or gives an
  /// impossible beat.
  void ask(ocs::Matrix<ocs::Units> demand, unsigned switches);
  /// The same for the schedule in the set-up's table.
  void ask_again(unsigned ports, unsigned switches);
  [[nodiscard]] bool has_asked() const { return request_.has_value(); }
  [[nodiscard]] bool has_answer() const { return request_ && request_->closed != kNever; }
  /// Waits for it. Throws `CheckFailed` if the block has refused.
  Answer take_answer();

  Answer solve(const ocs::Matrix<ocs::Units>& demand, unsigned switches) {
    ask(demand, switches);
    return take_answer();
  }

 private:
  struct Request {
    ocs::Matrix<ocs::Units> demand;
    unsigned ports = 0;
    unsigned rows_sent = 0;
    ocs::UnitSchedule schedule;
    Cycle began;
    Cycle closed = kNever;  ///< The cycle after the closing beat's.
    bool refused = false;
    // What it waits for.
    std::string what;
    Cycles patience;
    Cycle deadline;
  };

  /// One step, by a caller that goes on to `end` unless a response or a beat comes first.
  void step_towards(Cycle end);
  void expect(std::string what, Cycles patience);
  /// Sets the streams' inputs for this cycle, and notes what they transfer in it.
  void serve_streams();
  void send_row();
  void take_beat();

  ocs::Port& block_;
  Timeline& timeline_;
  Picoseconds period_;
  Cycle now_;
  AxiLiteMaster bus_;
  driver::OcsDriver driver_;
  std::optional<Request> request_;
};

}  // namespace weft::experiments
