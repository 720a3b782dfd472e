#include "model/workload/transformer/recipes.hpp"

#include <algorithm>
#include <cmath>

#include "model/core/amounts.hpp"

namespace weft::workload {
namespace {

/// A product works on whole tiles of so many rows.
constexpr double kTileRows = 128;
/// The backward pass over the forward one: of attention, which computes its scores again, and of
/// kernels that only stream.
constexpr double kAttentionBackward = 2.5;
constexpr double kStreamingBackward = 1.5;
/// A norm reads and writes the activations. A residual sum reads two and writes one.
constexpr double kPassesAroundABlock = 5;

/// Attention that is not fused writes its scores, passes them through the softmax and the dropout,
/// and reads them. It keeps two of those, and the dropout's mask.
constexpr double kPassesOverScores = 6.5;
constexpr double kScoresKept = 2.5;

struct Work {
  double forward = 0;
  double backward = 0;

  Work& operator+=(Work other) { return *this = *this + other; }
  friend Work operator+(Work a, Work b) { return {a.forward + b.forward, a.backward + b.backward}; }
};

class Kernels {
 public:
  Kernels(const Gpu& gpu, Precision precision) : gpu_(gpu), is_fp8_(precision == Precision::kFp8) {}

  [[nodiscard]] Work stream(double numbers, unsigned kernels = 1) const {
    return {streaming_time(gpu_, numbers * kBytesInBf16, kernels),
            streaming_time(gpu_, numbers * kBytesInBf16 * kStreamingBackward, kernels)};
  }

  /// `count` such matrices each take so many rows, in one kernel.
  [[nodiscard]] Work product(double rows, Weights weights, double count = 1) const {
    const double width = is_fp8_ ? 1 : kBytesInBf16;
    const double small = 1 + *gpu_.half_width * (1 / weights.inputs + 1 / weights.outputs) / 2;
    const double rate = real(*gpu_.peak) / 1e12 * *gpu_.matmul_efficiency / small *
                        (is_fp8_ ? *gpu_.fp8_speedup * *gpu_.fp8_efficiency : 1);
    const double computing = real(*gpu_.launch) + 2 * count * std::ceil(rows / kTileRows) *
                                                      kTileRows * weights.count() / rate;
    const double activations = rows * (weights.inputs * width + weights.outputs * kBytesInBf16);
    const auto with = [&](double bytes_of_a_weight) {
      return std::max(
          computing,
          streaming_time(gpu_, count * (activations + weights.count() * bytes_of_a_weight)));
    };
    // The gradient of the weights is added to that so far.
    return {with(width), with(width) + with(2 * kBytesInBf16)};
  }

  [[nodiscard]] Work products(double rows, const std::vector<Weights>& all, std::uint32_t tp,
                              double count = 1) const {
    Work sum;
    for (const Weights& whole : all) {
      sum += product(rows, whole.part(tp), count);
    }
    return sum;
  }

  /// Training in FP8 reads each product's input, and writes it in bytes both ways round.
  [[nodiscard]] Work casts(double rows, const std::vector<Weights>& all, std::uint32_t tp) const {
    Work sum;
    for (const Weights& whole : is_fp8_ ? all : std::vector<Weights>()) {
      sum += {streaming_time(gpu_, 4 * rows * whole.part(tp).inputs),
              streaming_time(gpu_, 4 * rows * whole.part(tp).outputs)};
    }
    return sum;
  }

  /// Fused, and always in BF16.
  [[nodiscard]] Work attention(double flops) const {
    const double time = flops / (real(*gpu_.peak) / 1e12 * *gpu_.attention_efficiency);
    return {real(*gpu_.launch) + time, real(*gpu_.launch) + kAttentionBackward * time};
  }

 private:
  const Gpu& gpu_;
  bool is_fp8_;
};

/// Of an MLP's activation function: the numbers that it reads and writes for a token.
double activated(const Transformer& model, double width) { return (model.gated ? 3 : 2) * width; }

class LayerWriter {
 public:
  LayerWriter(const Transformer& model, const Layout& layout, const Gpu& gpu)
      : model_(model), layout_(layout), gpu_(gpu), kernels_(gpu, layout.precision) {}

  LayerRecipes write(bool is_sparse, double imbalance) && {
    add_attention();
    if (is_sparse) {
      add_experts(imbalance);
    } else {
      add_mlp();
    }
    if (layout_.recompute == Recompute::kFull) {
      layer_.backward.insert(layer_.backward.begin(), layer_.forward.begin(), layer_.forward.end());
      layer_.working = std::exchange(layer_.kept, own_tokens_ * model_.hidden * kBytesInBf16);
    }
    return std::move(layer_);
  }

 private:
  /// What selective recomputation makes again takes no room.
  void keep(double numbers, double cheap_numbers, Work to_make_those) {
    const bool drops = layout_.recompute == Recompute::kSelective;
    layer_.kept += (numbers + (drops ? 0 : cheap_numbers)) * kBytesInBf16;
    layer_.backward.push_back({drops ? to_make_those.forward : 0});
  }

