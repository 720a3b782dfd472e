// Runs two NIC rate limiters on the same inputs and compares every output in every cycle.
#pragma once

#include <cstdint>
#include <memory>

#include "model/nic/port.hpp"
#include "tb/comparison.hpp"

namespace weft::tb {

/// The model is stepped only in the cycles that its own contract asks for, so its jumps over time
/// are checked too. `step` throws `Mismatch`.
class NicLockstep final : public nic::Port {
 public:
  NicLockstep(std::unique_ptr<nic::Port> model, std::unique_ptr<nic::Port> rtl,
              unsigned instance = 0);

  void step(Cycle now) override;
  [[nodiscard]] nic::Rest rest(Cycle cycle) const override { return rtl_->rest(cycle); }

  [[nodiscard]] std::uint64_t cycles_compared() const { return busy_.total(); }

 private:
  void compare_rest(Cycle cycle) const;
  void compare_and_publish(Cycle cycle);

  std::unique_ptr<nic::Port> model_;
  std::unique_ptr<nic::Port> rtl_;
  unsigned instance_;
  BusyCycles busy_;
};

}  // namespace weft::tb
