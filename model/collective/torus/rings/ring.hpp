// An algorithm on one ring, as a table. A schedule weaves one for each dimension into a torus.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace weft::torus::rings {

/// A mirrored twin multiplies its distances by -1.
using Sign = std::int32_t;

/// Where a node keeps a sum: its vector, or scratch of the same size, counted from 1.
using Slot = std::uint8_t;
inline constexpr Slot kVector = 0;

/// `to` on the node `hops` away becomes the sender's `from`, plus that node's `addend`.
struct Move {
  std::uint32_t sender = 0;
  std::int32_t hops = 0;  ///< 0 within a node, where the addend can only be `to`.
  Slot from = kVector;
  Slot to = kVector;
  std::optional<Slot> addend = kVector;

  /// It carries the blocks `(origin + offset) % modulus`, for each of `Ring::offsets[list]`.
  std::uint32_t origin = 0;
  std::uint32_t list = 0;
  std::uint32_t modulus = 1;

  /// The same move by the node that lies `nodes` further up.
  [[nodiscard]] Move shifted(std::uint32_t nodes) const {
    Move move = *this;
    move.sender += nodes;
    move.origin += nodes;
    return move;
  }
};

/// All messages leave first. Then the moves take effect in order.
struct Round {
  /// Divides the ring's length. The moves' senders lie below it, and repeat at this distance.
  std::uint32_t period = 1;
  std::vector<Move> moves;
  /// A sort key that brings together the blocks which stay together. It may be empty.
  std::function<std::uint32_t(std::uint32_t block)> place;
};

/// With one block it is a whole all-reduce. With more it is a reduce-scatter, in which a node gives
/// up the blocks that it sends and node 0 always holds the most.
struct Ring {
  std::uint32_t length = 1;
  std::uint32_t blocks = 1;
  Slot scratch_slots = 0;
  std::vector<Round> rounds;
  std::vector<std::vector<std::uint32_t>> offsets{{0}};
  /// The nodes of a whole all-reduce that hold nothing between its first round and its last.
  std::vector<std::uint32_t> resting;

  [[nodiscard]] bool scatters() const { return blocks > 1; }
  [[nodiscard]] std::uint32_t count(const Move& move) const {
    return static_cast<std::uint32_t>(offsets[move.list].size());
  }
  [[nodiscard]] std::vector<std::uint32_t> carried(const Move& move) const;

  /// For each node, the blocks that it holds once `done` rounds are over.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> held(std::uint32_t done) const;

  /// Adds to the last round a message of the blocks that lie `sign` times these distances from its
  /// sender, if there are any.
  void give(std::uint32_t sender, std::int32_t hops, const std::vector<std::uint32_t>& distances,
            Sign sign);

  /// Calls `visit(move)` in order, for every node that makes the move.
  template <typename Visit>
  void for_each_move(std::uint32_t round, Visit visit) const {
    for (const Move& move : rounds[round].moves) {
      for (std::uint32_t shift = 0; shift < length; shift += rounds[round].period) {
        visit(move.shifted(shift));
      }
    }
  }
};

constexpr std::uint32_t wrapped(std::int64_t position, std::uint32_t length) {
  return static_cast<std::uint32_t>((position % length + length) % length);
}

/// The shorter way to the same node, for less than once round. A tie keeps its direction.
constexpr std::int32_t shortest(std::int32_t hops, std::uint32_t length) {
  const auto around = static_cast<std::int32_t>(length);
  return 2 * hops > around ? hops - around : 2 * hops < -around ? hops + around : hops;
}

/// A `Round::place` for sets of blocks that lie `stride` apart: the residue if the stride divides
/// `blocks`, and otherwise the position on a walk of that stride.
std::function<std::uint32_t(std::uint32_t)> place_by_stride(std::uint32_t stride,
                                                            std::uint32_t blocks);

}  // namespace weft::torus::rings
