#include "model/workload/traced.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <map>
#include <tuple>
#include "model/core/errors.hpp"
#include "model/core/limits.hpp"
#include "model/workload/groups.hpp"

namespace weft::workload {
namespace {

using collective::Collective;

/// In a barrier, each rank stores a flag of this size into every other.
constexpr Bytes kFlagSize{8};

/// On all GPUs, so with each repetition of a lone trace.
constexpr std::uint64_t kMaxPlayedNodes = 1U << 27U;
constexpr std::uint64_t kMaxPlayedCalls = 1U << 23U;

/// Each operation is an all-pairs collective, perhaps narrowed to a root.
std::pair<Collective, collective::Root> form_of(Operation operation) {
  using collective::Root;
  switch (operation) {
    case Operation::kAllReduce:
      return {Collective::kAllReduce, Root::kNone};
    case Operation::kAllToAll:
      return {Collective::kAllToAll, Root::kNone};
    case Operation::kReduceScatter:
      return {Collective::kReduceScatter, Root::kNone};
    case Operation::kReduce:
      return {Collective::kAllReduce, Root::kSink};
    case Operation::kGather:
      return {Collective::kAllGather, Root::kSink};
    case Operation::kBroadcast:
      return {Collective::kAllReduce, Root::kSource};
    case Operation::kScatter:
      return {Collective::kReduceScatter, Root::kSource};
    default:
      return {Collective::kAllGather, Root::kNone};
  }
}

std::string describe(const Call& call) {
  return fmt::format("{} of {} bytes{}", name(call.operation), call.size.value(),
                     call.peer ? fmt::format(" with root {}", *call.peer) : "");
}

std::string describe(std::size_t ordinal, const Group& group, std::uint32_t gpus) {
  const std::string unnamed =
      group.gpus.size() == gpus
          ? "all ranks"
          : fmt::format("the {} ranks that its involved_dim spans", group.gpus.size());
  return fmt::format("collective {} of {}", ordinal + 1,
                     group.name.empty() ? unnamed : "process group " + group.name);
}

class Matcher {
 public:
  Matcher(std::span<const Trace> traces, std::uint32_t gpus, Alignment alignment,
          std::optional<torus::Shape> shape);

  Workload take() { return std::move(workload_); }

 private:
  /// The calls of one GPU that meet those of others in order.
  using Queue = std::vector<Party>;
  /// Sender, receiver, tag and group.
  using Channel = std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, std::string_view>;

  [[nodiscard]] std::uint32_t gpus() const { return groups_.gpus(); }
  [[nodiscard]] const Trace& trace(std::uint32_t gpu) const { return groups_.trace(gpu); }
  [[nodiscard]] const Call& call(Party party) const {
    return trace(party.rank).call_of(party.node);
  }
  [[nodiscard]] std::string origin(Party party) const { return workload_.origin(party); }
  void count_work() const;
  void match_messages(const Channel& channel, const Queue& sends, const Queue& receives);
  void match_collectives(std::uint32_t number, std::map<std::uint32_t, Queue>& queues);
  void check_agreement(Party first, Party other, std::size_t ordinal, const Group& group) const;
  void add_collective(std::uint32_t group, std::vector<Party> parties);
  void add(Exchange exchange);

