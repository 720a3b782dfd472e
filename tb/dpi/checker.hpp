// Runs a model beside a design, of which it sees only the pins.
#pragma once

#include <cstdint>
#include <memory>

#include "tb/dpi/pin_model.hpp"

namespace weft::dpi {

class Checker {
 public:
  explicit Checker(std::unique_ptr<Block> block);

  /// The design's ports, just before the next edge.
  [[nodiscard]] Pins& design() { return design_; }

  /// Checks one cycle, unless it is in reset or waits for one. Throws `tb::Mismatch` for an output,
  /// `CheckFailed` for an input, and `BadInput` if a port was never sampled.
  void step();

  [[nodiscard]] std::uint64_t cycles_agreed() const { return cycles_agreed_; }

 private:
  void require_every_port() const;
  void compare_outputs() const;

  PinModel model_;
  Pins design_;
  bool waits_for_reset_ = true;
  std::uint64_t cycles_agreed_ = 0;
};

}  // namespace weft::dpi
