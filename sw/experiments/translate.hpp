// Sends requests through one Link MMU that walks the user's own page table.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/core/progress.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/counters.hpp"
#include "model/transport/store/bench.hpp"
#include "model/transport/store/sparse_memory.hpp"
#include "sysc/simulator.hpp"

namespace weft::experiments {

struct TranslateSettings {
  mmu::Config mmu = mmu::named_config("paper");
  store::BenchSettings bench;
  SystemAddress root;
  mmu::TableMode mode = mmu::TableMode::kSv57x4;
  /// By default, the size of page that most requests land on.
  std::optional<mmu::PageSize> merge_size;
};

struct TranslateResult {
  /// In request order. Nothing stands for a fault.
  std::vector<std::optional<SystemAddress>> responses;
  /// From the first request to the last response.
  Cycles cycles;
  mmu::PageSize merge_size = mmu::PageSize::k4KiB;
  mmu::Counters counters;
  /// The requests, in rising order, whose walk met an entry that points beyond `spa_bits`.
  std::vector<std::size_t> access_faults;
};

/// Offers demand requests of source 0 back to back on one station of a new block. The table may be
/// malformed in any way. Throws `CheckFailed` if a response differs from a walk in software.
TranslateResult run_translate(std::span<const mmu::Request> requests,
                              const store::SparseMemory& memory, const TranslateSettings& settings,
                              sysc::Simulator& simulator, const Progress& progress = {});

/// The same on the caller's own block, which is just out of reset.
TranslateResult run_translate(std::span<const mmu::Request> requests,
                              const store::SparseMemory& memory, const TranslateSettings& settings,
                              mmu::Port& block, Timeline& timeline, const Progress& progress = {});

}  // namespace weft::experiments
