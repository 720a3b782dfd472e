// A torus's links, which both fidelities share.
#pragma once

#include <array>
#include <vector>

#include "model/core/units.hpp"

namespace weft::torus {

struct Link {
  BitsPerSecond rate{800'000'000'000};
  /// Of one hop: the wire, and the router at its far end.
  Picoseconds latency{200'000};
};

/// For each dimension, its links up and then its links down.
using Links = std::vector<std::array<Link, 2>>;

}  // namespace weft::torus
