#include "model/collective/all_pairs.hpp"

namespace weft::collective {
namespace {

bool reduces(Collective collective) {
  return collective == Collective::kAllReduce || collective == Collective::kReduceScatter;
}

}  // namespace

AllPairs::AllPairs(Collective collective, std::uint32_t ranks)
    : Program({.collective = collective,
               .ranks = ranks,
               .chunks = ranks,
               .scratch_chunks = reduces(collective) ? ranks - 1 : 0}) {
  validate(shape(), name());
}

std::uint32_t AllPairs::lanes(std::uint32_t /*rank*/) const { return shape().ranks; }

std::uint32_t AllPairs::steps(std::uint32_t /*rank*/, std::uint32_t lane) const {
  if (lane == 0) {
    return 1 + shape().scratch_chunks;
  }
  return shape().collective == Collective::kAllReduce ? 4 : 2;
}

Step AllPairs::step(StepId id) const {
  if (id.lane == 0) {
    return local_step(id);
  }
  if (id.step % 2 == 0) {
    return put_step(id);
  }
  const std::uint32_t ranks = shape().ranks;
  return {.action = Action::kAwait, .receive_from = (id.rank + ranks - id.lane) % ranks};
}

std::string AllPairs::name() const {
  return "all-pairs " + std::string(kCollectiveNames[static_cast<std::size_t>(shape().collective)]);
}

Step AllPairs::local_step(StepId id) const {
  if (id.step == 0) {
    return {
        .action = Action::kCopy, .source = own_input(id.rank), .destination = own_output(id.rank)};
  }
  return {.action = Action::kReduce,
          .source = {Buffer::kScratch, id.step - 1},
          .destination = own_output(id.rank),
          .after = Dependency{.lane = id.step, .step = 1}};
}

Step AllPairs::put_step(StepId id) const {
  const std::uint32_t peer = (id.rank + id.lane) % shape().ranks;
  Step put{.action = Action::kPut,
           .source = own_input(peer),
           .destination = {Buffer::kOutput, id.rank},
           .send_to = peer};
  if (id.step > 0) {  // The all-gather of an all-reduce.
    put.source = own_output(id.rank);
    put.after = Dependency{.lane = 0, .step = steps(id.rank, 0) - 1};
  } else if (reduces(shape().collective)) {
    put.destination = {Buffer::kScratch, id.lane - 1};
  }
  return put;
}

Chunks AllPairs::own_input(std::uint32_t rank) const {
  return {Buffer::kInput, shape().collective == Collective::kAllGather ? 0 : rank};
}

Chunks AllPairs::own_output(std::uint32_t rank) const {
  return {Buffer::kOutput, shape().collective == Collective::kReduceScatter ? 0 : rank};
}

}  // namespace weft::collective
