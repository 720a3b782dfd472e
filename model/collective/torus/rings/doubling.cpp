#include "model/collective/torus/rings/algorithms.hpp"

namespace weft::torus::rings {

/// A twin's peer differs in the same bit but lies the other way, so the two load all links evenly.
/// Half way round both ways are as short, and neighbours take opposite ones.
Ring doubling_all_reduce(std::uint32_t length, Sign sign) {
  Ring ring{.length = length};
  for (std::uint32_t distance = 1; distance < length; distance *= 2) {
    Round& round = ring.rounds.emplace_back(Round{.period = 2 * distance});
    const std::uint32_t deciding_bit = round.period == length ? 1 : distance;
    const std::int32_t hops = sign * static_cast<std::int32_t>(distance);
    for (std::uint32_t node = 0; node < round.period; ++node) {
      round.moves.push_back({.sender = node, .hops = (node & deciding_bit) == 0 ? hops : -hops});
    }
  }
  return ring;
}

Ring halving_scatter(std::uint32_t length, Sign sign) {
  Ring ring = doubling_all_reduce(length, sign);
  ring.blocks = length;
  for (Round& round : ring.rounds) {
    round.place = place_by_stride(round.period, length);
    for (Move& move : round.moves) {
      move.origin = move.sender;
      move.list = static_cast<std::uint32_t>(ring.offsets.size());
      move.modulus = length;
    }
    std::vector<std::uint32_t>& peers_blocks = ring.offsets.emplace_back();
    for (std::uint32_t offset = round.period / 2; offset < length; offset += round.period) {
      peers_blocks.push_back(offset);
    }
  }
  return ring;
}

}  // namespace weft::torus::rings
