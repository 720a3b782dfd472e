#include "model/cluster/streams.hpp"

#include <numeric>

namespace weft::cluster {

Streams::Streams(const workload::Trace& trace, workload::Turns turns)
    : trace_(&trace),
      numbers_(trace.streams + 1),
      queues_(trace.streams + 3),
      behind_(trace.nodes.size(), kNone) {
  using enum workload::TraceNode::Kind;
  std::iota(numbers_.begin(), numbers_.end(), 0);
  for (const workload::TraceNode& node : trace.nodes) {
    if (turns == workload::Turns::kSerial && node.stream > 0 &&
        (node.kind == kCompute || node.kind == kHost)) {
      numbers_[node.stream] = trace.streams + (node.kind == kHost ? 1 : 2);
    }
  }
}

bool Streams::join(std::uint32_t node) {
  if (queue_of(node) == 0) {
    return true;
  }
  Queue& queue = queues_[queue_of(node)];
  (queue.first == kNone ? queue.first : behind_[queue.last]) = node;
  queue.last = node;
  return queue.first == node;
}

std::optional<std::uint32_t> Streams::leave(std::uint32_t node) {
  if (queue_of(node) == 0) {
    return std::nullopt;
  }
  queues_[queue_of(node)].first = behind_[node];
  return holder(node);
}

std::optional<std::uint32_t> Streams::holder(std::uint32_t node) const {
  const std::uint32_t first = queue_of(node) == 0 ? node : queues_[queue_of(node)].first;
  return first == kNone ? std::nullopt : std::optional(first);
}

}  // namespace weft::cluster
