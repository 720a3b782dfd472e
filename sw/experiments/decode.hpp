// Decodes tokens with a model, and measures what translation costs each.
#pragma once

#include "sw/experiments/train.hpp"

namespace weft::experiments {

struct DecodeSettings {
  std::uint32_t tokens =
      declare(&tokens, "tokens", 4, {1, 100'000}, "How many each sequence is given.");
  Tracked<std::uint32_t> tenant_pages =
      declare(&tenant_pages, "tenants.pages", 0, {0, 1U << 16U},
              "Between two tokens, others store to so many pages of a GPU.");
};

struct DecodeResult {
  std::vector<Picoseconds> tokens;
  std::vector<Picoseconds> ideal_tokens;  ///< With free translation.
  /// The first so many went through a Link MMU. The rest take as long as the last of them.
  std::size_t translated = 0;
  /// With flows, of one GPU. With packets, of all.
  mmu::Counters mmu;
  std::uint32_t batch = 0;
  double parameters = 0;
  double memory = 0;
  Bytes capacity;
  ClusterResult whole;
};

/// Throws `BadInput` before it takes much memory, or `CheckFailed`.
DecodeResult run_decode(const ModelRun& run, const DecodeSettings& settings,
                        const Platform& platform, const Progress& progress = {});

}  // namespace weft::experiments
