#include "model/collective/stored_program.hpp"

#include <fmt/format.h>

#include <utility>

namespace weft::collective {

StoredProgram::StoredProgram(std::string file, Shape shape)
    : Program(shape), file_(std::move(file)) {
  validate(shape, file_);
  ranks_.resize(shape.ranks);
}

std::uint32_t StoredProgram::add_lane(std::uint32_t rank, std::string label) {
  ranks_.at(rank).push_back({std::move(label), {}});
  return lanes(rank) - 1;
}

void StoredProgram::add_step(std::uint32_t rank, std::uint32_t lane, const Step& step,
                             std::size_t line) {
  ranks_.at(rank).at(lane).steps.push_back({step, line});
}

std::uint32_t StoredProgram::lanes(std::uint32_t rank) const {
  return static_cast<std::uint32_t>(ranks_[rank].size());
}

std::uint32_t StoredProgram::steps(std::uint32_t rank, std::uint32_t lane) const {
  return static_cast<std::uint32_t>(ranks_[rank][lane].steps.size());
}

Step StoredProgram::step(StepId id) const { return ranks_[id.rank][id.lane].steps[id.step].step; }

std::string StoredProgram::origin(StepId id) const {
  const Lane& lane = ranks_[id.rank][id.lane];
  return fmt::format("{}:{}: rank {}, {}, step {}", file_, lane.steps[id.step].line, id.rank,
                     lane.label, id.step);
}

}  // namespace weft::collective
