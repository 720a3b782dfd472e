// One token of decoding, for each sequence of a batch. The layout has one stage.
#pragma once

#include "model/workload/transformer/stages.hpp"

namespace weft::workload {

Stages decoding_token(const Transformer& model, const Layout& layout, const Gpu& gpu,
                      std::uint32_t gpus);
/// The weights and the cached keys and values of one GPU.
double decoding_memory(const Transformer& model, const Layout& layout, std::uint32_t gpus);

}  // namespace weft::workload
