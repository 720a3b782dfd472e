// Runs an algorithm on some of the nodes of a longer ring.
#pragma once

#include <cstdint>
#include <vector>

#include "model/collective/torus/rings/ring.hpp"

namespace weft::torus::rings {

/// Node i of `core` becomes `nodes[i]`, which must ascend. Messages keep their direction.
Ring spread(const Ring& core, const std::vector<std::uint32_t>& nodes, std::uint32_t length);

/// The spare nodes, fewer than half and evenly spaced, first hand their vectors to a neighbour
/// and in the end get the result from it. With none to spare it returns `core`.
Ring fold(Ring core, std::uint32_t length, Sign sign);

}  // namespace weft::torus::rings
