// Leaves in groups under their own spines, and cores that join the groups.

#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_fat_tree(Wiring& fabric) {
  fabric.deal_to_leaves(*fabric.settings.hosts_per_leaf);
  fabric.add_tree(*fabric.settings.leaves_per_pod);
}

}  // namespace weft::topology
