#include "sw/experiments/collective_host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "sw/experiments/collective_memory.hpp"

namespace weft::experiments {
namespace {

/// The tables start this far up and may take as much again. The pages have the upper half.
Bytes room_for_tables(const mmu::Config& config) {
  return Bytes(std::uint64_t{1} << std::min(44U, config.spa_bits - 2));
}

}  // namespace

CollectiveHost::CollectiveHost(unsigned gpu, Bytes extent, const CollectiveSettings& settings)
    : gpu_(gpu),
      page_size_(settings.page_size),
      memory_(page_size_,
              [this](NetworkAddress address) {
                const auto found = table_.look_up(address);
                if (!found) {
                  throw CheckFailed(
                      fmt::format("GPU {} has no page at NPA {:#x}", gpu_, address.value()));
                }
                return found->address;
              }),
      tables_(memory_.physical()),
      table_(tables_, settings.table_mode, SystemAddress() + room_for_tables(settings.mmu),
             room_for_tables(settings.mmu)) {
  check_address_widths(settings.mmu, extent);
  const Bytes half(std::uint64_t{1} << (settings.mmu.spa_bits - 1));
  // An odd step visits every frame once, because their number is a power of two.
  const Bytes page = mmu::page_bytes(page_size_);
  const std::uint64_t frames = half / page;
  const std::uint64_t stream = split_mix(~settings.seed, gpu);
  const std::uint64_t step = split_mix(stream, 0) | 1U;
  std::uint64_t frame = split_mix(stream, 1);
  for (Bytes offset; offset < extent; offset += page, frame += step) {
    table_.map(collective::Layout::kBase + offset, SystemAddress() + half + page * (frame % frames),
               page_size_);
  }
}

driver::MmuDriver CollectiveHost::program_block(RegisterBus& registers,
                                                std::span<const std::uint32_t> peers) const {
  driver::MmuDriver block(registers);
  block.set_context(kJobContext, {table_.root(), table_.mode(), page_size_});
  for (const unsigned source : peers) {
    block.map_source(static_cast<driver::SourceId>(source), kJobContext);
  }
  return block;
}

void collect_statistics(const store::Racks& racks, std::span<driver::MmuDriver> drivers,
                        ClusterResult& result) {
  const auto& [trips, total, outward, translating] = racks.round_trips();
  const double per_store = 1e-3 / static_cast<double>(std::max<std::uint64_t>(result.requests, 1));
  result.round_trip = {.outward_ns = outward * per_store,
                       .translating_ns = translating * per_store,
                       .returning_ns = (total - outward - translating) * per_store};
  result.round_trip.percentile_ns = trips.percentiles();
  result.translation_share = total > 0 ? translating / total : 0;
  for (driver::MmuDriver& block : drivers) {
    result.mmu += block.capture_counters();
  }
  using enum mmu::Counter;
  const std::uint64_t counted = result.mmu[kL1Hits] + result.mmu[kL1Merges] + result.mmu[kL1Misses];
  if (counted != result.requests) {
    throw CheckFailed(fmt::format("the Link MMUs counted {} requests, and the racks saw {}",
                                  counted, result.requests));
  }
}

}  // namespace weft::experiments
