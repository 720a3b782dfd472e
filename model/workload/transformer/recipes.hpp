// What one GPU does for a layer: kernels, timed by a roofline, and the calls between them.
#pragma once

#include <optional>
#include <vector>

#include "model/workload/gpu.hpp"
#include "model/workload/trace.hpp"
#include "model/workload/transformer/layout.hpp"

namespace weft::workload {

/// The GPUs of a stage that meet in a call.
enum class Circle : std::uint8_t { kTensor, kDispatch, kCombine, kContext, kData, kExpertData };

inline constexpr std::size_t kCircles = 6;

/// Times are picoseconds.
struct Piece {
  double before = 0;
  Circle circle = Circle::kTensor;
  std::optional<Operation> call;
  double bytes = 0;   ///< The larger of its input and output.
  double beside = 0;  ///< Work that runs while the call does.
};

using Recipe = std::vector<Piece>;

struct LayerRecipes {
  Recipe forward;
  Recipe backward;     ///< With what is computed again.
  double kept = 0;     ///< The bytes that wait for the backward pass.
  double working = 0;  ///< Those that it has only while it runs.
};

inline constexpr double kBytesInBf16 = 2;

/// Of one micro-batch. The GPU with the most popular experts has `imbalance` times its share.
LayerRecipes training_layer(const Transformer& model, const Layout& layout, const Gpu& gpu,
                            bool is_sparse, double imbalance);
LayerRecipes training_head(const Transformer& model, const Layout& layout, const Gpu& gpu);

/// For one token of each of a replica's `sequences`.
Recipe decoding_layer(const Transformer& model, const Layout& layout, const Gpu& gpu,
                      bool is_sparse, double sequences);
double decoding_head(const Transformer& model, const Layout& layout, const Gpu& gpu,
                     double sequences);

/// Of kernels that only read and write so many bytes.
double streaming_time(const Gpu& gpu, double bytes, unsigned kernels = 1);

}  // namespace weft::workload
