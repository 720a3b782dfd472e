#include "model/collective/program.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"

namespace weft::collective {
namespace {

/// The buffer that holds only the rank's own part of the vector, if there is one.
std::optional<Buffer> smaller_buffer(Collective collective) {
  switch (collective) {
    case Collective::kAllGather:
      return Buffer::kInput;
    case Collective::kReduceScatter:
      return Buffer::kOutput;
    default:
      return std::nullopt;
  }
}

class StepValidator {
 public:
  StepValidator(const Program& program, StepId id) : program_(program), id_(id) {}

  void check(const Step& step) const {
    const Uses used = uses(step.action);
    if (used.source) {
      check_chunks("source", step.source, step.count);
    }
    if (used.destination) {
      check_chunks("destination", step.destination, step.count);
    }
    if (used.sends) {
      check_peer("sends to", step.send_to, step.channel);
    }
    if (used.receives) {
      check_peer("receives from", step.receive_from, step.channel);
    }
    if (step.after) {
      check_dependency(*step.after);
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const {
    throw BadInput(fmt::format("{}: {}", program_.origin(id_), problem));
  }

  void check_chunks(std::string_view role, Chunks chunks, std::uint32_t count) const {
    if (count == 0 || chunks.stride == 0) {
      refuse(fmt::format("its {} is 0; allowed: at least 1", count == 0 ? "count" : "stride"));
    }
    const std::uint64_t last = chunks.first + std::uint64_t{count - 1} * chunks.stride;
    const std::uint32_t size = program_.shape().chunks_in(chunks.buffer);
    if (last >= size) {
      refuse(fmt::format("its {} reaches chunk {} of the {} buffer, which has {} chunks", role,
                         last, kBufferNames[static_cast<std::size_t>(chunks.buffer)], size));
    }
  }

  void check_peer(std::string_view role, std::uint32_t peer, std::uint32_t channel) const {
    if (peer >= program_.shape().ranks || peer == id_.rank) {
      refuse(fmt::format("it {} rank {}; allowed: another rank from 0 to {}", role, peer,
                         program_.shape().ranks - 1));
    }
    if (channel >= kMaxChannels) {
      refuse(fmt::format("its channel is {}; allowed: 0 to {}", channel, kMaxChannels - 1));
    }
  }

  void check_dependency(Dependency after) const {
    if (after.lane >= program_.lanes(id_.rank)) {
      refuse(fmt::format("it waits for lane {}, but its rank has {} lanes", after.lane,
                         program_.lanes(id_.rank)));
    }
    if (after.step >= program_.steps(id_.rank, after.lane)) {
      refuse(fmt::format("it waits for step {} of {}, which has {} steps", after.step,
                         program_.lane_name(id_.rank, after.lane),
                         program_.steps(id_.rank, after.lane)));
    }
  }

  const Program& program_;
  StepId id_;
};

}  // namespace

std::uint32_t Shape::chunks_in(Buffer buffer) const {
  if (buffer == Buffer::kScratch) {
    return scratch_chunks;
  }
  return buffer == smaller_buffer(collective) ? chunks / ranks : chunks;
}

Chunks Shape::resolve(std::uint32_t rank, Chunks named) const {
  if (!in_place || named.buffer == Buffer::kScratch) {
    return named;
  }
  if (named.buffer == smaller_buffer(collective)) {
    named.first += rank * (chunks / ranks);
  }
  named.buffer = collective == Collective::kReduceScatter ? Buffer::kInput : Buffer::kOutput;
  return named;
}

std::uint64_t Shape::chunks_in_all() const {
  return ranks *
         (std::uint64_t{chunks_in(Buffer::kInput)} + chunks_in(Buffer::kOutput) + scratch_chunks);
}

std::size_t Shape::number(std::uint32_t rank, Chunks named, std::uint32_t n) const {
  const Chunks real = resolve(rank, named);
  std::size_t before = 0;
  for (std::size_t i = 0; kBuffers[i] != real.buffer; ++i) {
    before += std::size_t{ranks} * chunks_in(kBuffers[i]);
  }
  return before + std::size_t{rank} * chunks_in(real.buffer) + real[n];
}

Uses uses(Action action) {
  switch (action) {
    case Action::kNothing:
      break;
    case Action::kCopy:
    case Action::kReduce:
      return {.source = true, .destination = true};
    case Action::kSend:
      return {.source = true, .sends = true};
    case Action::kReceive:
      return {.destination = true, .receives = true};
    case Action::kReceiveCopySend:
      return {.destination = true, .receives = true, .sends = true};
    case Action::kReceiveReduceCopy:
      return {.source = true, .destination = true, .receives = true};
    case Action::kReceiveReduceCopySend:
      return {.source = true, .destination = true, .receives = true, .sends = true};
    case Action::kReceiveReduceSend:
      return {.source = true, .receives = true, .sends = true};
    case Action::kPut:
      return {.source = true, .destination = true, .sends = true};
    case Action::kAwait:
      return {.receives = true};
  }
  return {};
}

std::string Program::origin(StepId id) const {
  return fmt::format("{}: rank {}, {}, step {}", name(), id.rank, lane_name(id.rank, id.lane),
                     id.step);
}

std::string Program::lane_name(std::uint32_t /*rank*/, std::uint32_t lane) const {
  return fmt::format("lane {}", lane);
}

void validate(const Shape& shape, std::string_view name) {
  if (shape.ranks == 0 || shape.ranks > kMaxRanks) {
    throw BadInput(fmt::format("{}: has {} GPUs; allowed: 1 to {}", name, shape.ranks, kMaxRanks));
  }
  const std::uint32_t unit = shape.collective == Collective::kAllReduce ? 1 : shape.ranks;
  if (shape.chunks == 0 || shape.chunks % unit != 0) {
    throw BadInput(fmt::format("{}: has {} chunks for {} GPUs; allowed: a positive multiple of {}",
                               name, shape.chunks, shape.ranks, unit));
  }
  const std::uint64_t total = shape.chunks_in_all();
  if (total > kMaxChunks) {
    throw BadInput(fmt::format("{}: has {} chunks in all its buffers; allowed: at most {}", name,
                               total, kMaxChunks));
  }
}

void validate(const Program& program) {
  validate(program.shape(), program.name());
  std::uint64_t moves = 0;
  program.for_each_step([&](StepId id, const Step& step) {
    StepValidator(program, id).check(step);
    moves += step.action == Action::kNothing ? 0 : step.count;
  });
  if (moves > kMaxChunkMoves) {
    throw BadInput(fmt::format("{}: its steps move {} chunks in all; allowed: at most {}",
                               program.name(), moves, kMaxChunkMoves));
  }
}

}  // namespace weft::collective
