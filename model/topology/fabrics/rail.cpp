// The nth GPUs of all racks form a rail, and share leaves. A tree above those joins the rails.

#include "model/core/amounts.hpp"
#include "model/topology/wiring.hpp"

namespace weft::topology {

void wire_rail(Wiring& fabric) {
  const std::uint32_t rails = fabric.hosts.per_rack;
  const std::uint64_t racks = fabric.hosts.count / rails;
  const std::uint64_t leaves = divide_up(racks, *fabric.settings.hosts_per_leaf);  // Of each rail.
  fabric.add_leaves(static_cast<std::uint32_t>(rails * leaves), [&](HostIndex host) {
    return static_cast<std::uint32_t>(host % rails * leaves + host / rails * leaves / racks);
  });
  fabric.add_tree(*fabric.settings.leaves_per_pod);
}

}  // namespace weft::topology
