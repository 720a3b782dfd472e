// Each leaf has one link, to the next.

#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_ring(Wiring& fabric) {
  fabric.deal_to_leaves(*fabric.settings.hosts_per_leaf);
  for (SwitchIndex leaf = 0; leaf < fabric.leaves; ++leaf) {
    fabric.join(leaf, (leaf + 1) % fabric.leaves);
  }
}

}  // namespace weft::topology
