#include "model/workload/transformer/model.hpp"

#include <algorithm>

namespace weft::workload {
namespace {

using Split = Weights::Split;

double count_of(const std::vector<Weights>& all, bool biased, std::uint32_t tp = 1) {
  double sum = 0;
  for (const Weights& whole : all) {
    sum += whole.part(tp).count() + (biased ? whole.part(tp).outputs : 0);
  }
  return sum;
}

}  // namespace

std::vector<Weights> Transformer::attention(std::uint32_t tp) const {
  const double width = hidden;
  const double queries = 1.0 * heads * key_width;
  const Weights output{1.0 * heads * value_width, width, Split::kInputs};
  if (kv_rank == 0) {
    const double keys_and_values = 1.0 * std::max(kv_heads, tp) * (key_width + value_width);
    return {{width, queries + keys_and_values, Split::kOutputs}, output};
  }
  return {{width, 1.0 * query_rank + kv_rank + rotary_width},
          {query_rank > 0 ? query_rank : width, queries, Split::kOutputs},
          {1.0 * kv_rank, 1.0 * heads * (key_width - rotary_width + value_width), Split::kOutputs},
          output};
}

std::vector<Weights> Transformer::mlp(std::uint32_t width) const {
  if (width == 0) {
    return {};
  }
  return {{1.0 * hidden, (gated ? 2.0 : 1.0) * width, Split::kOutputs},
          {1.0 * width, 1.0 * hidden, Split::kInputs}};
}

double Transformer::cached(std::uint32_t tp) const {
  return kv_rank > 0 ? kv_rank + rotary_width
                     : 1.0 * std::max(kv_heads, tp) / tp * (key_width + value_width);
}

double Transformer::dense_parameters(bool is_sparse, std::uint32_t tp) const {
  const double norms = (biased ? 4.0 : 2.0) * hidden + kv_rank + query_rank;
  return norms + count_of(attention(tp), biased, tp) +
         (is_sparse ? 1.0 * hidden * experts + count_of(mlp(shared_width), biased)
                    : count_of(mlp(mlp_width), biased, tp));
}

double Transformer::expert_parameters() const { return count_of(mlp(expert_width), biased); }

double Transformer::parameters() const {
  double sum = ((tied ? 1.0 : 2.0) * vocabulary + learned_positions + (biased ? 2 : 1)) * hidden;
  for (const bool is_sparse : sparse) {
    sum += dense_parameters(is_sparse) + (is_sparse ? experts * expert_parameters() : 0);
  }
  return sum;
}

double Transformer::mean_keys(std::uint32_t sequence) const {
  const double reach = window == 0 ? sequence : std::min(window, sequence);
  return reach * (1 - reach / sequence / 2);
}

double Transformer::flops_per_token(std::uint32_t sequence) const {
  double products = 1.0 * vocabulary * hidden;
  for (const bool is_sparse : sparse) {
    products += dense_parameters(is_sparse) +
                (is_sparse ? chosen_experts * expert_parameters() : 0) +
                mean_keys(sequence) * heads * (key_width + value_width);
  }
  return 6 * products;
}

}  // namespace weft::workload
