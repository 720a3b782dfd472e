// Whose turn it is on one GPU and its host.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/workload/workload.hpp"

namespace weft::cluster {

/// A node without a stream always has its turn.
class Streams {
 public:
  /// The trace outlives it.
  Streams(const workload::Trace& trace, workload::Turns turns);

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

  const workload::Trace* trace_;
  std::vector<std::uint32_t> numbers_;  ///< Of each stream's queue. 0 is none.
  std::vector<Queue> queues_;
  std::vector<std::uint32_t> behind_;  ///< The node after each in its queue.
};

}  // namespace weft::cluster
