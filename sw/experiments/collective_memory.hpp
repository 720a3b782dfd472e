// Bounds the memory that a pod's settings ask for, before it is taken.
#pragma once

#include "sw/experiments/collective.hpp"

namespace weft::experiments {

/// Scratch buffers and inboxes hold data too, so all buffers are held to this many data limits.
inline constexpr std::uint64_t kFootprintsInLimit = 8;

/// Throws `TooLarge`, which calls their owner `name`, if one GPU's buffers are too long or those
/// of all GPUs take too many pages.
void check_buffers(std::string_view name, Bytes extent, std::uint64_t pages);

/// Throws `BadInput` unless a GPU's buffers fit the block's addresses. Their NPAs start at the
/// layout's base, and their pages lie in the upper half of the SPAs.
void check_address_widths(const mmu::Config& config, Bytes extent);

/// A generous estimate for one block's model and RTL together, so it serves every engine.
Bytes block_memory(const mmu::Config& config);

/// Throws `BadInput`, saying what to lower, if the blocks or the bursts in flight are too many.
void check_pod_memory(const CollectiveSettings& settings, unsigned gpus, Bytes bytes_to_store);

}  // namespace weft::experiments
