// Whose turn it is on one GPU and its host.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/workloads/trace.hpp"

namespace weft::replay {

/// Which nodes take turns, in the order in which they become ready.
enum class Turns : std::uint8_t {
  kStreams,  ///< Those of one stream of a GPU, or of one thread of its host.
  kSerial,   ///< Also all that compute on a GPU, and all on its host.
};

inline constexpr std::array<std::string_view, 2> kTurnsNames{"streams", "serial"};

/// A node without a stream always has its turn.
class Streams {
 public:
  /// The trace outlives it.
  Streams(const workloads::Trace& trace, Turns turns);

  /// Puts the node at the end of its queue, and returns whether it has its turn at once.
  bool join(std::uint32_t node);
  /// Ends this node's turn, and returns the node whose turn begins.
  std::optional<std::uint32_t> leave(std::uint32_t node);
  /// Who has the turn where this node wants it, if anyone has.
  [[nodiscard]] std::optional<std::uint32_t> holder(std::uint32_t node) const;

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Queue {
    std::uint32_t first = kNone;
    std::uint32_t last = kNone;
  };

  [[nodiscard]] std::uint32_t queue_of(std::uint32_t node) const {
    return numbers_[trace_->nodes[node].stream];
  }

  const workloads::Trace* trace_;
  std::vector<std::uint32_t> numbers_;  ///< Of each stream's queue. 0 is none.
  std::vector<Queue> queues_;
  std::vector<std::uint32_t> behind_;  ///< The node after each in its queue.
};

}  // namespace weft::replay
