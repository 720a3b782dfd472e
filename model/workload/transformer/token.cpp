#include "model/workload/transformer/token.hpp"

#include "model/core/amounts.hpp"

namespace weft::workload {
namespace {

/// Of the fullest replica.
double sequences_of(const Layout& layout, std::uint32_t gpus) {
  return static_cast<double>(divide_up(*layout.batch, layout.replicas(gpus)));
}

}  // namespace

Stages decoding_token(const Transformer& model, const Layout& layout, const Gpu& gpu,
                      std::uint32_t gpus) {
  Stages stages(layout, gpus);
  StageWriter graph(stages, Picoseconds(1000));
  const double sequences = sequences_of(layout, gpus);
  for (const bool is_sparse : model.sparse) {
    graph.play(decoding_layer(model, layout, gpu, is_sparse, sequences));
    graph.end(Pass::kForward);
  }
  graph.work(decoding_head(model, layout, gpu, sequences));
  graph.end(Pass::kForward);
  stages.traces.push_back(graph.take());
  return stages;
}

double decoding_memory(const Transformer& model, const Layout& layout, std::uint32_t gpus) {
  const double width = layout.precision == Precision::kFp8 ? 1 : kBytesInBf16;
  double bytes = kBytesInBf16 * (model.tied ? 1 : 2) * model.vocabulary * model.hidden / layout.tp;
  for (const bool is_sparse : model.sparse) {
    bytes += width * (model.dense_parameters(is_sparse, layout.tp) +
                      (is_sparse ? model.expert_parameters() * model.experts / layout.ep : 0)) +
             kBytesInBf16 * sequences_of(layout, gpus) * *layout.sequence * model.cached(layout.tp);
  }
  return bytes;
}

}  // namespace weft::workload