  /// Matrices that tp divides, with the calls that give them their input and sum their output.
  void add_block(Work products, Work rest) {
    rest += kernels_.stream(kPassesAroundABlock * own_tokens_ * model_.hidden, 2);
    layer_.kept += 2 * own_tokens_ * model_.hidden * kBytesInBf16;
    const double bytes = tokens_ * model_.hidden * kBytesInBf16;
    const auto add = [&](Recipe& recipe, double Work::*pass) {
      const double all = products.*pass + rest.*pass;
      if (layout_.tp == 1) {
        recipe.push_back({all});
      } else if (layout_.sequence_parallel) {
        const double beside = *gpu_.overlap * products.*pass / 2;
        recipe.push_back({0, Circle::kTensor, Operation::kAllGather, bytes, beside});
        recipe.push_back(
            {all - 2 * beside, Circle::kTensor, Operation::kReduceScatter, bytes, beside});
      } else {  // Only the gradient of the weights does not need the sum.
        const double beside = pass == &Work::backward ? *gpu_.overlap * products.*pass / 2 : 0;
        recipe.push_back({all - beside, Circle::kTensor, Operation::kAllReduce, bytes, beside});
      }
    };
    add(layer_.forward, &Work::forward);
    add(layer_.backward, &Work::backward);
  }

  void add_attention() {
    const std::uint32_t tp = layout_.tp;
    const std::vector<Weights> weights = model_.attention(tp);
    const double heads = 1.0 * model_.heads / tp;
    const double keys_and_values =
        1.0 * std::max(model_.kv_heads, tp) / tp * (model_.key_width + model_.value_width);
    const double turned = tokens_ * (heads * model_.key_width + keys_and_values);
    const bool is_fused = !model_.drops_scores || *gpu_.fuses_dropout;
    const double scores =
        tokens_ * heads * (is_fused ? model_.mean_keys(*layout_.sequence) : *layout_.sequence);
    Work core = kernels_.attention(2 * scores * (model_.key_width + model_.value_width)) +
                (is_fused ? Work() : kernels_.stream(kPassesOverScores * scores, 3));
    keep(turned, tokens_ * heads * model_.value_width + (is_fused ? 0 : kScoresKept * scores),
         core);
    if (layout_.cp >
        1) {  // Keys and values go round while attention works on those that have come.
      const double bytes = layout_.cp * tokens_ * keys_and_values * kBytesInBf16;
      const double share = 1 - 1.0 / layout_.cp;
      const Work beside{core.forward * share, core.backward * share / 2};
      layer_.forward.push_back({0, Circle::kContext, Operation::kAllGather, bytes, beside.forward});
      for (const Operation call : {Operation::kAllGather, Operation::kReduceScatter}) {
        layer_.backward.push_back({0, Circle::kContext, call, bytes, beside.backward});
      }
      core = {core.forward / layout_.cp, core.backward / layout_.cp};
    }
    add_block(kernels_.products(tokens_, weights, tp),
              core + kernels_.casts(tokens_, weights, tp) + kernels_.stream(2 * turned));
  }

  /// The activation function, and the casts, of an MLP.
  Work between_products(double rows, std::uint32_t width, std::uint32_t tp) {
    const double numbers = rows * activated(model_, width) / tp;
    const Work function = kernels_.stream(numbers, width > 0 ? 1 : 0);
    keep(numbers - rows * width / tp, rows * width / tp, function);
    return function + kernels_.casts(rows, model_.mlp(width), tp);
  }

  void add_mlp() {
    add_block(kernels_.products(tokens_, model_.mlp(model_.mlp_width), layout_.tp),
              between_products(tokens_, model_.mlp_width, layout_.tp));
  }

  /// The GPUs of tp share the tokens, and each has whole experts.
  void add_experts(double imbalance) {
    const double own = tokens_ / layout_.tp;
    const double copies = own * model_.chosen_experts;
    const double held = 1.0 * model_.experts / layout_.ep;
    const double rows = copies * imbalance;
    layer_.kept += (2 * own_tokens_ + 2 * rows) * model_.hidden * kBytesInBf16;
    // Tokens are sorted by GPU and then by expert, and put back.
    const Work at_home = kernels_.stream(kPassesAroundABlock * own_tokens_ * model_.hidden, 2) +
                         kernels_.product(own, {1.0 * model_.hidden, 1.0 * model_.experts}) +
                         kernels_.stream(2 * (own + copies) * model_.hidden, 2) +
                         kernels_.products(own, model_.mlp(model_.shared_width), 1) +
                         between_products(own, model_.shared_width, 1);
    const Work at_experts =
        kernels_.stream(layout_.ep > 1 ? 4 * rows * model_.hidden : 0, 2) +
        kernels_.products(rows / held, model_.mlp(model_.expert_width), 1, held) +
        between_products(rows, model_.expert_width, 1);
    const auto exchange = layout_.ep > 1 ? std::optional(Operation::kAllToAll) : std::nullopt;
    const double bytes = copies * model_.hidden * kBytesInBf16;
    const auto add = [&](Recipe& recipe, double Work::*pass) {
      recipe.push_back({at_home.*pass, Circle::kDispatch, exchange, bytes});
      recipe.push_back({at_experts.*pass, Circle::kCombine, exchange, bytes});
      if (layout_.tp > 1 && !layout_.sequence_parallel) {
        recipe.push_back(
            {0, Circle::kTensor, Operation::kAllGather, tokens_ * model_.hidden * kBytesInBf16});
      }
    };
    add(layer_.forward, &Work::forward);
    add(layer_.backward, &Work::backward);
  }

