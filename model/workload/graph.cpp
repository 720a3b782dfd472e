#include "model/workload/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::workload {
namespace {

constexpr std::size_t kMostNodesShown = 8;

struct Visit {
  std::uint32_t node;
  std::uint32_t dependencies_seen = 0;
};

/// The last node of `path` depends on `again`, which is on it too.
[[noreturn]] void refuse_cycle(const Trace& trace, std::span<const Visit> path,
                               std::uint32_t again) {
  const std::span cycle(std::ranges::find(path, again, &Visit::node), path.end());
  std::string ids;
  for (const Visit& visit : cycle.first(std::min(cycle.size(), kMostNodesShown))) {
    ids += fmt::format("{} -> ", trace.nodes[visit.node].id);
  }
  if (cycle.size() > kMostNodesShown) {
    ids += fmt::format("({} more) -> ", cycle.size() - kMostNodesShown);
  }
  throw BadInput(fmt::format("{}: its data dependencies close a cycle: {}{}", trace.origin(again),
                             ids, trace.nodes[again].id));
}

}  // namespace

Graph::Graph(const Trace& trace)
    : starts_(trace.nodes.size() + 1),
      successors_(trace.dependencies.size()),
      first_(trace.streams + 1, kNone),
      next_(trace.calls.size()) {
  for (const std::uint32_t awaited : trace.dependencies) {
    ++starts_[awaited + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::uint32_t> next = starts_;
  for (std::uint32_t node = 0; node < trace.nodes.size(); ++node) {
    for (const std::uint32_t awaited : trace.dependencies_of(node)) {
      successors_[next[awaited]++] = node;
    }
  }
  order_calls(trace);
  for (std::size_t n = calls_.size(); n-- > 0;) {
    const TraceNode& node = trace.nodes[calls_[n]];
    next_[node.call] = std::exchange(first_[node.stream], calls_[n]);
  }
}

/// A depth-first search, with its own stack because a chain may be millions of nodes long.
void Graph::order_calls(const Trace& trace) {
  enum class Mark : std::uint8_t { kNew, kOnPath, kDone };
  std::vector<Mark> marks(trace.nodes.size(), Mark::kNew);
  std::vector<Visit> path;
  const auto is_call = [&](std::uint32_t node) {
    return trace.nodes[node].kind == TraceNode::Kind::kCall;
  };
  const auto enter = [&](std::uint32_t node) {
    if (marks[node] == Mark::kOnPath) {
      refuse_cycle(trace, path, node);
    }
    if (marks[node] == Mark::kNew) {
      marks[node] = Mark::kOnPath;
      path.push_back({node});
    }
  };
  const auto search_from = [&](std::uint32_t start) {
    for (enter(start); !path.empty();) {
      const std::uint32_t node = path.back().node;
      if (path.back().dependencies_seen < trace.nodes[node].dependencies) {
        enter(trace.dependencies_of(node)[path.back().dependencies_seen++]);
        continue;
      }
      marks[node] = Mark::kDone;
      path.pop_back();
      if (is_call(node)) {
        calls_.push_back(node);
      }
    }
  };
  for (const bool calls : {true, false}) {
    for (std::uint32_t node = 0; node < trace.nodes.size(); ++node) {
      if (is_call(node) == calls) {
        search_from(node);
      }
    }
  }
}

}  // namespace weft::workload
