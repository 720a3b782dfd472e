#include "model/cluster/executor.hpp"

#include <algorithm>
#include <utility>
#include "model/cluster/slices.hpp"

namespace weft::cluster {

using collective::Action;

Executor::Executor(const collective::Program& program, const collective::Layout& layout,
                   const Cluster& cluster, Transport& transport,
                   std::span<store::GpuMemory* const> memories)
    : layout_(layout),
      events_(cluster.events()),
      transport_(transport),
      memories_(memories),
      machine_(program, cluster.on_steps),
      inboxes_(layout.inboxes()),
      local_pace_(cluster.local_rate),
      local_free_(program.shape().ranks),
      steps_left_(program.shape().ranks) {
  for (std::uint32_t rank = 0; rank < steps_left_.size(); ++rank) {
    for (std::uint32_t lane = 0; lane < program.lanes(rank); ++lane) {
      steps_left_[rank] += program.steps(rank, lane);
    }
  }
}

void Executor::start(OnRankFinished on_rank_finished) {
  on_rank_finished_ = std::move(on_rank_finished);
  for (std::uint32_t rank = 0; rank < steps_left_.size(); ++rank) {
    if (steps_left_[rank] == 0) {
      on_rank_finished_(rank);
    }
  }
  start_ready_steps();
}

void Executor::start_ready_steps() {
  while (const auto started = machine_.start_next()) {
    start_step(*started);
  }
}

void Executor::start_step(const Started& started) {
  const Action action = started.step.action;
  std::vector<Chunk> chunks = memories_.empty() ? std::vector<Chunk>() : compute(started);

  Picoseconds done = events_.now();
  if (!started.result.empty() && action != Action::kSend && action != Action::kPut) {
    Picoseconds& free = local_free_[started.id.rank];
    done = std::max(done, free);
    for (std::uint32_t n = 0; n < started.step.count; ++n) {
      done += local_pace_(size_of(started, n));
    }
    free = done;
  }

  if (!uses(action).sends) {
    events_.at(done,
               [this, lane = started.lane, rank = started.id.rank] { finish_step(lane, rank); });
    return;
  }
  prepare_message(started, std::move(chunks));
  if (done == events_.now() && !messages_[started.sent].waiting.empty()) {
    send(started.sent);
  } else {
    events_.at(done, [this, id = started.sent] { send(id); });
  }
}

Bytes Executor::size_of(const Started& started, std::uint32_t n) const {
  const collective::Symbol symbol = started.result[n];
  return symbol.kind == collective::Symbol::Kind::kSum
             ? layout_.size_of(started.id.rank, symbol.chunk)
             : layout_.chunk_size();
}

/// Does with bytes what the machine did with symbols. Sums are of bytes, modulo 256.
std::vector<Executor::Chunk> Executor::compute(const Started& started) {
  const collective::Step& step = started.step;
  const collective::Uses used = uses(step.action);
  const std::uint32_t rank = started.id.rank;
  store::GpuMemory& memory = *memories_[rank];

  std::vector<Chunk> chunks;
  for (std::uint32_t n = 0; n < started.result.size(); ++n) {
    Chunk& sum = chunks.emplace_back(size_of(started, n).value());
    bool is_first = true;
    const auto add = [&](NetworkAddress address) {
      if (std::exchange(is_first, false)) {
        memory.read(address, sum);
        return;
      }
      for_each_slice(sum.size(), [&](std::size_t at, std::span<std::uint8_t> operand) {
        memory.read(address + Bytes(at), operand);
        add_bytes(operand, &sum[at]);
      });
    };
    if (used.source) {
      add(layout_.address(rank, step.source, n));
    }
    if (used.receives) {
      add(messages_[started.received].inbox + layout_.chunk_size() * n);
    }
    if (step.action == Action::kReduce) {
      add(layout_.address(rank, step.destination, n));
    }
  }
  if (used.destination && step.action != Action::kPut) {
    for (std::uint32_t n = 0; n < step.count; ++n) {
      memory.write(layout_.address(rank, step.destination, n), chunks[n]);
    }
  }
  return chunks;
}

/// Chunks that land end to end share a transfer.
void Executor::prepare_message(const Started& started, std::vector<Chunk> chunks) {
  const collective::Step& step = started.step;
  const bool put = step.action == Action::kPut;
  messages_.resize(std::max<std::size_t>(messages_.size(), started.sent + 1));
  Message& message = messages_[started.sent];
  message = {.lane = started.lane,
             .rank = started.id.rank,
             .inbox = put ? NetworkAddress() : inboxes_.place(started.id, step)};

  std::vector<Transfer>& transfers = message.waiting;
  for (std::uint32_t n = 0; n < step.count; ++n) {
    const Bytes size = size_of(started, n);
    const NetworkAddress address = put ? layout_.address(step.send_to, step.destination, n)
                                       : message.inbox + layout_.chunk_size() * n;
    if (size == Bytes(0)) {
      continue;
    }
    if (transfers.empty() || transfers.back().address + transfers.back().size != address) {
      transfers.push_back({.route = route_of(started.id, step), .address = address});
    }
    transfers.back().size += size;
    if (chunks.empty()) {
      continue;
    }
    if (Chunk& payload = transfers.back().payload; payload.empty()) {
      payload = std::move(chunks[n]);
    } else {
      payload.insert(payload.end(), chunks[n].begin(), chunks[n].end());
    }
  }
}

void Executor::send(MessageId id) {
  Message& message = messages_[id];
  if (message.waiting.empty()) {
    machine_.deliver(id);
    finish_step(message.lane, message.rank);
    return;
  }
  message.unsent = message.unlanded = static_cast<std::uint32_t>(message.waiting.size());
  for (Transfer& transfer : std::exchange(message.waiting, {})) {
    transfer.on_sent = [this, id] {
      if (--messages_[id].unsent == 0) {
        finish_step(messages_[id].lane, messages_[id].rank);
      }
    };
    transfer.on_landed = [this, id] {
      if (--messages_[id].unlanded == 0) {
        machine_.deliver(id);
        start_ready_steps();
      }
    };
    transport_.send(std::move(transfer));
  }
}

void Executor::finish_step(collective::Machine::LaneId lane, std::uint32_t rank) {
  machine_.finish(lane);
  if (--steps_left_[rank] == 0) {
    on_rank_finished_(rank);
  }
  start_ready_steps();
}

}  // namespace weft::cluster
