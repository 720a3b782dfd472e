#include "model/collective/torus/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/collective/torus/program_writer.hpp"
#include "model/collective/torus/schedule.hpp"
#include "model/core/errors.hpp"

namespace weft::torus {

Plan::Plan(Algorithm algorithm, Form form, const Shape& shape, collective::Collective collective) {
  if (const auto reason = refusal(algorithm, shape, collective)) {
    throw BadInput(*reason);
  }
  const std::vector<Form> allowed = forms(algorithm, shape, collective);
  if (std::ranges::find(allowed, form) == allowed.end()) {
    std::vector<std::string_view> names(allowed.size());
    std::ranges::transform(allowed, names.begin(), [](Form other) { return name(other); });
    throw BadInput(fmt::format("{} has no form '{}' on {}; allowed: {}", name(algorithm),
                               name(form), shape.name(), fmt::join(names, ", ")));
  }
  schedule_ = std::make_shared<const Schedule>(algorithm, form, shape, collective);
}

const Shape& Plan::shape() const { return schedule_->shape(); }

std::uint32_t Plan::steps() const { return schedule_->steps(); }

std::vector<Traffic> Plan::traffic(std::uint32_t step) const {
  const auto [number, backwards] = schedule_->step(step);
  std::vector<Traffic> all;
  for (const Schedule::Stream& stream : schedule_->streams()) {
    const Schedule::Turn& turn = stream.turns[number];
    const rings::Ring& ring = schedule_->ring(stream, turn.dimension);
    const rings::Round& round = ring.rounds[turn.round];
    for (const rings::Move& move : round.moves) {
      if (move.hops != 0) {
        const std::int64_t sender = std::int64_t{move.sender} + (backwards ? move.hops : 0);
        all.push_back({.dimension = turn.dimension,
                       .first = rings::wrapped(sender, round.period),
                       .stride = round.period,
                       .count = ring.length / round.period,
                       .hops = backwards ? -move.hops : move.hops,
                       .share = turn.share * ring.count(move)});
      }
    }
  }
  return all;
}

std::optional<std::uint64_t> Plan::chunk_moves() const {
  const collective::Shape buffers = schedule_->program_shape();
  if (buffers.ranks > collective::kMaxRanks || buffers.chunks_in_all() > collective::kMaxChunks) {
    return std::nullopt;
  }
  std::uint64_t moves = 0;
  if (schedule_->blocks() > 1) {
    // In each phase a chunk is sent, and received, once for each node but its owner.
    const std::uint64_t phases = buffers.collective == collective::Collective::kAllReduce ? 2 : 1;
    moves = phases * 2 * buffers.chunks * (buffers.ranks - 1);
  } else {
    for (const Schedule::Stream& stream : schedule_->streams()) {
      for (const Schedule::Turn& turn : stream.turns) {
        const rings::Round& round = schedule_->ring(stream, turn.dimension).rounds[turn.round];
        moves += 2 * round.moves.size() * (buffers.ranks / round.period);
      }
    }
  }
  return moves <= collective::kMaxChunkMoves ? std::optional(moves) : std::nullopt;
}

std::unique_ptr<collective::Program> Plan::program(const OnStep& on_step) const {
  collective::validate(schedule_->program_shape(), schedule_->name());
  if (!chunk_moves()) {
    throw BadInput(fmt::format("{}: its steps move too many chunks; allowed: at most {}",
                               schedule_->name(), collective::kMaxChunkMoves));
  }
  return write_program(*schedule_, steps(), on_step);
}

}  // namespace weft::torus
