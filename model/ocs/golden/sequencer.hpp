// One switch: its intervals, the circuits that are lit, and the two cycles to its outputs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/circuits/problem.hpp"
#include "model/ocs/port.hpp"

namespace weft::ocs::golden {

/// What the steering of a real switch decides in one cycle.
struct Steer {
  bool may_light = false;  ///< A tick ends the dark interval.
  bool sound = false;      ///< Circuits may be lit in the next cycle.
};

/// In each cycle: `show`, then at most one of `start`, `advance` and `stop`, then `light`.
class Sequencer {
 public:
  explicit Sequencer(Circuits& outputs);

  /// From the first call on, this ends the dark intervals and delta does not. Returns true if the
  /// switch stops being sound.
  bool steer(Steer verdict);
  /// Sets the next cycle's outputs. Returns true if its grants differ from this one's.
  bool show();
  /// The slots must stay until the switch is idle.
  void start(std::span<const UnitSlot> slots, Units delta, bool hold);
  void advance(Units ticks, bool hold);
  void stop();
  /// Decides which circuits are lit in the next cycle.
  void light(bool hold);

  [[nodiscard]] bool idle() const { return slots_.empty(); }
  [[nodiscard]] bool dark() const { return !idle() && !in_lit_interval_; }
  /// Only while it is not idle.
  [[nodiscard]] const UnitSlot& slot() const { return slots_.front(); }
  [[nodiscard]] Units delta() const { return delta_; }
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
  std::optional<Steer> steer_;
  bool in_lit_interval_ = false;
  bool lit_is_stale_ = false;
  bool held_ = false;  ///< `hold`, at the last `light`.
  State now_;
  State delayed_;
  std::uint32_t reconfigurations_ = 0;
};

}  // namespace weft::ocs::golden
