#include "model/workload/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/core/amounts.hpp"
#include "model/core/too_large.hpp"

namespace weft::workload {

std::vector<std::uint32_t> Workload::ranks_of(const Exchange& exchange) const {
  const bool has_all = in_step() || !exchange.writes.empty();
  std::vector<std::uint32_t> all(has_all ? ranks : exchange.parties.size());
  if (has_all) {
    std::iota(all.begin(), all.end(), 0);
  } else if (fold > 0 && exchange.algorithm) {
    all.resize(exchange.algorithm->ranks());
    std::ranges::generate(all, [&, place = 0U]() mutable {
      return exchange.parties[0].rank * fold + exchange.stride * place++;
    });
  } else {
    std::ranges::transform(exchange.parties, all.begin(),
                           [&](Party party) { return party.rank * std::max(fold, 1U); });
  }
  return all;
}

std::vector<std::vector<std::uint32_t>> Workload::groups_of(const Exchange& exchange) const {
  std::vector<std::vector<std::uint32_t>> all{ranks_of(exchange)};
  const std::uint32_t size = exchange.algorithm ? exchange.algorithm->ranks() : 1;
  for (std::uint32_t first = 1; first < fold; ++first) {
    if (first / exchange.stride % size == 0) {
      for (std::uint32_t& rank : all.emplace_back(std::vector(all[0]))) {
        rank += first;
      }
    }
  }
  return all;
}

std::uint64_t Workload::nodes() const {
  std::uint64_t count = 0;
  for (std::uint32_t rank = 0; rank < players(); ++rank) {
    count += trace(rank).nodes.size();
  }
  return count;
}

std::string Workload::origin(Party party) const {
  return trace(party.rank).origin(party.node) +
         (traces.size() == 1 && ranks > 1 ? fmt::format(" on GPU {}", party.rank) : "");
}

std::string Workload::name_of(const Exchange& exchange) const {
  const auto [rank, node] = exchange.parties.front();
  if (in_step() || !exchange.writes.empty()) {
    constexpr std::array<std::string_view, 4> kNames{"", "alltoall", "allreduce", "checkpoint"};
    return std::string(exchange.account == Account::kProgram
                           ? activities[node]
                           : kNames.at(static_cast<std::size_t>(exchange.account)));
  }
  const std::string& quoted = trace(rank).names[trace(rank).nodes[node].name];
  return quoted.size() <= 2 ? std::to_string(trace(rank).nodes[node].id)
                            : quoted.substr(1, quoted.size() - 2);
}

void Workload::lay_out_buffers(Bytes page_size, bool for_flows) {
  constexpr Bytes kMaxExtent{std::uint64_t{1} << 40U};
  extents.assign(ranks, Bytes(0));
  const auto needs_none = [&](const Exchange& exchange) {
    return !exchange.writes.empty() || (for_flows && exchange.flows_in_rounds());
  };
  struct Pool {
    Bytes largest;
    Bytes alignment;
    std::uint32_t calls = 0;
    std::vector<NetworkAddress> buffers;
  };
  std::vector<Pool> pools(pool ? groups : 0);
  for (const Exchange& exchange : exchanges) {
    if (pool && exchange.algorithm && !needs_none(exchange)) {
      Pool& own = pools[exchange.group];
      own.largest = std::max(own.largest, exchange.layout().extent());
      own.alignment = std::max(own.alignment, exchange.alignment);
    }
  }
  for (Exchange& exchange : exchanges) {
    if (needs_none(exchange)) {
      continue;
    }
    Pool* const own = pool && exchange.algorithm ? &pools[exchange.group] : nullptr;
    if (own != nullptr && own->calls++ >= *pool) {
      exchange.base = own->buffers[(own->calls - 1) % *pool];
      continue;
    }
    const std::vector<std::uint32_t> all = ranks_of(exchange);
    const std::size_t first_holder = exchange.is_message() ? 1 : 0;
    const auto holders = std::span(all).subspan(first_holder);
    Bytes offset;
    for (const std::uint32_t rank : holders) {
      offset = std::max(
          offset, round_up(extents[rank], own != nullptr ? own->alignment : exchange.alignment));
    }
    exchange.base = collective::Layout::kBase + offset;
    Bytes end = offset + exchange.size;
    if (own != nullptr) {
      own->buffers.push_back(exchange.base);
      end = offset + own->largest;
    } else if (exchange.algorithm) {
      end = offset + exchange.layout().extent();
    }
    if (end > kMaxExtent && !in_step() && !for_flows) {
      throw TooLarge(
          fmt::format("{}: with it, one GPU's buffers take {} bytes; allowed: at most {}",
                      origin(exchange.parties[first_holder]), end.value(), kMaxExtent.value()));
    }
    for (const std::uint32_t rank : holders) {
      extents[rank] = end;
    }
  }
  for (Bytes& extent : extents) {
    extent = round_up(extent, page_size);
  }
}

Exchange checkpoint(std::uint32_t ranks, Bytes size, std::uint32_t every) {
  Exchange all{.size = size, .parties = {{}}, .every = every, .account = Account::kCheckpoint};
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    all.writes.push_back({rank, kStorage});
  }
  return all;
}

Phases::Phases(std::uint32_t ranks) : workload_{.ranks = ranks} {
  workload_.exchange_numbers.emplace_back();
}

void Phases::compute(std::string_view activity, Picoseconds duration) {
  add(activity, {.duration = duration});
}

void Phases::exchange(std::string_view activity, Exchange exchange) {
  const auto number = static_cast<std::uint32_t>(workload_.exchanges.size());
  exchange.parties = {{0, static_cast<std::uint32_t>(trace_->nodes.size())}};
  workload_.exchanges.push_back(std::move(exchange));
  workload_.exchange_numbers[0].push_back(number);
  trace_->calls.emplace_back();
  add(activity, {.call = number, .kind = TraceNode::Kind::kCall});
}

void Phases::add(std::string_view activity, TraceNode node) {
  if (!trace_->nodes.empty()) {
    node.first_dependency = static_cast<std::uint32_t>(trace_->dependencies.size());
    node.dependencies = 1;
    trace_->dependencies.push_back(node.first_dependency);
  }
  trace_->nodes.push_back(node);
  workload_.activities.push_back(activity);
}

Workload Phases::finish(std::uint32_t iterations) {
  workload_.iterations = iterations;
  workload_.traces = {trace_.get(), 1};
  workload_.graphs.emplace_back(*trace_);
  workload_.owner = std::move(trace_);
  return std::move(workload_);
}

Workload lone_collective(std::string_view name, collective::AlgorithmPointer algorithm, Bytes size,
                         Bytes page_size) {
  Phases phases(algorithm->ranks());
  phases.exchange(name, {.size = size, .algorithm = std::move(algorithm), .alignment = page_size});
  return phases.finish(1);
}

}  // namespace weft::workload
