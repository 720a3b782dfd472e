#include "model/collective/torus/packed_program.hpp"

namespace weft::torus {
namespace {

constexpr std::uint16_t kNoLane = 0xffff;

std::uint16_t narrow(std::uint32_t value) { return static_cast<std::uint16_t>(value); }

}  // namespace

std::uint32_t PackedProgram::add_lane(std::uint32_t rank, std::uint32_t peer,
                                      std::uint32_t channel) {
  ranks_[rank].push_back({peer, channel, {}});
  return lanes(rank) - 1;
}

void PackedProgram::append(std::uint32_t rank, std::uint32_t lane, const collective::Step& step) {
  const collective::Dependency after = step.after.value_or(collective::Dependency{kNoLane, 0});
  ranks_[rank][lane].steps.push_back({.action = step.action,
                                      .way = step.way,
                                      .source_buffer = step.source.buffer,
                                      .destination_buffer = step.destination.buffer,
                                      .source = narrow(step.source.first),
                                      .destination = narrow(step.destination.first),
                                      .stride = narrow(step.source.stride),
                                      .count = narrow(step.count),
                                      .after_lane = narrow(after.lane),
                                      .after_step = after.step});
}

collective::Step PackedProgram::step(collective::StepId id) const {
  const Lane& lane = ranks_[id.rank][id.lane];
  const Packed& packed = lane.steps[id.step];
  collective::Step step{
      .action = packed.action,
      .source = {packed.source_buffer, packed.source, packed.stride},
      .destination = {packed.destination_buffer, packed.destination, packed.stride},
      .count = packed.count,
      .send_to = lane.peer,
      .receive_from = lane.peer,
      .channel = lane.channel,
      .way = packed.way};
  if (packed.after_lane != kNoLane) {
    step.after = {packed.after_lane, packed.after_step};
  }
  return step;
}

}  // namespace weft::torus
