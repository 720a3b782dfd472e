// The shape of a decoder-only transformer.
#pragma once

#include <cstdint>
#include <vector>

namespace weft::workload {

/// A matrix of weights.
struct Weights {
  /// Which side tensor parallelism divides.
  enum class Split : std::uint8_t { kNone, kOutputs, kInputs };

  double inputs = 0;
  double outputs = 0;
  Split split = Split::kNone;

  [[nodiscard]] double count() const { return inputs * outputs; }
  /// One GPU's part.
  [[nodiscard]] Weights part(std::uint32_t tp) const {
    return {inputs / (split == Split::kInputs ? tp : 1),
            outputs / (split == Split::kOutputs ? tp : 1)};
  }
};

struct Transformer {
  std::uint32_t hidden = 0;
  std::uint32_t vocabulary = 0;
  std::uint32_t learned_positions = 0;
  bool tied = false;  ///< The head is the embedding.
  bool biased = false;

  std::uint32_t heads = 0;
  std::uint32_t kv_heads = 0;
  std::uint32_t key_width = 0;  ///< Of a head.
  std::uint32_t value_width = 0;
  std::uint32_t window = 0;   ///< The most tokens that one attends to, or 0 for all.
  bool drops_scores = false;  ///< Attention has dropout.
  // Latent attention, if `kv_rank` is not 0.
  std::uint32_t kv_rank = 0;
  std::uint32_t query_rank = 0;
  std::uint32_t rotary_width = 0;

  std::uint32_t mlp_width = 0;
  bool gated = false;
  std::uint32_t experts = 0;
  std::uint32_t chosen_experts = 0;  ///< By each token.
  std::uint32_t expert_width = 0;
  std::uint32_t shared_width = 0;  ///< Of all shared experts.
  std::vector<bool> sparse;        ///< For each layer: it has experts in place of the MLP.

  [[nodiscard]] std::uint32_t layers() const { return static_cast<std::uint32_t>(sparse.size()); }

  /// With more GPUs than heads of keys, each still has a whole one.
  [[nodiscard]] std::vector<Weights> attention(std::uint32_t tp = 1) const;
  [[nodiscard]] std::vector<Weights> mlp(std::uint32_t width) const;
  /// The numbers that one of `tp` GPUs caches for a token in a layer.
  [[nodiscard]] double cached(std::uint32_t tp) const;

  /// What one of `tp` GPUs holds of a layer, apart from its routed experts.
  [[nodiscard]] double dense_parameters(bool is_sparse, std::uint32_t tp = 1) const;
  [[nodiscard]] double expert_parameters() const;
  [[nodiscard]] double parameters() const;
  /// Forward and backward, in a sequence of this length. Attention is causal.
  [[nodiscard]] double flops_per_token(std::uint32_t sequence) const;
  /// How many tokens one attends to, on average.
  [[nodiscard]] double mean_keys(std::uint32_t sequence) const;
};

}  // namespace weft::workload
