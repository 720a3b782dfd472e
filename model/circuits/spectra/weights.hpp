// The residual as the matcher sees it: entries that are not allowed weigh too little to be taken.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "model/circuits/spectra/lanes.hpp"

namespace weft::ocs::matching {

/// No label, base or price comes within 2^`demand_bits` of this, or of its negative: an offset is
/// within 3 entries of 0, and a path adds or takes at most one entry for each port.
constexpr std::int64_t label_bound(unsigned ports, unsigned demand_bits) {
  return std::int64_t{ports + 6} << demand_bits;
}

/// Whether a label plus a forbidden weight stays in range.
template <typename Label>
constexpr bool holds_labels(unsigned ports, unsigned demand_bits) {
  return 3 * label_bound(ports, demand_bits) <= std::numeric_limits<Label>::max();
}

/// Rows are padded to whole blocks of lanes. There is one more row, which allows nothing.
template <typename Label>
class Weights {
 public:
  /// Every entry starts forbidden.
  Weights(unsigned ports, unsigned demand_bits)
      : ports_(ports),
        blocks_((ports + kLanes - 1) / kLanes),
        unreached_(static_cast<Label>(-label_bound(ports, demand_bits))),
        lanes_((ports + 1) * blocks_) {
    for (Lanes<Label>& lanes : lanes_) {
      lanes.fill(forbidden());
    }
  }

  [[nodiscard]] unsigned ports() const { return ports_; }
  [[nodiscard]] unsigned blocks() const { return blocks_; }
  [[nodiscard]] unsigned empty_row() const { return ports_; }

  /// A label that any allowed entry improves and no forbidden one does, and that is never near.
  [[nodiscard]] Label unreached() const { return unreached_; }
  [[nodiscard]] Label forbidden() const { return 2 * unreached_; }

  /// Block after block, and row after row.
  [[nodiscard]] const Lanes<Label>* data() const { return lanes_.data(); }

  [[nodiscard]] Label& at(unsigned row, unsigned column) {
    return lanes_[row * blocks_ + column / kLanes][column % kLanes];
  }
  [[nodiscard]] Label at(unsigned row, unsigned column) const {
    return lanes_[row * blocks_ + column / kLanes][column % kLanes];
  }

 private:
  unsigned ports_;
  unsigned blocks_;
  Label unreached_;
  std::vector<Lanes<Label>> lanes_;
};

}  // namespace weft::ocs::matching
