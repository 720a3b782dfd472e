// Knows which schedules the OCS scheduler keeps, and has it replay one or solve another.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sw/experiments/circuit_planner.hpp"

namespace weft::experiments {

class CircuitTables {
 public:
  /// What the block has answered so far.
  struct Work {
    Cycles solving;
    std::uint32_t schedules = 0;
    std::uint32_t replays = 0;
  };

  /// Sets the block up. `heaviest_weight` is the planner's.
  CircuitTables(OcsHost& host, CircuitPlayer& player, Kernel& kernel, const CircuitClock& clock,
                std::uint32_t racks, unsigned switches, ocs::Units heaviest_weight);

  /// Whether a kept schedule will do for it.
  [[nodiscard]] bool has(const CircuitOrder& order) const { return table_of(order).has_value(); }
  /// Returns true if its schedule is waiting in the block, and otherwise asks the block for it.
  /// No answer may be outstanding.
  bool queue(const CircuitOrder& order);
  /// Waits for it. Throws `CheckFailed` if the schedule is wrong.
  void take_answer();

  [[nodiscard]] bool has_queued() const { return queued_.has_value(); }
  [[nodiscard]] const ocs::UnitSchedule& queued() const { return tables_[*queued_].schedule; }
  [[nodiscard]] Lights queued_lights() const { return lights_of(tables_[*queued_]); }
  void play_queued();
  /// Drops what is queued, and what plays.
  void abort();

  /// In a line of any matrix so far.
  [[nodiscard]] unsigned most_pairs() const { return most_pairs_; }
  [[nodiscard]] const Work& work() const { return work_; }

 private:
  struct Table {
    CircuitOrder order;
    ocs::UnitSchedule schedule;
    std::uint64_t used = 0;
  };

  /// Once its first slots are lit.
  [[nodiscard]] Lights lights_of(const Table& table) const;
  [[nodiscard]] std::optional<unsigned> table_of(const CircuitOrder& order) const;
  void set_up(const driver::OcsSetup& setup);

  OcsHost& host_;
  CircuitPlayer& player_;
  Kernel& kernel_;
  CircuitClock clock_;
  std::uint32_t racks_;
  ocs::Units heaviest_weight_;

  driver::OcsSetup setup_;
  std::vector<Table> tables_;
  std::uint64_t uses_ = 0;
  std::optional<ocs::UnitProblem> asked_;  ///< Unless it is a replay.
  Picoseconds asked_at_;
  std::optional<unsigned> queued_;  ///< The table whose schedule is waiting in the block.
  unsigned most_pairs_ = 1;
  Work work_;
};

}  // namespace weft::experiments
