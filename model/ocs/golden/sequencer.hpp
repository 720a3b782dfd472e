// One switch: its intervals, the circuits that are lit, and the two cycles to its outputs.
#pragma once

#include <cstdint>
#include <span>

#include "model/circuits/problem.hpp"
#include "model/ocs/port.hpp"

namespace weft::ocs::golden {

/// In each cycle: `show`, then at most one of `start`, `advance` and `stop`, then `light`.
class Sequencer {
 public:
  explicit Sequencer(Circuits& outputs);

  /// Sets the next cycle's outputs. Returns true if its grants differ from this one's.
  bool show();
  /// The slots must stay until the switch is idle.
  void start(std::span<const UnitSlot> slots, Units delta, bool hold);
  void advance(Units ticks, bool hold);
  void stop();
  /// Decides which circuits are lit in the next cycle.
  void light(bool hold);

  [[nodiscard]] bool idle() const { return slots_.empty(); }
  [[nodiscard]] std::uint32_t reconfigurations() const { return reconfigurations_; }

 private:
  /// The switch in one cycle.
  struct State {
    Units remaining;
    Permutation lit;
    bool relit = false;         ///< `lit` differs from the cycle before.
    bool reconfigures = false;  ///< It is the first lit cycle of a slot that is not unchanged.
  };

  void begin_slot(bool hold);
  void begin_lit_interval(bool reconfigures);

  Circuits& outputs_;
  std::span<const UnitSlot> slots_;  ///< The present one, and those after it.
  Units delta_;
  bool in_lit_interval_ = false;
  bool new_interval_ = false;
  bool held_ = false;  ///< `hold`, at the last `light`.
  State now_;
  State delayed_;
  std::uint32_t reconfigurations_ = 0;
};

}  // namespace weft::ocs::golden
