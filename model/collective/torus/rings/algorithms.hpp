// Each algorithm on a ring of at least two nodes. docs/reference/collectives.md describes them.
#pragma once

#include <cstdint>

#include "model/collective/torus/rings/ring.hpp"

namespace weft::torus::rings {

/// The least and the greatest last distance with which Trivance reaches every node.
std::uint32_t shortest_last_distance(std::uint32_t length);
std::uint32_t longest_last_distance(std::uint32_t length);

Ring trivance_all_reduce(std::uint32_t length, Sign sign);
Ring trivance_scatter(std::uint32_t length, Sign sign, std::uint32_t last_distance);

Ring bruck_all_reduce(std::uint32_t length, Sign sign, bool one_way);
Ring bruck_scatter(std::uint32_t length, Sign sign, bool one_way);

/// The length must be a power of two.
Ring swing_all_reduce(std::uint32_t length, Sign sign);
Ring swing_scatter(std::uint32_t length, Sign sign);

/// The length must be a power of two.
Ring doubling_all_reduce(std::uint32_t length, Sign sign);
/// The length must be a power of two.
Ring halving_scatter(std::uint32_t length, Sign sign);

Ring bucket_scatter(std::uint32_t length, Sign sign);

}  // namespace weft::torus::rings
