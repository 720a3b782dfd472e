// The collectives that have a root, built like the all-pairs algorithms.
#pragma once

#include <cstdint>
#include <string>

#include "model/collective/all_pairs.hpp"

namespace weft::collective {

/// Reduce from an all-reduce, or gather from an all-gather: the stores that would spread the result
/// go to rank 0 alone.
class ToRoot final : public Program {
 public:
  ToRoot(Collective collective, std::uint32_t ranks);

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override { return all_.lanes(rank); }
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override {
    return all_.steps(rank, lane);
  }
  [[nodiscard]] Step step(StepId id) const override;
  [[nodiscard]] std::string name() const override;

 private:
  AllPairs all_;
};

/// Scatter from a reduce-scatter: rank 0 stores a chunk into each rank. Or broadcast from an
/// all-reduce, in which each rank then passes its chunk on, so that no link carries the vector more
/// than twice.
class FromRoot final : public Program {
 public:
  FromRoot(Collective collective, std::uint32_t ranks);

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override;
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override;
  [[nodiscard]] Step step(StepId id) const override;
  [[nodiscard]] std::string name() const override { return broadcasts() ? "broadcast" : "scatter"; }

 private:
  [[nodiscard]] bool broadcasts() const { return shape().collective == Collective::kAllReduce; }
  [[nodiscard]] Step root_step(StepId id) const;
  [[nodiscard]] Step passing_step(StepId id) const;
};

}  // namespace weft::collective
