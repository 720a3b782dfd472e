// An optical switch whose mirrors take time to move. It knows nothing of the controller's insides.
#pragma once

#include <cstdint>
#include <vector>

#include "model/core/limits.hpp"
#include "tb/random/rng.hpp"
#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {

/// Its checks throw `CheckFailed`.
class OpticalSwitch {
 public:
  /// A test may change these at any time.
  struct Habits {
    Range<unsigned> move_cycles{1, 1};  ///< Of each mirror that may move, even to where it is.
    unsigned ready_percent = 100;
    bool locks = true;
    /// From a grant to its bytes' passing the mirror.
    Cycles flight{4};
  };

  OpticalSwitch(unsigned index, unsigned ports, std::uint64_t seed);

  [[nodiscard]] Habits& habits() { return habits_; }

  /// Its pins in this cycle. Call it after this cycle's checks.
  SwitchStatus step(Cycle now, const Offer& offer);
  /// `locked_i` falls in this cycle. The mirrors stray as soon as the contract lets them: once the
  /// last bytes that may still be granted have passed.
  void lose_lock(Cycle now);

  /// Each circuit must have locked since its mirror last moved.
  void check_grants(Cycle now, const Permutation& destinations) const;
  /// Where the bytes at this input come out.
  [[nodiscard]] unsigned pass(Cycle now, unsigned input) const;

  [[nodiscard]] std::uint64_t configurations() const { return configurations_; }

 private:
  struct Mirror {
    std::int16_t output = kNoOutput;
    Cycle arrives = kNever;
    Cycle strays = kNever;
    Cycle locked_from = kNever;
    Cycle locked_until = kNever;
  };

  void configure(Cycle now, const Offer& offer);

  unsigned index_;
  tb::Rng rng_;
  Habits habits_;
  std::vector<Mirror> mirrors_;
  Cycle locks_at_ = kNever;
  bool locked_ = false;
  std::uint64_t configurations_ = 0;
};

}  // namespace weft::controller_test
