#include <algorithm>
#include <array>
#include <utility>

#include "model/collective/torus/rings/algorithms.hpp"

namespace weft::torus::rings {
namespace {

/// The greatest power of 3 below the length: how many nodes a sum spans before the last round.
std::uint32_t last_window(std::uint32_t length) {
  std::uint32_t window = 1;
  while (3 * window < length) {
    window *= 3;
  }
  return window;
}

/// A node's vector sums a window of nodes centred on it. The last round adds just `wanted` more
/// from each side, so each node also sums that many at the edge of its window, in base 3.
struct Edge {
  Sign side;  ///< 1 for the upper edge.
  std::uint32_t wanted;
  std::optional<Slot> sum;    ///< Once it is not empty.
  std::optional<Slot> inbox;  ///< For a neighbour's window that is added twice.

  /// How many whole windows of this size the edge gains.
  [[nodiscard]] std::uint32_t digit(std::uint32_t window) const { return wanted / window % 3; }
};

class AllReduceWriter {
 public:
  AllReduceWriter(std::uint32_t length, Sign sign) : ring_{.length = length}, sign_(sign) {}

  Ring write() && {
    const std::uint32_t last = last_window(ring_.length);
    const std::uint32_t upper = shortest_last_distance(ring_.length);
    std::array edges{Edge{1, upper}, Edge{-1, ring_.length - last - upper}};
    for (std::uint32_t window = 1; window < last; window *= 3) {
      ring_.rounds.emplace_back();
      triple(window, edges);
    }
    ring_.rounds.emplace_back();
    for (const Edge& edge : edges) {
      if (edge.wanted > 0) {
        take(edge.side, edge.wanted, edge.sum.value_or(kVector), kVector, kVector);
      }
    }
    return std::move(ring_);
  }

 private:
  void triple(std::uint32_t window, std::array<Edge, 2>& edges) {
    // An edge of just two windows is most of the new one, which saves a copy.
    for (std::size_t i = 0; i < edges.size(); ++i) {
      Edge& edge = edges[i];
      Edge& other = edges[1 - i];
      if (!edge.sum && edge.digit(window) == 2 && other.digit(window) == 0) {
        grow(other, window);
        const Slot sum = allot(edge.sum);
        take(edge.side, window, kVector, sum, kVector);
        take(other.side, window, kVector, kVector, sum);
        return;
      }
    }
    const std::array arrived{grow(edges[0], window), grow(edges[1], window)};
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (const std::optional<Slot> slot = arrived[i]) {
        add(*slot, kVector);
      } else {
        take(edges[i].side, window, kVector, kVector, kVector);
      }
    }
  }

  /// Returns where it left the window of the neighbour on the edge's side, if it needed that.
  std::optional<Slot> grow(Edge& edge, std::uint32_t window) {
    const std::uint32_t digit = edge.digit(window);
    const bool empty = !edge.sum;
    if (digit == 0 && empty) {
      return std::nullopt;
    }
    const Slot sum = allot(edge.sum);
    if (digit == 0) {
      take(edge.side, window, sum, sum, std::nullopt);
      return std::nullopt;
    }
    if (digit == 1 && empty) {
      take(edge.side, window, kVector, sum, std::nullopt);
      return sum;
    }
    if (digit == 2) {
      if (empty) {
        ring_.rounds.back().moves.push_back({.to = sum, .addend = std::nullopt});
      } else {
        take(-edge.side, window, sum, sum, kVector);
      }
    }
    const Slot inbox = allot(edge.inbox);
    take(edge.side, window, kVector, inbox, std::nullopt);
    add(inbox, sum);
    return inbox;
  }

  Slot allot(std::optional<Slot>& slot) {
    if (!slot) {
      slot = ++ring_.scratch_slots;
    }
    return *slot;
  }

  void take(Sign side, std::uint32_t distance, Slot from, Slot to, std::optional<Slot> addend) {
    ring_.rounds.back().moves.push_back(
        {.hops = -side * sign_ * static_cast<std::int32_t>(distance),
         .from = from,
         .to = to,
         .addend = addend});
  }

  void add(Slot from, Slot to) {
    ring_.rounds.back().moves.push_back({.from = from, .to = to, .addend = to});
  }

  Ring ring_;
  Sign sign_;
};

/// One round of the all-gather. Returns the blocks taken from above and from below, and marks them
/// held. Those that both peers hold even out the two messages.
std::array<std::vector<std::uint32_t>, 2> take_missing(std::vector<bool>& held,
                                                       std::uint32_t distance) {
  const auto length = static_cast<std::uint32_t>(held.size());
  std::array<std::vector<std::uint32_t>, 2> taken;
  std::vector<std::uint32_t> either;
  for (std::uint32_t block = 0; block < length; ++block) {
    const bool above = held[(block + length - distance) % length];
    const bool below = held[(block + distance) % length];
    if (!held[block] && (above || below)) {
      (above && below ? either : taken[above ? 0 : 1]).push_back(block);
    }
  }
  const std::size_t half = (taken[0].size() + taken[1].size() + either.size() + 1) / 2;
  for (const std::uint32_t block : either) {
    taken[taken[0].size() < half ? 0 : 1].push_back(block);
  }
  for (const auto& blocks : taken) {
    for (const std::uint32_t block : blocks) {
      held[block] = true;
    }
  }
  return taken;
}

}  // namespace

std::uint32_t shortest_last_distance(std::uint32_t length) {
  return (length - last_window(length) + 1) / 2;
}

std::uint32_t longest_last_distance(std::uint32_t length) {
  return std::min(last_window(length), length / 2);
}

Ring trivance_all_reduce(std::uint32_t length, Sign sign) {
  return AllReduceWriter(length, sign).write();
}

Ring trivance_scatter(std::uint32_t length, Sign sign, std::uint32_t last_distance) {
  Ring ring{.length = length, .blocks = length};
  std::vector<bool> held(length);
  held[0] = true;
  for (std::uint32_t window = last_window(length); window > 0; window /= 3) {
    const std::uint32_t distance = ring.rounds.empty() ? last_distance : window;
    const auto [above, below] = take_missing(held, distance);
    const std::int32_t hops = sign * static_cast<std::int32_t>(distance);
    ring.rounds.push_back({.place = place_by_stride(3 * window, length)});
    ring.give(0, hops, above, sign);
    ring.give(0, -hops, below, sign);
  }
  std::ranges::reverse(ring.rounds);
  return ring;
}

}  // namespace weft::torus::rings
