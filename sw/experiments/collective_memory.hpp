// Bounds the memory that a pod's settings ask for, before it is taken.
#pragma once

#include "sw/experiments/collective.hpp"

namespace weft::experiments {

/// A generous estimate for one block's model and RTL together, so it serves every engine.
Bytes block_memory(const mmu::Config& config);

/// Throws `BadInput`, saying what to lower, if the blocks or the bursts in flight are too many.
void check_pod_memory(const CollectiveSettings& settings, unsigned gpus, Bytes bytes_to_store);

}  // namespace weft::experiments