  Groups groups_;
  Alignment alignment_;
  Workload workload_;
  /// By operation and ranks.
  std::map<std::pair<Operation, std::size_t>, collective::AlgorithmPointer> algorithms_;
};

Matcher::Matcher(std::span<const Trace> traces, std::uint32_t gpus, Alignment alignment,
                 std::optional<torus::Shape> shape)
    : groups_(traces, gpus, std::move(shape)),
      alignment_(alignment),
      workload_{.ranks = gpus, .traces = traces} {
  count_work();
  for (const Trace& each : traces) {
    workload_.graphs.emplace_back(each);
  }

  std::map<Channel, std::pair<Queue, Queue>> messages;
  std::map<std::uint32_t, std::map<std::uint32_t, Queue>> collectives;  // By group and GPU.
  for (std::uint32_t gpu = 0; gpu < gpus; ++gpu) {
    workload_.exchange_numbers.emplace_back(trace(gpu).calls.size());
    for (const std::uint32_t node : workload_.graph(gpu).calls()) {
      const Party party{gpu, node};
      const Call& asked = call(party);
      const std::string_view group = trace(gpu).names[asked.group];
      if (asked.operation == Operation::kSend) {
        messages[{gpu, groups_.peer_of(gpu, node), asked.tag, group}].first.push_back(party);
      } else if (asked.operation == Operation::kReceive) {
        messages[{groups_.peer_of(gpu, node), gpu, asked.tag, group}].second.push_back(party);
      } else {
        collectives[groups_.group_of(gpu, node)][gpu].push_back(party);
      }
    }
  }
  for (auto& [group, queues] : collectives) {
    match_collectives(group, queues);
  }
  for (const auto& [channel, queues] : messages) {
    match_messages(channel, queues.first, queues.second);
  }
  workload_.groups = static_cast<std::uint32_t>(groups_.size());
  workload_.groups_cut_short = groups_.cut_short();
}

void Matcher::count_work() const {
  std::uint64_t played = 0;
  std::uint64_t calls = 0;
  for (std::uint32_t gpu = 0; gpu < gpus(); ++gpu) {
    played += trace(gpu).nodes.size();
    calls += trace(gpu).calls.size();
  }
  if (played > kMaxPlayedNodes || calls > kMaxPlayedCalls) {
    throw BadInput(fmt::format(
        "{}: {} GPUs would play {} nodes, of which {} communicate; allowed: at most {} and {}",
        trace(0).file, gpus(), played, calls, kMaxPlayedNodes, kMaxPlayedCalls));
  }
  Picoseconds time;
  for (std::uint32_t gpu = 0; gpu < gpus(); ++gpu) {
    const std::vector<TraceNode>& nodes = trace(gpu).nodes;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      time += nodes[node].duration;
      if (time > kMaxTraceTime) {
        throw BadInput(
            fmt::format("{}: the durations are too long; allowed: {} seconds on all GPUs together",
                        origin({gpu, node}), kMaxTraceTime / Picoseconds(1'000'000'000'000)));
      }
    }
  }
}

void Matcher::match_messages(const Channel& channel, const Queue& sends, const Queue& receives) {
  const auto [sender, receiver, number, group] = channel;
  const std::string tag =
      fmt::format("{}{}{}", number, group.empty() ? "" : " in process group ", group);
  if (sends.size() > receives.size()) {
    throw BadInput(fmt::format("{}: it sends to rank {} with tag {}, and no node of {} receives it",
                               origin(sends[receives.size()]), receiver, tag,
                               trace(receiver).file));
  }
  if (receives.size() > sends.size()) {
    throw BadInput(
        fmt::format("{}: it receives from rank {} with tag {}, and no node of {} sends it",
                    origin(receives[sends.size()]), sender, tag, trace(sender).file));
  }
  for (std::size_t n = 0; n < sends.size(); ++n) {
    const Bytes size = call(sends[n]).size;
    if (call(receives[n]).size != size) {
      throw BadInput(fmt::format("{}: it receives {} bytes, but {} sends {}", origin(receives[n]),
                                 call(receives[n]).size.value(), origin(sends[n]), size.value()));
    }
    // An empty message still has to tell its receiver.
    add({.size = std::max(size, Bytes(1)), .parties = {sends[n], receives[n]}});
  }
}

void Matcher::match_collectives(std::uint32_t number, std::map<std::uint32_t, Queue>& queues) {
  const Group& group = groups_[number];
  const Queue& longest = std::ranges::max_element(queues, {}, [](const auto& entry) {
                           return entry.second.size();
                         })->second;
  for (std::size_t ordinal = 0; ordinal < longest.size(); ++ordinal) {
    std::vector<Party> parties;
    for (const std::uint32_t gpu : group.gpus) {
      const Queue& queue = queues[gpu];
      if (ordinal >= queue.size()) {
        throw BadInput(fmt::format("{}: the ranks disagree: it is {}, but {} has {} of those",
                                   origin(longest[ordinal]), describe(ordinal, group, gpus()),
                                   trace(gpu).file, queue.size()));
      }
      parties.push_back(queue[ordinal]);
      check_agreement(parties.front(), parties.back(), ordinal, group);
    }
    add_collective(number, std::move(parties));
  }
}

void Matcher::check_agreement(Party first, Party other, std::size_t ordinal,
                              const Group& group) const {
  const auto terms = [&](Party party) {
    return std::tuple(call(party).operation, call(party).size, call(party).peer);
  };
  if (terms(first) != terms(other)) {
    throw BadInput(fmt::format("{}: the ranks disagree on {}: here it is {}, but in {} it is {}",
                               origin(other), describe(ordinal, group, gpus()),
                               describe(call(other)), origin(first), describe(call(first))));
  }
}

void Matcher::add_collective(std::uint32_t group, std::vector<Party> parties) {
  const Party first = parties.front();
  const Call& asked = call(first);
  const std::uint32_t root = groups_.root_of(first.rank, first.node, groups_[group]);
  std::rotate(parties.begin(), parties.begin() + root, parties.end());
  const auto [kind, rooted] = form_of(asked.operation);
  collective::AlgorithmPointer& made = algorithms_[{asked.operation, parties.size()}];
  if (!made) {
    made = collective::all_pairs(kind, static_cast<std::uint32_t>(parties.size()), rooted);
  }
  const Bytes input = asked.operation == Operation::kBarrier ? kFlagSize : asked.size;
  const Bytes size = kind == Collective::kAllGather ? input * parties.size() : input;
  if (size > kMaxOperationSize) {
    throw BadInput(fmt::format("{}: it gathers {} bytes; allowed: at most {}", origin(first),
                               size.value(), kMaxOperationSize.value()));
  }
  add({.size = size,
       .algorithm = made,
       .parties = std::move(parties),
       .group = group,
       .open = rooted == collective::Root::kNone ? std::optional(kind) : std::nullopt});
}

void Matcher::add(Exchange exchange) {
  exchange.alignment = alignment_.of(exchange.size);
  for (const Party& party : exchange.parties) {
    workload_.exchange_numbers[party.rank][trace(party.rank).nodes[party.node].call] =
        static_cast<std::uint32_t>(workload_.exchanges.size());
  }
  workload_.exchanges.push_back(std::move(exchange));
}

}  // namespace

Workload traced(std::span<const Trace> traces, std::uint32_t gpus, Alignment alignment,
                std::optional<torus::Shape> shape) {
  check_range("the number of GPUs that play a trace", gpus, {1, kMostTracedGpus});
  if (traces.size() > 1 && gpus != traces.size()) {
    throw BadInput(fmt::format(
        "{}: the trace ends with rank {}, but --gpus is {}; only a trace of one rank is repeated",
        traces.back().file, traces.size() - 1, gpus));
  }
  return Matcher(traces, gpus, alignment, std::move(shape)).take();
}

Workload traced(std::vector<Trace>&& traces, Alignment alignment) {
  const auto kept = std::make_shared<const std::vector<Trace>>(std::move(traces));
  Workload workload = traced(*kept, static_cast<std::uint32_t>(kept->size()), alignment);
  workload.owner = kept;
  return workload;
}

}  // namespace weft::workload
