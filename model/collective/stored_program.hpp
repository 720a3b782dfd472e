// A program that is held in memory, for readers to fill.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/collective/program.hpp"

namespace weft::collective {

class StoredProgram final : public Program {
 public:
  /// Throws `BadInput` if the shape is not valid. Steps are checked later, by `validate`.
  StoredProgram(std::string file, Shape shape);

  /// Returns the new lane's index, which counts from 0 on each rank. `label` is what the file calls
  /// it, such as "thread block 3".
  std::uint32_t add_lane(std::uint32_t rank, std::string label);

  /// Appends a step that was read from this line of the file.
  void add_step(std::uint32_t rank, std::uint32_t lane, const Step& step, std::size_t line);

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override;
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override;
  [[nodiscard]] Step step(StepId id) const override;
  [[nodiscard]] std::string name() const override { return file_; }

  /// Such as "ring.xml:12: rank 0, thread block 3, step 1".
  [[nodiscard]] std::string origin(StepId id) const override;
  [[nodiscard]] std::string lane_name(std::uint32_t rank, std::uint32_t lane) const override {
    return ranks_[rank][lane].label;
  }

 private:
  struct StoredStep {
    Step step;
    std::size_t line;
  };
  struct Lane {
    std::string label;
    std::vector<StoredStep> steps;
  };

  std::string file_;
  std::vector<std::vector<Lane>> ranks_;
};

}  // namespace weft::collective
