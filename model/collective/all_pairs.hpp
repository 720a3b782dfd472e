// The all-pairs algorithms, in which every rank stores straight into every other.
#pragma once

#include <cstdint>
#include <string>

#include "model/collective/program.hpp"

namespace weft::collective {

/// The vector has a chunk for each rank. Lane k > 0 stores to rank + k and awaits rank - k. Lane 0
/// does the local work: it copies the rank's own chunk, and adds the arrivals to it in a reduction.
/// All-reduce is a reduce-scatter and then an all-gather.
class AllPairs final : public Program {
 public:
  /// Throws `BadInput` unless there are 1 to `kMaxRanks` ranks.
  AllPairs(Collective collective, std::uint32_t ranks);

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override;
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override;
  [[nodiscard]] Step step(StepId id) const override;
  [[nodiscard]] std::string name() const override;

 private:
  [[nodiscard]] Step local_step(StepId id) const;
  [[nodiscard]] Step put_step(StepId id) const;
  [[nodiscard]] Chunks own_input(std::uint32_t rank) const;
  [[nodiscard]] Chunks own_output(std::uint32_t rank) const;
};

}  // namespace weft::collective
