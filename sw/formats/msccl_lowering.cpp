// Cuts a program's steps into the plain, contiguous ones that MSCCL has.

#include <fmt/format.h>

#include <algorithm>

#include "model/collective/machine.hpp"
#include "model/core/errors.hpp"
#include "sw/formats/msccl_blocks.hpp"

namespace weft::formats::msccl {
namespace {

using collective::Action;
using collective::Chunks;
using collective::StepId;

bool is_contiguous(const collective::Step& step) {
  const collective::Uses used = uses(step.action);
  return (!used.source || step.source.stride == 1) &&
         (!used.destination || step.destination.stride == 1);
}

/// A step, and those at the far ends of its messages.
struct Paired {
  StepId id;
  StepId sender;
  StepId receiver;
};

/// In an order in which they can run.
std::vector<Paired> paired_steps(const collective::Program& program) {
  std::vector<Paired> steps;
  std::vector<std::size_t> senders;  // By message.
  collective::Machine machine(program);
  while (const auto started = machine.start_next()) {
    const collective::Uses used = uses(started->step.action);
    steps.push_back({.id = started->id});
    if (used.receives) {
      Paired& sender = steps[senders[started->received]];
      sender.receiver = started->id;
      steps.back().sender = sender.id;
    }
    if (used.sends) {
      senders.resize(std::max<std::size_t>(senders.size(), started->sent + 1));
      senders[started->sent] = steps.size() - 1;
      machine.deliver(started->sent);
    }
    machine.finish(started->lane);
  }
  machine.check_finished();
  return steps;
}

/// Whether cutting the step would make it read what it has just written.
bool overlaps(const collective::Shape& shape, std::uint32_t rank, const collective::Step& step) {
  const collective::Uses used = uses(step.action);
  if (!used.source || !used.destination || step.action == Action::kPut) {
    return false;
  }
  const Chunks from = shape.resolve(rank, step.source);
  const Chunks to = shape.resolve(rank, step.destination);
  return from.buffer == to.buffer && (from.first != to.first || from.stride != to.stride) &&
         from.first <= to[step.count - 1] && to.first <= from[step.count - 1];
}

class Lowering {
 public:
  Lowering(const collective::Program& program, const collective::Shape& shape, Ways ways)
      : program_(program),
        spare_{collective::Buffer::kScratch, program.shape().scratch_chunks},
        blocks_(program.name(), shape, ways) {}

  void add(const Paired& paired) {
    collective::Step step = program_.step(paired.id);
    const collective::Uses used = uses(step.action);
    const bool contiguous = is_contiguous(step);
    const auto part = [&](Action action, Chunks source, Chunks destination, bool whole) {
      collective::Step plain = step;
      plain.action = action;
      plain.source = source;
      plain.destination = destination;
      add_in_pieces(paired.id, plain, whole ? kMostCount : 1);
    };

    if (overlaps(program_.shape(), paired.id.rank, step)) {
      part(Action::kCopy, step.source, spare_, contiguous);
      step.source = spare_;
    }
    if (used.receives) {
      const collective::Step sending = program_.step(paired.sender);
      if (!used.destination) {
        step.destination = step.action == Action::kAwait ? sending.destination : spare_;
      }
      part(used.source ? Action::kReceiveReduceCopy : Action::kReceive, step.source,
           step.destination, contiguous && is_contiguous(sending));
    }
    if (used.sends) {
      part(Action::kSend, used.receives ? step.destination : step.source, {},
           contiguous && is_contiguous(program_.step(paired.receiver)));
    }
    if (step.action == Action::kCopy || step.action == Action::kReduce) {
      part(step.action, step.source, step.destination, contiguous);
    }
  }

  [[nodiscard]] std::uint64_t moves() const { return moves_; }
  [[nodiscard]] std::vector<Gpu> take() && { return std::move(blocks_).take(); }

 private:
  void add_in_pieces(StepId origin, const collective::Step& step, std::uint32_t most) {
    for (std::uint32_t n = 0; n < step.count; n += most) {
      collective::Step piece = step;
      piece.source = {step.source.buffer, step.source[n]};
      piece.destination = {step.destination.buffer, step.destination[n]};
      piece.count = std::min(most, step.count - n);
      blocks_.add(origin, piece);
    }
    moves_ += step.count;
  }

  const collective::Program& program_;
  Chunks spare_;  ///< Past the program's own scratch chunks.
  Blocks blocks_;
  std::uint64_t moves_ = 0;
};

}  // namespace

std::uint64_t least_elements(const collective::Step& step) {
  if (step.action == Action::kNothing) {
    return 0;
  }
  return is_contiguous(step) ? (step.count + kMostCount - 1) / kMostCount : step.count;
}

Listing lower(const collective::Program& program, Ways ways) {
  std::uint64_t elements = 0;
  std::uint32_t spare_chunks = 0;
  program.for_each_step([&](StepId id, const collective::Step& step) {
    const bool opens_block = id.step == 0 && step.action != Action::kNothing;
    elements += least_elements(step) + (opens_block ? 1 : 0);
    check_elements(program.name(), elements);
    if (step.action == Action::kReceiveReduceSend || overlaps(program.shape(), id.rank, step)) {
      spare_chunks = std::max(spare_chunks, step.count);
    }
  });
  validate(program);
  collective::Shape shape = program.shape();
  shape.scratch_chunks += spare_chunks;
  validate(shape, program.name());

  Lowering lowering(program, shape, ways);
  for (const Paired& paired : paired_steps(program)) {
    lowering.add(paired);
  }
  if (lowering.moves() > collective::kMaxChunkMoves) {
    throw BadInput(
        fmt::format("{}: as MSCCL XML its steps move {} chunks in all; allowed: at most {}",
                    program.name(), lowering.moves(), collective::kMaxChunkMoves));
  }
  return {shape, std::move(lowering).take()};
}

}  // namespace weft::formats::msccl
