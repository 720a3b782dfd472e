#include "sw/formats/msccl_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::formats::msccl {

using collective::Action;
using collective::Dependency;

void check_elements(const std::string& program, std::uint64_t elements) {
  if (elements > kMostElements) {
    throw BadInput(
        fmt::format("{}: too large to write as MSCCL XML; allowed: at most {} thread blocks and "
                    "steps on all GPUs",
                    program, kMostElements));
  }
}

Blocks::Blocks(std::string name, const collective::Shape& shape, Ways ways)
    : name_(std::move(name)), shape_(shape), ways_(ways), gpus_(shape.ranks), ranks_(shape.ranks) {}

void Blocks::add(collective::StepId origin, const collective::Step& step) {
  const std::uint32_t rank = origin.rank;
  const std::uint32_t block = block_for(origin, step);
  ranks_[rank].last_block[origin.lane] = block;

  const collective::Uses used = uses(step.action);
  const auto for_each_chunk = [&](bool is_used, collective::Chunks chunks, auto visit) {
    for (std::uint32_t n = 0; is_used && n < step.count; ++n) {
      visit(chunks_[shape_.number(rank, chunks, n)]);
    }
  };
  Latest needed;
  const auto need = [&](const std::optional<Dependency>& earlier) {
    if (earlier && earlier->lane != block) {
      needed[earlier->lane] = std::max(needed[earlier->lane], earlier->step + 1);
    }
  };
  for_each_chunk(used.source, step.source, [&](const Chunk& chunk) { need(chunk.writer); });
  for_each_chunk(used.destination, step.destination, [&](const Chunk& chunk) {
    if (chunk.readers.empty()) {  // Otherwise they waited for the writer.
      need(chunk.writer);
    }
    std::ranges::for_each(chunk.readers, need);
  });

  // The runtime wants both buffers named, even where it uses one.
  append(rank, block,
         {.action = step.action,
          .source = used.source ? step.source : step.destination,
          .destination = used.destination ? step.destination : step.source,
          .count = step.count},
         needed);

  const Dependency self{block, static_cast<std::uint32_t>(gpus_[rank][block].steps.size() - 1)};
  for_each_chunk(used.source, step.source, [&](Chunk& chunk) { chunk.readers.push_back(self); });
  for_each_chunk(used.destination, step.destination, [&](Chunk& chunk) { chunk = {self, {}}; });
}

/// A new one takes the program's channel, or the next with room at both ends.
Blocks::Connection& Blocks::connection(std::uint32_t sender, std::uint32_t receiver,
                                       std::uint32_t channel) {
  const auto [entry, is_new] =
      connections_.try_emplace(collective::connection(sender, receiver, channel));
  for (; is_new; channel = (channel + 1) % collective::kMaxChannels) {
    std::vector<std::uint32_t>& sent_to = ranks_[sender].channels[channel].sent_to;
    std::uint32_t& received_from = ranks_[receiver].channels[channel].received_from;
    if (sent_to.size() < kMostPeersOnChannel && received_from < kMostPeersOnChannel &&
        std::ranges::count(sent_to, receiver) == 0) {
      sent_to.push_back(receiver);
      ++received_from;
      entry->second.channel = channel;
      break;
    }
  }
  return entry->second;
}

/// Where it can, a step stays in the thread block of the one before it in its lane.
std::uint32_t Blocks::block_for(collective::StepId origin, const collective::Step& step) {
  const std::uint32_t rank = origin.rank;
  const auto last = ranks_[rank].last_block.find(origin.lane);
  const bool has_last = last != ranks_[rank].last_block.end();
  const collective::Uses used = uses(step.action);
  if (!used.sends && !used.receives) {
    return has_last ? last->second : new_block(rank);
  }

  Connection& link = used.sends ? connection(rank, step.send_to, step.channel)
                                : connection(step.receive_from, rank, step.channel);
  std::optional<std::uint32_t>& end = used.sends ? link.sender : link.receiver;
  if (!end) {
    const auto peer = used.sends ? &ThreadBlock::send_to : &ThreadBlock::receive_from;
    const auto has_room = [&](const ThreadBlock& block) {
      return (!block.send_to && !block.receive_from) ||
             (ways_ == Ways::kBoth && !(block.*peer) && block.channel == link.channel);
    };
    end = has_last && has_room(gpus_[rank][last->second]) ? last->second : new_block(rank);
    ThreadBlock& block = gpus_[rank][*end];
    block.*peer = used.sends ? step.send_to : step.receive_from;
    block.channel = link.channel;
  }
  return *end;
}

std::uint32_t Blocks::new_block(std::uint32_t rank) {
  check_elements(name_, ++elements_);
  const auto id = static_cast<std::uint32_t>(gpus_[rank].size());
  gpus_[rank].push_back({.id = id});
  ranks_[rank].waited_for.emplace_back();
  return id;
}

/// A step names one dependency, so the others go on `nop`s before it. The runtime folds those into
/// the step, and so wants a dependency on each of them and on the step itself.
void Blocks::append(std::uint32_t rank, std::uint32_t block, Step step, const Latest& needed) {
  std::vector<Step>& steps = gpus_[rank][block].steps;
  const std::size_t before = steps.size();
  for (const auto& [other, end] : needed) {
    std::uint32_t& waited_for = ranks_[rank].waited_for[block][other];
    if (waited_for < end) {
      waited_for = end;
      if (step.after) {
        steps.push_back({.after = step.after});
      }
      step.after = Dependency{other, end - 1};
      gpus_[rank][other].steps[end - 1].awaited = true;
    }
  }
  // Unless `hasdep` parts them, the runtime fuses reductions that start at one chunk. It then
  // assumes that their counts agree and that there are at most 16.
  if (step.action == Action::kReduce && !step.after && !steps.empty() &&
      steps.back().action == Action::kReduce &&
      steps.back().destination.first == step.destination.first) {
    steps.back().awaited = true;
  }
  steps.push_back(step);
  elements_ += steps.size() - before;
  check_elements(name_, elements_);
}

}  // namespace weft::formats::msccl
