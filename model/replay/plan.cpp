#include "model/replay/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"
#include "model/workloads/rooted.hpp"

namespace weft::replay {
namespace {

using workloads::Call;
using workloads::Collective;
using workloads::Operation;

/// In a barrier, each rank stores a flag of this size into every other.
constexpr Bytes kFlagSize{8};

Bytes round_up(Bytes size, Bytes unit) { return unit * ((size + unit - Bytes(1)) / unit); }

std::unique_ptr<workloads::Program> make_program(Operation operation, std::uint32_t ranks) {
  switch (operation) {
    case Operation::kAllReduce:
      return std::make_unique<workloads::AllPairs>(Collective::kAllReduce, ranks);
    case Operation::kAllToAll:
      return std::make_unique<workloads::AllPairs>(Collective::kAllToAll, ranks);
    case Operation::kReduceScatter:
      return std::make_unique<workloads::AllPairs>(Collective::kReduceScatter, ranks);
    case Operation::kReduce:
      return std::make_unique<workloads::ToRoot>(Collective::kAllReduce, ranks);
    case Operation::kGather:
      return std::make_unique<workloads::ToRoot>(Collective::kAllGather, ranks);
    case Operation::kBroadcast:
      return std::make_unique<workloads::FromRoot>(Collective::kAllReduce, ranks);
    case Operation::kScatter:
      return std::make_unique<workloads::FromRoot>(Collective::kReduceScatter, ranks);
    default:
      return std::make_unique<workloads::AllPairs>(Collective::kAllGather, ranks);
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

}  // namespace

Plan::Plan(std::span<const workloads::Trace> traces, std::uint32_t gpus, Alignment alignment,
           std::optional<torus::Shape> shape)
    : groups_(traces, gpus, std::move(shape)), alignment_(alignment), used_(gpus) {
  count_work();
  for (const workloads::Trace& each : traces) {
    graphs_.emplace_back(each);
  }

  std::map<Channel, std::pair<Queue, Queue>> messages;
  std::map<std::uint32_t, std::map<std::uint16_t, Queue>> collectives;  // By group and GPU.
  for (std::uint16_t gpu = 0; gpu < static_cast<std::uint16_t>(gpus); ++gpu) {
    exchange_numbers_.emplace_back(trace(gpu).calls.size());
    for (const std::uint32_t node : graph(gpu).calls()) {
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
}

Bytes Plan::extent(std::uint32_t gpu) const { return round_up(used_[gpu], alignment_.page); }

std::string Plan::origin(Party party) const {
  return trace(party.gpu).origin(party.node) +
         (groups_.repeats() && gpus() > 1 ? fmt::format(" on GPU {}", party.gpu) : "");
}

void Plan::count_work() {
  std::uint64_t calls = 0;
  for (std::uint32_t gpu = 0; gpu < gpus(); ++gpu) {
    nodes_ += trace(gpu).nodes.size();
    calls += trace(gpu).calls.size();
  }
  if (nodes_ > kMaxPlayedNodes || calls > kMaxPlayedCalls) {
    throw BadInput(fmt::format(
        "{}: {} GPUs would play {} nodes, of which {} communicate; allowed: at most {} and {}",
        trace(0).file, gpus(), nodes_, calls, kMaxPlayedNodes, kMaxPlayedCalls));
  }
  Picoseconds time;
  for (std::uint16_t gpu = 0; gpu < static_cast<std::uint16_t>(gpus()); ++gpu) {
    const std::vector<workloads::TraceNode>& nodes = trace(gpu).nodes;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      time += nodes[node].duration;
      if (time > workloads::kMaxTraceTime) {
        throw BadInput(fmt::format(
            "{}: the durations are too long; allowed: {} seconds on all GPUs together",
            origin({gpu, node}), workloads::kMaxTraceTime / Picoseconds(1'000'000'000'000)));
      }
    }
  }
}

void Plan::match_messages(const Channel& channel, const Queue& sends, const Queue& receives) {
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

void Plan::match_collectives(std::uint32_t number, std::map<std::uint16_t, Queue>& queues) {
  const Group& group = groups_[number];
  const Queue& longest = std::ranges::max_element(queues, {}, [](const auto& entry) {
                           return entry.second.size();
                         })->second;
  for (std::size_t ordinal = 0; ordinal < longest.size(); ++ordinal) {
    std::vector<Party> parties;
    for (const std::uint16_t gpu : group.gpus) {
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

void Plan::check_agreement(Party first, Party other, std::size_t ordinal,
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

void Plan::add_collective(std::uint32_t group, std::vector<Party> parties) {
  const Party first = parties.front();
  const Call& asked = call(first);
  const std::uint16_t root = groups_.root_of(first.gpu, first.node, groups_[group]);
  std::rotate(parties.begin(), parties.begin() + root, parties.end());
  std::unique_ptr<workloads::Program>& made = programs_[{asked.operation, parties.size()}];
  if (!made) {
    made = make_program(asked.operation, static_cast<std::uint32_t>(parties.size()));
  }
  const Bytes input = asked.operation == Operation::kBarrier ? kFlagSize : asked.size;
  const Bytes size =
      made->shape().collective == Collective::kAllGather ? input * parties.size() : input;
  if (size > workloads::kMaxOperationSize) {
    throw BadInput(fmt::format("{}: it gathers {} bytes; allowed: at most {}", origin(first),
                               size.value(), workloads::kMaxOperationSize.value()));
  }
  add({.operation = asked.operation, .size = size, .parties = std::move(parties), .group = group});
}

/// Its buffers lie at the same addresses on all GPUs that hold them, past all earlier ones.
void Plan::add(Exchange exchange) {
  const auto holders = std::span(exchange.parties).subspan(exchange.is_message() ? 1 : 0);
  Bytes offset;
  for (const Party& party : holders) {
    offset = std::max(offset, round_up(used_[party.gpu], alignment_.of(exchange.size)));
  }
  exchange.base = fabric::Layout::kBase + offset;
  const Bytes end = offset + (exchange.is_message() ? exchange.size : layout(exchange).extent());
  if (end > kMaxExtent) {
    throw BadInput(fmt::format("{}: with it, one GPU's buffers take {} bytes; allowed: at most {}",
                               origin(holders.front()), end.value(), kMaxExtent.value()));
  }
  for (const Party& party : holders) {
    used_[party.gpu] = end;
  }
  for (const Party& party : exchange.parties) {
    exchange_numbers_[party.gpu][trace(party.gpu).nodes[party.node].call] =
        static_cast<std::uint32_t>(exchanges_.size());
  }
  exchanges_.push_back(std::move(exchange));
}

}  // namespace weft::replay
