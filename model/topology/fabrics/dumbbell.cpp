// Two leaves, with one link each way.

#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_dumbbell(Wiring& fabric) {
  fabric.deal_to_leaves(fabric.hosts.count);
  fabric.join(0, 1);
  fabric.join(1, 0);
}

}  // namespace weft::topology
