#include "model/collective/ring_writer.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"

namespace weft::collective {

RingWriter::RingWriter(const std::string& name, Shape shape, std::uint32_t lanes,
                       std::uint64_t steps) {
  constexpr std::uint64_t kMostSteps = 1U << 23U;
  if (steps > kMostSteps) {
    throw BadInput(fmt::format("{} on {} GPUs has {} steps; allowed at packet fidelity: at most {}",
                               name, shape.ranks, steps, kMostSteps));
  }
  shape.in_place = true;
  program_ = std::make_shared<StoredProgram>(name, shape);
  for (std::uint32_t rank = 0; rank < shape.ranks; ++rank) {
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      program_->add_lane(rank, fmt::format("channel {}", lane));
    }
  }
}

Chunks RingWriter::chunks_of(Part part) const {
  const bool gathers = program_->shape().collective == Collective::kAllGather;
  return {gathers ? Buffer::kOutput : Buffer::kInput, part.first, part.stride};
}

void RingWriter::send(std::uint32_t lane, std::uint32_t from, std::uint32_t to, Part part) {
  program_->add_step(from, lane,
                     {.action = Action::kSend,
                      .source = chunks_of(part),
                      .count = part.count,
                      .send_to = to,
                      .channel = lane},
                     0);
}

void RingWriter::receive(std::uint32_t lane, std::uint32_t from, std::uint32_t to, Part part,
                         bool adds) {
  program_->add_step(to, lane,
                     {.action = adds ? Action::kReceiveReduceCopy : Action::kReceive,
                      .source = chunks_of(part),
                      .destination = chunks_of(part),
                      .count = part.count,
                      .receive_from = from,
                      .channel = lane},
                     0);
}

/// A sum starts just past its owner and ends there. A copy starts at its owner.
void RingWriter::pass_round(std::uint32_t lane, std::span<const std::uint32_t> ring,
                            const Parts& parts, bool adds) {
  const auto length = static_cast<std::uint32_t>(ring.size());
  for (std::uint32_t place = 0; place < length; ++place) {
    const auto behind = [&](std::uint32_t places) {
      return (place + 2 * length - places) % length;
    };
    for (std::uint32_t step = adds ? 1 : 0, left = length - 1; left > 0; ++step, --left) {
      send(lane, ring[place], ring[(place + 1) % length], parts(behind(step)));
      receive(lane, ring[behind(1)], ring[place], parts(behind(step + 1)), adds);
    }
  }
}

void RingWriter::reduce_scatter(std::uint32_t lane, std::span<const std::uint32_t> ring,
                                const Parts& parts) {
  pass_round(lane, ring, parts, true);
}

void RingWriter::all_gather(std::uint32_t lane, std::span<const std::uint32_t> ring,
                            const Parts& parts) {
  pass_round(lane, ring, parts, false);
}

void RingWriter::all_reduce(std::uint32_t lane, std::span<const std::uint32_t> parents, Part part) {
  const auto for_each_child = [&](const auto& visit) {
    for (std::uint32_t child = 0; child < parents.size(); ++child) {
      if (parents[child] != child) {
        visit(child, parents[child]);
      }
    }
  };
  for_each_child([&](auto child, auto parent) { receive(lane, child, parent, part, true); });
  for_each_child([&](auto child, auto parent) {
    send(lane, child, parent, part);
    receive(lane, parent, child, part, false);
  });
  for_each_child([&](auto child, auto parent) { send(lane, parent, child, part); });
}

void RingWriter::embed(const Program& inner, std::span<const std::uint32_t> ranks,
                       std::uint32_t first) {
  for (std::uint32_t place = 0; place < ranks.size(); ++place) {
    const std::uint32_t rank = ranks[place];
    program_->add_step(rank, 0, {}, 0);
    const Dependency before{0, program_->steps(rank, 0) - 1};
    for (std::uint32_t own = 0; own < inner.lanes(place); ++own) {
      const std::uint32_t lane = program_->add_lane(rank, inner.lane_name(place, own));
      program_->add_step(rank, lane, {.after = before}, 0);
      for (std::uint32_t number = 0; number < inner.steps(place, own); ++number) {
        Step step = inner.step({place, own, number});
        for (Chunks* chunks : {&step.source, &step.destination}) {
          chunks->first += chunks->buffer == Buffer::kScratch ? 0 : first;
        }
        step.send_to = uses(step.action).sends ? ranks[step.send_to] : 0;
        step.receive_from = uses(step.action).receives ? ranks[step.receive_from] : 0;
        if (step.after) {
          step.after = {step.after->lane + lane - own, step.after->step + 1};
        }
        program_->add_step(rank, lane, step, 0);
      }
      program_->add_step(rank, 0, {.after = Dependency{lane, inner.steps(place, own)}}, 0);
    }
  }
}

}  // namespace weft::collective
