// One step of training: its schedule, its memory and its graphs.
#pragma once

#include <functional>

#include "model/workload/transformer/stages.hpp"

namespace weft::workload {

/// About 2 GiB.
inline constexpr double kMostNodesInAStep = 8e6;

/// Bytes on one GPU.
struct Memory {
  double weights = 0;
  double gradients = 0;
  double optimizer = 0;
  double activations = 0;

  [[nodiscard]] double all() const { return weights + gradients + optimizer + activations; }
};

class TrainingStep {
 public:
  /// Picoseconds for a collective of so many bytes.
  using CallTime = std::function<double(Stages::Members, Operation, double bytes)>;

  /// The layout divides. The model and the GPU outlive it.
  TrainingStep(const Transformer& model, Layout layout, const Gpu& gpu, std::uint32_t gpus,
               std::uint64_t seed);

  /// At its peak.
  [[nodiscard]] Memory memory(std::uint32_t stage) const;
  /// Of all stages, roughly.
  [[nodiscard]] double nodes() const;
  /// Throws `BadInput` if those are too many.
  [[nodiscard]] Stages stages() const;
  /// A quick guess at the step's time, in picoseconds. No calls share a link in it.
  [[nodiscard]] double estimate(const CallTime& time_of) const;

 private:
  /// The parameters that one GPU has of a layer, or of the embedding or the head.
  struct Bucket {
    double dense = 0;
    double experts = 0;
  };
  /// A layer, the embedding or the head.
  struct Unit {
    LayerRecipes recipes;
    Bucket bucket;
  };
  class Writer;

  [[nodiscard]] std::vector<const Unit*> units_of(std::uint32_t chunk) const;
  [[nodiscard]] std::vector<const Unit*> units_of_stage(std::uint32_t stage) const;
  [[nodiscard]] std::uint32_t wave_size() const;
  [[nodiscard]] std::uint32_t warm_up(std::uint32_t stage) const;
  /// Those whose optimizer state the GPU has.
  [[nodiscard]] double owned(Bucket bucket) const;
  [[nodiscard]] double optimizer_time(std::uint32_t stage) const;

  const Transformer& model_;
  Layout layout_;
  const Gpu& gpu_;
  Stages empty_;
  std::uint32_t micro_batches_;
  std::uint32_t slow_stage_;
  std::vector<std::uint32_t> first_layers_;
  Unit embedding_;
  Unit dense_;
  Unit sparse_;
  Unit head_;
};

}  // namespace weft::workload
