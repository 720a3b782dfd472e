// Leaves in groups. Each has a link to every other of its group, and each group to every other.

#include <algorithm>

#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_dragonfly(Wiring& fabric) {
  fabric.deal_to_leaves(*fabric.settings.hosts_per_leaf);
  const std::uint32_t size = *fabric.settings.leaves_per_pod;
  const auto size_of = [&](std::uint32_t first) { return std::min(size, fabric.leaves - first); };
  // A group's leaves take its links to the other groups in turn.
  const auto gate = [&](std::uint32_t first, std::uint32_t other) {
    return first + other / size % size_of(first);
  };
  for (std::uint32_t first = 0; first < fabric.leaves; first += size) {
    for (SwitchIndex leaf = first; leaf < first + size_of(first); ++leaf) {
      fabric.join(leaf, first, leaf - first);
      fabric.join(leaf, leaf + 1, first + size_of(first) - leaf - 1);
    }
    for (std::uint32_t other = 0; other < fabric.leaves; other += size) {
      fabric.join(gate(first, other), gate(other, first), other == first ? 0 : 1);
    }
  }
}

}  // namespace weft::topology
