#include "model/collective/torus/rings/algorithms.hpp"

namespace weft::torus::rings {

Ring bucket_scatter(std::uint32_t length, Sign sign) {
  Ring ring{.length = length, .blocks = length};
  for (std::uint32_t behind = 1; behind < length; ++behind) {
    const std::uint32_t block = sign > 0 ? length - behind : behind;
    ring.rounds.push_back({.moves = {{.hops = sign, .origin = block, .modulus = length}}});
  }
  ring.rounds.front().place = place_by_stride(length, length);
  return ring;
}

}  // namespace weft::torus::rings
