// How a job divides a model and a batch among its GPUs.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "model/circuits/problem.hpp"
#include "model/core/setting.hpp"
#include "model/workload/transformer/model.hpp"

namespace weft::workload {

enum class Zero : std::uint8_t { kNone, kOptimizer, kAll };
enum class Recompute : std::uint8_t { kNone, kSelective, kFull };
enum class Precision : std::uint8_t { kBf16, kFp8 };

inline constexpr std::array<std::string_view, 3> kZeroNames{"0", "1", "3"};
inline constexpr std::array<std::string_view, 3> kRecomputeNames{"none", "selective", "full"};
inline constexpr std::array<std::string_view, 2> kPrecisionNames{"bf16", "fp8"};

inline constexpr Range<std::uint32_t> kWaysRange{1, 1024};
inline constexpr Range<std::uint32_t> kTokensRange{1, 1U << 24U};

/// Ranks count through `tp`, then `cp`, then the replicas, and then the pipeline's stages.
struct Layout {
  bool is_of_a_job = false;  ///< Of a pod, whose settings have longer names.

  std::optional<std::uint32_t> batch = declare(&batch, key("job.*.batch"), {}, kTokensRange,
                                               "The sequences of the whole job.", "none");
  std::optional<std::uint32_t> sequence =
      declare(&sequence, key("job.*.sequence"), {}, kTokensRange, "The tokens in each.", "none");
  std::uint32_t micro_batch = declare(&micro_batch, key("job.*.micro_batch"), 1, kWaysRange,
                                      "The sequences that pass a stage together.");
  std::uint32_t tp = declare(&tp, key("job.*.tp"), 1, kWaysRange,
                             "Tensor parallelism: the GPUs that share each dense matrix.");
  std::uint32_t pp =
      declare(&pp, key("job.*.pp"), 1, kWaysRange, "Pipeline parallelism: the stages.");
  std::uint32_t cp = declare(&cp, key("job.*.cp"), 1, kWaysRange,
                             "Context parallelism: the GPUs that share each sequence.");
  std::uint32_t ep = declare(&ep, key("job.*.ep"), 1, kWaysRange,
                             "Expert parallelism: the GPUs that share a layer's experts.");
  std::uint32_t interleave = declare(&interleave, key("job.*.interleave"), 1, kWaysRange,
                                     "The chunks of layers that each stage has.");
  Zero zero =
      declare(&zero, key("job.*.zero"), Zero::kNone, kZeroNames,
              "Replicas share the optimizer's state (1), or also weights and gradients (3).");
  Recompute recompute =
      declare(&recompute, key("job.*.recompute"), Recompute::kNone, kRecomputeNames,
              "What the backward pass computes again, in place of keeping it.");
  bool sequence_parallel =
      declare(&sequence_parallel, key("job.*.sequence_parallel"), false, kTruth,
              "The GPUs of tp also share the work between the matrices.");
  Precision precision = declare(&precision, key("job.*.precision"), Precision::kBf16,
                                kPrecisionNames, "Of the layers' matrix products.");
  Tracked<double> skew =
      declare(&skew, key("job.*.skew"), 0, {0.0, 4.0},
              "The nth most popular expert gets n to the minus this; 0 is balanced.");
  double straggler = declare(&straggler, key("job.*.straggler"), 1, {1.0, 100.0},
                             "One GPU, which the seed picks, takes this many times as long.");
  /// What each GPU of `ep` has for each, in place of `skew`.
  std::shared_ptr<const ocs::Demand> routing;

  [[nodiscard]] std::uint32_t replicas(std::uint32_t gpus) const { return gpus / (tp * cp * pp); }
  [[nodiscard]] std::uint32_t micro_batches(std::uint32_t gpus) const {
    return batch.value_or(0) / replicas(gpus) / micro_batch;
  }
  /// As flags, such as "--tp 8 --pp 4". It leaves out those that are 1, unless they were not
  /// `before`.
  [[nodiscard]] std::string ways(const Layout* before = nullptr) const;

  [[nodiscard]] std::string_view key(std::string_view of_a_job) const {
    return of_a_job.substr(is_of_a_job ? 0 : std::string_view("job.*.").size());
  }
};

/// Why it does not divide, or nothing. It has a batch and a sequence.
std::string flaw_of(const Layout& layout, const Transformer& model, std::uint32_t gpus);

/// Throws `BadInput` with that, and with the nearest layout that works.
void check_divides(const Layout& layout, const Transformer& model, std::uint32_t gpus);

/// Of `number`, up to `most`.
std::vector<std::uint32_t> divisors(std::uint32_t number, std::uint32_t most = kWaysRange.max);

/// For each chunk of the pipeline its first layer, and then the number of layers. Where the layers
/// do not divide, the embedding and the head count as one each.
std::vector<std::uint32_t> first_layers(std::uint32_t layers, std::uint32_t chunks);

}  // namespace weft::workload