  const Transformer& model_;
  const Layout& layout_;
  const Gpu& gpu_;
  Kernels kernels_;
  double tokens_ = 1.0 * layout_.micro_batch * *layout_.sequence / layout_.cp;
  /// Between the blocks.
  double own_tokens_ = tokens_ / (layout_.sequence_parallel ? layout_.tp : 1);
  LayerRecipes layer_;
};

Weights head_of(const Transformer& model, const Layout& layout) {
  return {1.0 * model.hidden, 1.0 * model.vocabulary / layout.tp};
}

}  // namespace

double streaming_time(const Gpu& gpu, double bytes, unsigned kernels) {
  return kernels * real(*gpu.launch) +
         bytes * 8e12 / (real(*gpu.memory_rate) * *gpu.memory_efficiency);
}

LayerRecipes training_layer(const Transformer& model, const Layout& layout, const Gpu& gpu,
                            bool is_sparse, double imbalance) {
  return LayerWriter(model, layout, gpu).write(is_sparse, imbalance);
}

LayerRecipes training_head(const Transformer& model, const Layout& layout, const Gpu& gpu) {
  // The loss reads the scores, and keeps them in FP32.
  constexpr double kNumbersForAScore = 3;
  const Kernels kernels(gpu, Precision::kBf16);
  const double tokens = 1.0 * layout.micro_batch * *layout.sequence / layout.cp;
  const Weights head = head_of(model, layout);
  const double scores = kNumbersForAScore * tokens * head.outputs;
  const Work work = kernels.product(tokens, head) + kernels.stream(scores, 2);
  return {
      .forward = {{work.forward}}, .backward = {{work.backward}}, .working = scores * kBytesInBf16};
}

Recipe decoding_layer(const Transformer& model, const Layout& layout, const Gpu& gpu,
                      bool is_sparse, double sequences) {
  const Kernels kernels(gpu, layout.precision);
  const std::uint32_t tp = layout.tp;
  const double bytes = sequences * model.hidden * kBytesInBf16;
  const double around = kernels.stream(kPassesAroundABlock * sequences * model.hidden, 2).forward;
  const auto if_shared = [](std::uint32_t ways, Operation call) {
    return ways > 1 ? std::optional(call) : std::nullopt;
  };
  const double keys =
      sequences * (model.window == 0 ? *layout.sequence : std::min(model.window, *layout.sequence));
  // Latent attention works on the cached vectors themselves.
  const double width = model.kv_rank > 0 ? 2 * model.kv_rank + model.rotary_width
                                         : model.key_width + model.value_width;
  const double attending = std::max(kernels.attention(2 * keys * width * model.heads / tp).forward,
                                    kernels.stream(keys * model.cached(tp)).forward);
  Recipe recipe{{around + kernels.products(sequences, model.attention(tp), tp).forward + attending,
                 Circle::kTensor, if_shared(tp, Operation::kAllReduce), bytes}};
  if (!is_sparse) {
    recipe.push_back({around + kernels.products(sequences, model.mlp(model.mlp_width), tp).forward,
                      Circle::kTensor, if_shared(tp, Operation::kAllReduce), bytes});
    return recipe;
  }
  const double own = sequences / tp;
  const double copies = own * model.chosen_experts;
  // Only the experts that some token has chosen are read.
  const double spared = std::pow(1 - 1.0 * model.chosen_experts / model.experts, own * layout.ep);
  const double read = 1.0 * model.experts / layout.ep * (1 - spared);
  const double sent = copies * model.hidden;
  recipe.push_back({around +
                        kernels.product(own, {1.0 * model.hidden, 1.0 * model.experts}).forward +
                        kernels.products(own, model.mlp(model.shared_width), 1).forward,
                    Circle::kDispatch, if_shared(layout.ep, Operation::kAllToAll),
                    sent * (layout.precision == Precision::kFp8 ? 1 : kBytesInBf16)});
  recipe.push_back({kernels.products(copies / read, model.mlp(model.expert_width), 1, read).forward,
                    Circle::kCombine, if_shared(layout.ep, Operation::kAllToAll),
                    sent * kBytesInBf16});
  recipe.push_back({0, Circle::kTensor, if_shared(tp, Operation::kAllGather), bytes});
  return recipe;
}

double decoding_head(const Transformer& model, const Layout& layout, const Gpu& gpu,
                     double sequences) {
  return Kernels(gpu, Precision::kBf16).product(sequences, head_of(model, layout)).forward;
}

}  // namespace weft::workload
