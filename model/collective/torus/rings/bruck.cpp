#include <algorithm>

#include "model/collective/torus/rings/algorithms.hpp"

namespace weft::torus::rings {
namespace {

constexpr Slot kOthers = 1;  ///< A node's window without the node itself.
constexpr Slot kWindow = 2;  ///< The whole window, while the vector holds only the node's own part.

std::int32_t route(std::uint32_t distance, std::uint32_t length, Sign sign, bool one_way) {
  const std::int32_t hops = sign * static_cast<std::int32_t>(distance);
  return one_way ? hops : shortest(hops, length);
}

/// A message of a node's window, with or without the node.
struct Part {
  std::uint32_t distance;
  bool whole;
};

/// The parts of each round. A window grows to three times its size, less one node for each part
/// that is not whole, so that the last is exactly the ring.
std::vector<std::vector<Part>> parts_by_round(std::uint32_t length) {
  std::vector<std::vector<Part>> rounds;
  for (std::uint32_t grown = length; grown > 1; grown = (grown + 2) / 3) {
    const std::uint32_t window = (grown + 2) / 3;
    std::vector<Part>& parts = rounds.emplace_back();
    for (std::uint32_t covered = window; covered < grown;) {
      const bool whole = parts.empty() ? grown + 1 >= 3 * window : grown == 3 * window;
      parts.push_back({whole ? covered : covered - 1, whole});
      covered = parts.back().distance + window;
    }
  }
  std::ranges::reverse(rounds);
  return rounds;
}

}  // namespace

Ring bruck_all_reduce(std::uint32_t length, Sign sign, bool one_way) {
  const std::vector<std::vector<Part>> rounds = parts_by_round(length);
  // Until this round the others' sum is still to be sent, and so is kept apart.
  std::size_t joined = 0;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    joined = rounds[round].back().whole ? joined : round;
  }

  Ring ring{.length = length};
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    std::vector<Move>& moves = ring.rounds.emplace_back().moves;
    const bool apart = round < joined;
    const Slot window = apart && round > 0 ? kWindow : kVector;
    const Slot sum = apart ? kOthers : kVector;
    for (const Part part : rounds[round]) {
      const bool first = apart && round == 0 && moves.empty();
      moves.push_back({.hops = route(part.distance, length, sign, one_way),
                       .from = part.whole ? window : kOthers,
                       .to = sum,
                       .addend = first ? std::nullopt : std::optional(sum)});
    }
    if (round + 1 == joined) {
      moves.push_back({.from = kOthers});
    } else if (apart && rounds[round + 1].front().whole) {
      moves.push_back({.to = kWindow, .addend = std::nullopt});
      moves.push_back({.from = kOthers, .to = kWindow, .addend = kWindow});
    }
    for (const Move& move : moves) {
      ring.scratch_slots = std::max(ring.scratch_slots, move.to);
    }
  }
  return ring;
}

Ring bruck_scatter(std::uint32_t length, Sign sign, bool one_way) {
  Ring ring{.length = length, .blocks = length};
  for (std::uint32_t unit = 1; unit < length; unit *= 3) {
    ring.rounds.push_back({.place = place_by_stride(3 * unit, length)});
    for (const std::uint32_t distance : {unit, 2 * unit}) {
      std::vector<std::uint32_t> blocks;
      for (std::uint32_t offset = distance; offset < length; offset += 3 * unit) {
        blocks.push_back(offset);
      }
      ring.give(0, route(distance, length, sign, one_way), blocks, sign);
    }
  }
  return ring;
}

}  // namespace weft::torus::rings
