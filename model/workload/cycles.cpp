#include "model/workload/cycles.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <span>
#include <utility>

namespace weft::workload {
namespace {

using Numbers = std::vector<std::uint32_t>;

constexpr std::uint32_t kNone = ~std::uint32_t{0};

/// For each node, the dependencies on it.
class Dependents {
 public:
  struct Edge {
    std::uint32_t node;
    bool droppable;
  };

  Dependents(const Trace& trace, const std::vector<bool>& droppable)
      : ends_(trace.nodes.size() + 1), edges_(trace.dependencies.size()) {
    for (const std::uint32_t awaited : trace.dependencies) {
      ++ends_[awaited + 1];
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    for (std::uint32_t node = 0, edge = 0; node < trace.nodes.size(); ++node) {
      for (const std::uint32_t awaited : trace.dependencies_of(node)) {
        edges_[ends_[awaited]++] = {node, droppable[edge++]};
      }
    }
  }

  [[nodiscard]] std::span<const Edge> of(std::uint32_t node) const {
    return std::span(edges_).first(ends_[node]).subspan(node == 0 ? 0 : ends_[node - 1]);
  }

 private:
  Numbers ends_;
  std::vector<Edge> edges_;
};

/// Two nodes get the same number if each depends on the other, by Kosaraju's two searches.
Numbers components(const Trace& trace, const Dependents& dependents) {
  Numbers finished;
  Numbers followed(trace.nodes.size(), kNone);  // How many of each node's dependencies.
  Numbers stack;
  const auto enter = [&](std::uint32_t node) {
    if (followed[node] == kNone) {
      followed[node] = 0;
      stack.push_back(node);
    }
  };
  for (std::uint32_t start = 0; start < trace.nodes.size(); ++start) {
    for (enter(start); !stack.empty();) {
      if (const std::uint32_t node = stack.back();
          followed[node] < trace.nodes[node].dependencies) {
        enter(trace.dependencies_of(node)[followed[node]++]);
      } else {
        finished.push_back(node);
        stack.pop_back();
      }
    }
  }

  Numbers component(trace.nodes.size(), kNone);
  for (; !finished.empty(); finished.pop_back()) {
    const auto reach = [&](std::uint32_t node) {
      if (component[node] == kNone) {
        component[node] = finished.back();
        stack.push_back(node);
      }
    };
    for (reach(finished.back()); !stack.empty();) {
      const std::uint32_t node = stack.back();
      stack.pop_back();
      for (const Dependents::Edge edge : dependents.of(node)) {
        reach(edge.node);
      }
    }
  }
  return component;
}

/// Each node's place in an order of its component: after all that it depends on where some node can
/// be, and otherwise after all that it must. `kNone` behind a cycle that cannot be broken.
Numbers places(const Dependents& dependents, const Numbers& component) {
  Numbers left(component.size());  // Of each node's dependencies within its component.
  Numbers firm(component.size());  // Those of them that cannot be dropped.
  const auto for_each_dependent = [&](std::uint32_t node, auto visit) {
    for (const Dependents::Edge edge : dependents.of(node)) {
      if (component[edge.node] == component[node]) {
        visit(edge.node, edge.droppable ? 0U : 1U);
      }
    }
  };
  using Offer = std::pair<bool, std::uint32_t>;  // Whether it takes a drop, and the node.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  const auto offer = [&](std::uint32_t node) {
    if (firm[node] == 0) {
      offers.emplace(left[node] > 0, node);
    }
  };
  for (std::uint32_t node = 0; node < component.size(); ++node) {
    for_each_dependent(node, [&](std::uint32_t dependent, std::uint32_t is_firm) {
      ++left[dependent];
      firm[dependent] += is_firm;
    });
  }
  for (std::uint32_t node = 0; node < component.size(); ++node) {
    if (left[node] > 0) {
      offer(node);
    }
  }

  Numbers place(component.size(), kNone);
  for (std::uint32_t placed = 0; !offers.empty();) {
    const std::uint32_t node = offers.top().second;
    offers.pop();
    if (place[node] == kNone) {
      place[node] = placed++;
      for_each_dependent(node, [&](std::uint32_t dependent, std::uint32_t is_firm) {
        --left[dependent];
        firm[dependent] -= is_firm;
        offer(dependent);
      });
    }
  }
  return place;
}

}  // namespace

std::vector<std::uint32_t> break_cycles(Trace& trace, const std::vector<bool>& droppable) {
  if (std::find(droppable.begin(), droppable.end(), true) == droppable.end()) {
    return {};
  }
  const Dependents dependents(trace, droppable);
  const Numbers component = components(trace, dependents);
  const Numbers place = places(dependents, component);

  Numbers kept;
  Numbers losers;
  for (std::uint32_t node = 0, edge = 0; node < trace.nodes.size(); ++node) {
    const auto first = static_cast<std::uint32_t>(kept.size());
    for (const std::uint32_t awaited : trace.dependencies_of(node)) {
      const bool closes = component[awaited] == component[node] && place[awaited] >= place[node];
      if (droppable[edge++] && closes) {
        losers.push_back(node);
      } else {
        kept.push_back(awaited);
      }
    }
    trace.nodes[node].first_dependency = first;
    trace.nodes[node].dependencies = static_cast<std::uint32_t>(kept.size()) - first;
  }
  trace.dependencies = std::move(kept);
  return losers;
}

}  // namespace weft::workload
