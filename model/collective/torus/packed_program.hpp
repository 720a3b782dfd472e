// A generated program, at 20 bytes a step: less than checking or running it takes.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/collective/program.hpp"

namespace weft::torus {

/// A lane has one peer and one channel. Lanes and chunks of a rank must number below 2^16 - 1.
class PackedProgram final : public collective::Program {
 public:
  PackedProgram(std::string name, collective::Shape shape)
      : Program(shape), name_(std::move(name)), ranks_(shape.ranks) {}

  /// Returns the new lane's index.
  std::uint32_t add_lane(std::uint32_t rank, std::uint32_t peer, std::uint32_t channel);
  /// The step's peers and channel become the lane's, and its source's stride holds for both sets.
  void append(std::uint32_t rank, std::uint32_t lane, const collective::Step& step);

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override {
    return static_cast<std::uint32_t>(ranks_[rank].size());
  }
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override {
    return static_cast<std::uint32_t>(ranks_[rank][lane].steps.size());
  }
  [[nodiscard]] collective::Step step(collective::StepId id) const override;
  [[nodiscard]] std::string name() const override { return name_; }

 private:
  struct Packed {
    collective::Action action;
    collective::Way way;
    collective::Buffer source_buffer;
    collective::Buffer destination_buffer;
    std::uint16_t source;
    std::uint16_t destination;
    std::uint16_t stride;
    std::uint16_t count;
    std::uint16_t after_lane;
    std::uint32_t after_step;
  };
  struct Lane {
    std::uint32_t peer;
    std::uint32_t channel;
    std::vector<Packed> steps;
  };

  std::string name_;
  std::vector<std::vector<Lane>> ranks_;
};

}  // namespace weft::torus
