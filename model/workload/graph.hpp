// The order among one trace's nodes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/workload/trace.hpp"

namespace weft::workload {

class Graph {
 public:
  /// Throws `BadInput`, naming its nodes, if the dependencies close a cycle.
  explicit Graph(const Trace& trace);

  /// The nodes that depend on this one, in the order of the file.
  [[nodiscard]] std::span<const std::uint32_t> successors(std::uint32_t node) const {
    return std::span(successors_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

  /// The nodes that communicate, in the order in which they meet those of other ranks: that of the
  /// file, except that each comes after all that it depends on.
  [[nodiscard]] std::span<const std::uint32_t> calls() const { return calls_; }

  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  /// Those of one stream keep that order in it, or ranks could hold their streams for different
  /// calls. These give each stream's first, and the node after each of the trace's `calls`.
  [[nodiscard]] std::span<const std::uint32_t> first_in_streams() const { return first_; }
  [[nodiscard]] std::uint32_t next_in_stream(std::uint32_t call) const { return next_[call]; }

 private:
  void order_calls(const Trace& trace);

  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> successors_;
  std::vector<std::uint32_t> calls_;
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
};

}  // namespace weft::workload
