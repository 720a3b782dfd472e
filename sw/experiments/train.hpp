// Times a step of training a model, and searches for the fastest layout.
#pragma once

#include "model/workload/transformer/step.hpp"
#include "sw/experiments/cluster.hpp"

namespace weft::experiments {

/// The setup has a library.
struct ModelRun {
  const workload::Transformer& model;
  workload::Layout layout;
  std::uint32_t gpus = 0;
  ClusterSetup setup;
};

template <typename Value>
using ByParallelism = std::array<Value, workload::kParallelismNames.size()>;

struct TrainResult {
  workload::Layout layout;
  Picoseconds step;
  double tokens_per_second = 0;
  double mfu = 0;
  double parameters = 0;
  std::vector<workload::Memory> memory;  ///< By stage.
  Bytes capacity;

  // These are means over the GPUs, and the times add up to the step.
  Picoseconds compute;
  Picoseconds bubble;
  ByParallelism<Picoseconds> exposed;
  ByParallelism<double> bytes{};

  std::uint64_t switch_ports = 0;
  ClusterResult whole;

  [[nodiscard]] const workload::Memory& fullest() const;
  [[nodiscard]] bool fits() const { return fullest().all() <= real(capacity); }
};

/// Throws `BadInput` before it takes much memory, or `CheckFailed`.
TrainResult run_train(const ModelRun& run, const Platform& platform, const Progress& progress = {});

/// One for each GPU.
std::vector<workload::Trace> traces_of_a_step(const ModelRun& run);

struct Search {
  std::uint64_t fitting = 0;
  /// Those that were simulated, fastest first. No two divide the GPUs alike.
  std::vector<TrainResult> best;
};

/// Varies each of the layout's ways, its ZeRO stage, its recomputation and its sequence
/// parallelism, unless `is_fixed` says so of that setting. Throws `BadInput` if none fits.
Search search_layouts(const ModelRun& run, const std::function<bool(std::string_view)>& is_fixed,
                      const Progress& progress);

}  // namespace weft::experiments
