#include "model/collective/torus/rings/fold.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft::torus::rings {

Ring spread(const Ring& core, const std::vector<std::uint32_t>& nodes, std::uint32_t length) {
  Ring ring{.length = length,
            .blocks = core.blocks,
            .scratch_slots = core.scratch_slots,
            .offsets = core.offsets};
  for (std::uint32_t i = 0; i < core.rounds.size(); ++i) {
    Round& round = ring.rounds.emplace_back(Round{.period = length, .place = core.rounds[i].place});
    core.for_each_move(i, [&](Move move) {
      const std::int64_t to = nodes[wrapped(std::int64_t{move.sender} + move.hops, core.length)];
      move.sender = nodes[move.sender];
      const Sign sign = move.hops < 0 ? -1 : 1;
      move.hops = sign * static_cast<std::int32_t>(wrapped(sign * (to - move.sender), length));
      round.moves.push_back(move);
    });
  }
  return ring;
}

Ring fold(Ring core, std::uint32_t length, Sign sign) {
  if (core.length == length) {
    return core;
  }
  std::vector<std::uint32_t> nodes;
  nodes.reserve(core.length);
  for (std::uint64_t node = 0; node < core.length; ++node) {
    nodes.push_back(static_cast<std::uint32_t>(node * length / core.length));
  }
  Ring ring = spread(core, nodes, length);

  const auto all_blocks = static_cast<std::uint32_t>(ring.offsets.size());
  std::vector<std::uint32_t>& blocks = ring.offsets.emplace_back(ring.blocks);
  std::iota(blocks.begin(), blocks.end(), 0);

  Round in{.period = length};
  Round out{.period = length};
  std::vector<std::uint32_t> spare;
  for (std::uint32_t node = 0; node < length; ++node) {
    if (!std::ranges::binary_search(nodes, node)) {
      spare.push_back(node);
      in.moves.push_back(
          {.sender = node, .hops = -sign, .list = all_blocks, .modulus = ring.blocks});
      out.moves.push_back({.sender = wrapped(std::int64_t{node} - sign, length),
                           .hops = sign,
                           .addend = std::nullopt});
    }
  }
  ring.rounds.insert(ring.rounds.begin(), std::move(in));
  if (!ring.scatters()) {  // Otherwise the all-gather, which is the reverse, brings the result.
    ring.rounds.push_back(std::move(out));
    ring.resting = std::move(spare);
  }
  return ring;
}

}  // namespace weft::torus::rings
