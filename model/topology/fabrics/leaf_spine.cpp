// Two tiers: every leaf has a link to every spine.

#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_leaf_spine(Wiring& fabric) {
  fabric.deal_to_leaves(*fabric.settings.hosts_per_leaf);
  fabric.add_tree(fabric.leaves);
}

}  // namespace weft::topology
