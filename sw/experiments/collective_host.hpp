// What the host of one GPU sets up for a collective: its memory, its page table and its Link MMU.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "model/collective/layout.hpp"
#include "model/transport/store/gpu_memory.hpp"
#include "model/transport/store/racks.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/page_table.hpp"
#include "sw/experiments/cluster.hpp"
#include "sw/experiments/simulated_tables.hpp"

namespace weft::experiments {

/// All GPUs of a collective belong to one job, and so to one context.
inline constexpr driver::ContextId kJobContext{0};

class CollectiveHost {
 public:
  /// Maps `extent` from `Layout::kBase` on to pages that are scattered over memory, differently on
  /// each GPU.
  CollectiveHost(unsigned gpu, Bytes extent, const CollectiveSettings& settings);

  [[nodiscard]] store::GpuMemory& memory() { return memory_; }

  /// Gives the table to the block, and admits `peers`. The bus must outlive the
  /// driver.
  driver::MmuDriver program_block(RegisterBus& registers,
                                  std::span<const std::uint32_t> peers) const;

 private:
  unsigned gpu_;
  mmu::PageSize page_size_;
  store::GpuMemory memory_;
  SimulatedTables tables_;
  driver::PageTable table_;
};

/// Fills in the stores' round trips and the blocks' counters. Throws `CheckFailed` unless those
/// count the result's requests.
void collect_statistics(const store::Racks& racks, std::span<driver::MmuDriver> drivers,
                        ClusterResult& result);

}  // namespace weft::experiments
