#include "model/workload/transformer/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/core/amounts.hpp"
#include "model/core/too_large.hpp"

namespace weft::workload {
namespace {

using Kind = TraceNode::Kind;

struct CircleFacts {
  Parallelism kind;
  std::string_view name;
  Circle shares_with;  ///< Whose group of GPUs it is.
};

constexpr std::array<CircleFacts, kCircles> kCircleFacts{{
    {Parallelism::kTensor, "tp", Circle::kTensor},
    {Parallelism::kExpert, "ep.dispatch", Circle::kDispatch},
    {Parallelism::kExpert, "ep.combine", Circle::kDispatch},
    {Parallelism::kContext, "cp", Circle::kContext},
    {Parallelism::kData, "dp", Circle::kData},
    {Parallelism::kData, "dp.experts", Circle::kExpertData},
}};

std::uint32_t group_of(const Call& call) {
  return static_cast<std::uint32_t>(kCircleFacts.at(call.group).shares_with);
}

collective::AlgorithmPointer algorithm_for(const Stages& stages, const Call& call) {
  const std::uint32_t ranks = stages.circles.at(call.group).count;
  if (call.operation != Operation::kAllToAll || stages.routing.empty()) {
    return collective::all_pairs(collective_of(call.operation), ranks);
  }
  const bool goes_back = static_cast<Circle>(call.group) == Circle::kCombine;
  std::vector<Bytes> sizes;
  for (std::size_t pair = 0; pair < stages.routing.size(); ++pair) {
    const double share = stages.routing[goes_back ? pair % ranks * ranks + pair / ranks : pair];
    sizes.emplace_back(std::llround(share * real(call.size)));
  }
  return collective::uneven_all_to_all(ranks, std::move(sizes));
}

}  // namespace

Stages::Stages(const Layout& layout, std::uint32_t gpus)
    : gpus_in_each(gpus / layout.pp),
      circles{{{layout.tp, 1},
               {layout.ep, 1},
               {layout.ep, 1},
               {layout.cp, layout.tp},
               {gpus_in_each / layout.tp, layout.tp},
               {gpus_in_each / layout.ep, layout.ep}}} {}

collective::Collective collective_of(Operation operation) {
  using collective::Collective;
  switch (operation) {
    case Operation::kAllReduce:
      return Collective::kAllReduce;
    case Operation::kAllGather:
      return Collective::kAllGather;
    case Operation::kReduceScatter:
      return Collective::kReduceScatter;
    default:
      return Collective::kAllToAll;
  }
}

std::array<double, kParallelismNames.size()> bytes_by_kind(const Stages& stages) {
  std::array<double, kParallelismNames.size()> bytes{};
  for (const Trace& trace : stages.traces) {
    for (const Call& call : trace.calls) {
      const double factor = call.is_message()
                                ? (call.operation == Operation::kSend ? 1 : 0)
                                : collective::bus_factor(collective_of(call.operation),
                                                         stages.circles.at(call.group).count);
      bytes.at(static_cast<std::size_t>(call.kind)) +=
          factor * real(call.size) / static_cast<double>(stages.traces.size());
    }
  }
  return bytes;
}

Workload folded(Stages stages, Alignment alignment, bool library_chooses) {
  const auto traces = std::make_shared<const std::vector<Trace>>(std::move(stages.traces));
  const auto count = static_cast<std::uint32_t>(traces->size());
  Workload workload{.ranks = count * stages.gpus_in_each,
                    .traces = *traces,
                    .owner = traces,
                    .groups = count * static_cast<std::uint32_t>(kCircles),
                    .fold = stages.gpus_in_each};
  std::map<std::tuple<std::uint32_t, Operation, Bytes>, collective::AlgorithmPointer> algorithms;
  std::map<std::uint64_t, std::uint32_t> messages;  // By their tags.
  for (std::uint32_t stage = 0; stage < count; ++stage) {
    const Trace& trace = (*traces)[stage];
    workload.graphs.emplace_back(trace);
    std::vector<std::uint32_t>& numbers = workload.exchange_numbers.emplace_back();
    for (std::uint32_t node = 0; node < trace.nodes.size(); ++node) {
      if (trace.nodes[node].kind != Kind::kCall) {
        continue;
      }
      const Call& call = trace.call_of(node);
      const auto next = static_cast<std::uint32_t>(workload.exchanges.size());
      numbers.push_back(call.is_message() ? messages.try_emplace(call.tag, next).first->second
                                          : next);
      if (numbers.back() == next) {
        workload.exchanges.push_back({.size = call.size,
                                      .parties = std::vector<Party>(call.is_message() ? 2 : 1),
                                      .alignment = alignment.of(call.size)});
      }
      Exchange& exchange = workload.exchanges[numbers.back()];
      exchange.parties[call.operation == Operation::kReceive ? 1 : 0] = {stage, node};
      if (call.is_message()) {
        continue;
      }
      collective::AlgorithmPointer& algorithm = algorithms[{call.group, call.operation, call.size}];
      exchange.algorithm = algorithm = algorithm ? algorithm : algorithm_for(stages, call);
      exchange.group = stage * static_cast<std::uint32_t>(kCircles) + group_of(call);
      exchange.stride = stages.circles.at(call.group).stride;
      if (library_chooses && call.operation != Operation::kAllToAll) {
        exchange.open = collective_of(call.operation);
      }
    }
  }
  return workload;
}

std::vector<Trace> for_each_gpu(const Stages& stages) {
  constexpr std::uint64_t kMostNodes = kMaxTraceNodes / 2;
  const std::uint32_t each = stages.gpus_in_each;
  std::uint64_t nodes = 0;
  for (const Trace& trace : stages.traces) {
    nodes += trace.nodes.size() * each;
  }
  if (stages.traces.size() * each > collective::kMaxRanks || nodes > kMostNodes) {
    throw TooLarge(fmt::format(
        "a graph for each of {} GPUs has {} nodes in all; allowed in a trace or with packets: {} "
        "GPUs and {} nodes",
        stages.traces.size() * each, nodes, collective::kMaxRanks, kMostNodes));
  }
  if (!stages.routing.empty()) {
    throw BadInput(
        "a trace cannot say how an All-to-All is divided; allowed in a trace or with "
        "packets: balanced routing");
  }
  std::vector<Trace> all;
  for (std::uint32_t rank = 0; rank < stages.traces.size() * each; ++rank) {
    Trace& trace = all.emplace_back(stages.traces[rank / each]);
    trace.rank = rank;
    const auto first_group = static_cast<std::uint32_t>(trace.names.size());
    for (std::size_t circle = 0; circle < kCircles; ++circle) {
      const auto [count, stride] = stages.circles.at(circle);
      trace.names.push_back(fmt::format("'{} {}'", kCircleFacts.at(circle).name,
                                        rank - rank % each / stride % count * stride));
    }
    for (Call& call : trace.calls) {
      if (call.is_message()) {
        call.peer = call.peer.value_or(0) * each + rank % each;
        continue;
      }
      if (call.operation == Operation::kAllGather) {
        call.size = Bytes(call.size.value() / stages.circles.at(call.group).count);
      }
      call.group = first_group + group_of(call);
    }
  }
  return all;
}

StageWriter::StageWriter(const Stages& stages, Picoseconds grain, double slowness)
    : stages_(stages), grain_(grain), slowness_(slowness), trace_{.file = "the model"} {}

std::uint32_t StageWriter::add(TraceNode node, std::string_view name,
                               std::span<const std::uint32_t> after) {
  auto known = std::ranges::find_if(trace_.names, [&](std::string_view quoted) {
    return quoted.size() == name.size() + 2 && quoted.substr(1).starts_with(name);
  });
  if (known == trace_.names.end()) {
    known = trace_.names.insert(known, fmt::format("'{}'", name));
  }
  node.id = trace_.nodes.size();
  node.name = static_cast<std::uint32_t>(known - trace_.names.begin());
  node.first_dependency = static_cast<std::uint32_t>(trace_.dependencies.size());
  node.dependencies = static_cast<std::uint32_t>(after.size());
  trace_.dependencies.insert(trace_.dependencies.end(), after.begin(), after.end());
  trace_.nodes.push_back(node);
  return static_cast<std::uint32_t>(node.id);
}

std::uint32_t StageWriter::add(const Call& call, std::string_view name,
                               std::span<const std::uint32_t> after) {
  if (call.size > kMaxOperationSize) {
    throw BadInput(fmt::format("{} has {} bytes; allowed: at most {}, so divide the work further",
                               name, call.size.value(), kMaxOperationSize.value()));
  }
  trace_.calls.push_back(call);
  return add({.call = static_cast<std::uint32_t>(trace_.calls.size() - 1), .kind = Kind::kCall},
             name, after);
}

/// What rounding leaves goes to the next.
void StageWriter::flush() {
  if (const std::int64_t grains = std::llround(pending_ / real(grain_) - 1e-6); grains > 0) {
    const Picoseconds duration = grain_ * static_cast<std::uint64_t>(grains);
    pending_ -= real(duration);
    tail_ = {add({.duration = duration}, "compute", tail_)};
  }
}

void StageWriter::play(const Recipe& recipe) {
  for (const Piece& piece : recipe) {
    work(piece.before);
    const auto call = piece.call ? start(piece.circle, *piece.call, piece.bytes) : std::nullopt;
    work(piece.beside);
    await(call);
  }
}

std::optional<std::uint32_t> StageWriter::start(Circle circle, Operation operation, double bytes) {
  const std::uint32_t count = stages_.members(circle).count;
  if (count == 1 || bytes == 0) {
    return std::nullopt;
  }
  flush();
  const CircleFacts& facts = kCircleFacts.at(static_cast<std::size_t>(circle));
  return add({.operation = operation,
              .size = round_up(Bytes(std::llround(std::clamp(bytes, 1.0, 1e18))), Bytes(count)),
              .group = static_cast<std::uint32_t>(circle),
              .kind = facts.kind},
             operation == Operation::kAllToAll ? std::string(facts.name)
                                               : fmt::format("{}.{}", facts.name, name(operation)),
             tail_);
}

std::uint32_t StageWriter::send(std::uint32_t stage, double bytes, std::uint64_t tag) {
  flush();
  return add(
      {Operation::kSend, Bytes(std::llround(bytes)), tag, stage, 0, {}, Parallelism::kPipeline},
      "pp.send", tail_);
}

void StageWriter::receive(std::uint32_t stage, double bytes, std::uint64_t tag) {
  await(add(
      {Operation::kReceive, Bytes(std::llround(bytes)), tag, stage, 0, {}, Parallelism::kPipeline},
      "pp.receive", {}));
}

void StageWriter::await(std::optional<std::uint32_t> node) {
  if (!node) {
    return;
  }
  flush();
  if (std::ranges::equal(trace_.dependencies_of(*node), tail_)) {
    tail_.clear();
  }
  tail_.push_back(*node);
}

void StageWriter::end(Pass pass) {
  flush();
  if (tail_.size() != 1 || trace_.nodes[tail_[0]].ends != Pass::kNone) {
    tail_ = {add({.duration = grain_}, "compute", tail_)};
    pending_ -= real(grain_);
  }
  trace_.nodes[tail_[0]].ends = pass;
}

}  // namespace weft::workload
