#include "model/collective/rooted.hpp"

namespace weft::collective {
namespace {

Shape with_sink(Shape shape) {
  shape.root = Root::kSink;
  return shape;
}

}  // namespace

ToRoot::ToRoot(Collective collective, std::uint32_t ranks)
    : Program(with_sink(AllPairs(collective, ranks).shape())), all_(collective, ranks) {}

Step ToRoot::step(StepId id) const {
  const Step step = all_.step(id);
  const bool spreads = shape().collective == Collective::kAllGather || (id.lane > 0 && id.step > 1);
  const std::uint32_t recipient = step.action == Action::kPut ? step.send_to : id.rank;
  return spreads && recipient != 0 ? Step() : step;
}

std::string ToRoot::name() const {
  return shape().collective == Collective::kAllGather ? "gather" : "reduce";
}

FromRoot::FromRoot(Collective collective, std::uint32_t ranks)
    : Program({.collective = collective, .ranks = ranks, .chunks = ranks, .root = Root::kSource}) {
  validate(shape(), "a collective from a root");
}

std::uint32_t FromRoot::lanes(std::uint32_t rank) const {
  return rank == 0 || broadcasts() ? shape().ranks : 1;
}

std::uint32_t FromRoot::steps(std::uint32_t rank, std::uint32_t lane) const {
  return broadcasts() && (rank > 0 || lane > 0) ? 2 : 1;
}

Step FromRoot::step(StepId id) const {
  if (id.rank == 0) {
    return root_step(id);
  }
  return id.lane == 0 ? Step{.action = Action::kAwait, .receive_from = 0} : passing_step(id);
}

/// Lane k stores chunk k into rank k, and in a broadcast then the root's own chunk.
Step FromRoot::root_step(StepId id) const {
  if (id.lane == 0) {
    return {.action = Action::kCopy,
            .source = {Buffer::kInput},
            .destination = {Buffer::kOutput},
            .count = shape().chunks_in(Buffer::kOutput)};
  }
  const std::uint32_t chunk = id.step == 0 ? id.lane : 0;
  return {.action = Action::kPut,
          .source = {Buffer::kInput, chunk},
          .destination = {Buffer::kOutput, broadcasts() ? chunk : 0},
          .send_to = id.lane};
}

/// Lane k stores to rank + k and awaits rank - k, unless that is the root.
Step FromRoot::passing_step(StepId id) const {
  const std::uint32_t ranks = shape().ranks;
  const std::uint32_t peer = (id.rank + (id.step == 0 ? id.lane : ranks - id.lane)) % ranks;
  if (peer == 0) {
    return {};
  }
  if (id.step == 1) {
    return {.action = Action::kAwait, .receive_from = peer};
  }
  return {.action = Action::kPut,
          .source = {Buffer::kOutput, id.rank},
          .destination = {Buffer::kOutput, id.rank},
          .send_to = peer,
          .after = Dependency{.lane = 0, .step = 0}};
}

}  // namespace weft::collective
