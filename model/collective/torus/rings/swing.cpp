#include <algorithm>
#include <bit>
#include <utility>

#include "model/collective/torus/rings/algorithms.hpp"
#include "model/collective/torus/rings/fold.hpp"

namespace weft::torus::rings {
namespace {

/// How far an even node's peer lies: 1, -1, 3, -5, 11 and so on. An odd node's lies the other way.
std::int32_t swing(std::uint32_t round, std::uint32_t length, Sign sign) {
  const std::int32_t power = (round % 2 == 0 ? -2 : 2) * (1 << round);
  return shortest(sign * (1 - power) / 3, length);
}

std::uint32_t rounds_for(std::uint32_t length) {
  return static_cast<std::uint32_t>(std::bit_width(length - 1));
}

/// An odd block goes with the even one whose node it meets in the next round.
std::function<std::uint32_t(std::uint32_t)> place_after(std::uint32_t round, std::uint32_t length,
                                                        Sign sign) {
  if (round + 1 == rounds_for(length)) {
    return place_by_stride(length, length);
  }
  return [length, next = std::int64_t{swing(round + 1, length, sign)},
          place = place_by_stride(4U << round, length)](std::uint32_t block) {
    return place(block % 2 == 0 ? block : wrapped(block - next, length));
  };
}

/// The reverse of an all-gather in which each node takes only what it lacks. An odd node holds the
/// mirror image of what an even one holds.
Ring even_scatter(std::uint32_t length, Sign sign) {
  Ring ring{.length = length, .blocks = length};
  std::vector<bool> held(length);
  held[0] = true;
  for (std::uint32_t round = rounds_for(length); round-- > 0;) {
    const std::int32_t hops = swing(round, length, sign);
    std::vector<std::uint32_t> taken;
    for (std::uint32_t block = 0; block < length; ++block) {
      if (!held[block] && held[wrapped(std::int64_t{hops} - block, length)]) {
        taken.push_back(block);
      }
    }
    for (const std::uint32_t block : taken) {
      held[block] = true;
    }
    ring.rounds.push_back({.period = 2, .place = place_after(round, length, sign)});
    ring.give(0, hops, taken, 1);
    ring.give(1, -hops, taken, -1);
  }
  std::ranges::reverse(ring.rounds);
  return ring;
}

/// One node stands aside and swaps blocks with each of the others directly: in every round with
/// the nearer half of those that are left. It lies opposite node 0, which so comes last.
Ring odd_scatter(std::uint32_t length, Sign sign) {
  const std::uint32_t others = length - 1;
  const std::uint32_t aside = length / 2;
  std::vector<std::uint32_t> nodes;
  nodes.reserve(others);
  for (std::uint32_t other = 0; other < others; ++other) {
    nodes.push_back(other < aside ? other : other + 1);
  }
  Ring ring = spread(even_scatter(others, sign), nodes, length);
  ring.blocks = length;

  std::uint32_t served = 0;
  for (Round& round : ring.rounds) {
    const std::uint32_t left = &round == &ring.rounds.back() ? 0 : (others - served) / 2;
    for (; served < others - left; ++served) {
      const std::int32_t hops =
          (served % 2 == 0 ? 1 : -1) * static_cast<std::int32_t>(served / 2 + 1);
      const std::uint32_t peer = wrapped(std::int64_t{aside} + hops, length);
      const std::uint32_t peers_block = peer < aside ? peer : peer - 1;
      round.moves.push_back(
          {.sender = aside, .hops = hops, .origin = peers_block, .modulus = length});
      round.moves.push_back({.sender = peer, .hops = -hops, .origin = others, .modulus = length});
    }
    round.place = [others, place = std::move(round.place)](std::uint32_t block) {
      return block < others ? place(block) : ~std::uint32_t{0};
    };
  }
  return ring;
}

}  // namespace

Ring swing_all_reduce(std::uint32_t length, Sign sign) {
  Ring ring{.length = length};
  for (std::uint32_t round = 0; round < rounds_for(length); ++round) {
    const std::int32_t hops = swing(round, length, sign);
    ring.rounds.push_back(
        {.period = 2, .moves = {{.sender = 0, .hops = hops}, {.sender = 1, .hops = -hops}}});
  }
  return ring;
}

Ring swing_scatter(std::uint32_t length, Sign sign) {
  return length % 2 == 0 ? even_scatter(length, sign) : odd_scatter(length, sign);
}

}  // namespace weft::torus::rings
