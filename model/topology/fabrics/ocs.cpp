// Each rack has a leaf, and optical circuits join the leaves.

#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_ocs(Wiring& fabric) {
  const std::uint32_t per_rack = fabric.hosts.per_rack;
  fabric.add_leaves(fabric.hosts.count / per_rack, [&](HostIndex host) { return host / per_rack; });
  for (SwitchIndex leaf = 0; leaf < fabric.leaves; ++leaf) {
    fabric.switches[leaf].up = fabric.join(leaf, 0, fabric.leaves);
  }
  fabric.has_circuits = true;
}

}  // namespace weft::topology
