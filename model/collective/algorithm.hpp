// A way to carry out a collective.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/collective/layout.hpp"
#include "model/collective/torus/plan.hpp"

namespace weft::collective {

class Algorithm {
 public:
  /// What running the program costs.
  struct Tally {
    std::uint64_t steps = 0;
    double vectors_sent = 0;  ///< By all ranks.
  };

  explicit Algorithm(std::uint32_t ranks) : ranks_(ranks) {}
  Algorithm(const Algorithm&) = delete;
  Algorithm& operator=(const Algorithm&) = delete;
  virtual ~Algorithm() = default;

  [[nodiscard]] std::uint32_t ranks() const { return ranks_; }

  /// These make the program on first use, and throw `BadInput` if it is past the limits.
  [[nodiscard]] const Program& program() const;
  [[nodiscard]] const Tally& tally() const;

  [[nodiscard]] virtual Layout layout(Bytes size, Bytes alignment, NetworkAddress base) const {
    return {program(), size, alignment, base};
  }
  /// What all ranks send together.
  [[nodiscard]] virtual double bytes_sent(Bytes size) const;

 protected:
  /// Chunk by chunk.
  [[nodiscard]] virtual std::shared_ptr<const Program> lower() const = 0;

 private:
  std::uint32_t ranks_;
  mutable std::shared_ptr<const Program> program_;
  mutable std::optional<Tally> tally_;
};

using AlgorithmPointer = std::shared_ptr<const Algorithm>;

/// Each file in algorithms/ has a function that is named after it, and lists what it offers.
struct NamedAlgorithm {
  std::string_view name;
  /// The ranks count along the shape's first dimension, which is a rack's if there are several.
  /// Throws `BadInput`, with the reason, for what it cannot do.
  std::function<AlgorithmPointer(Collective, const torus::Shape&)> make;
};

std::span<const std::string_view> algorithm_names();
/// `name` is one of those.
AlgorithmPointer make_algorithm(std::string_view name, Collective collective,
                                const torus::Shape& shape);

/// A program that somebody wrote. Throws `BadInput` as `validate` does.
AlgorithmPointer as_written(std::shared_ptr<const Program> program);
AlgorithmPointer all_pairs(Collective collective, std::uint32_t ranks, Root root = Root::kNone);
/// The all-pairs All-to-All in which rank i has `sizes[i * ranks + j]` for rank j, at any size.
AlgorithmPointer uneven_all_to_all(std::uint32_t ranks, std::vector<Bytes> sizes);
AlgorithmPointer on_torus(torus::Plan plan);

}  // namespace weft::collective
