#include "model/mmu/golden/register_file.hpp"

#include <algorithm>
#include <bit>

#include "model/core/axi_lite.hpp"
#include "model/mmu/registers.hpp"

namespace weft::mmu::golden {
namespace {

enum class Operation : std::uint8_t { kEverything, kContext, kRange, kSetContext };

constexpr std::uint32_t writable_bits(std::uint32_t offset) {
  using namespace reg;
  switch (offset) {
    case control::kOffset:
      return masks(control::kOrdered, control::kInterruptEnable);
    case source_map::kOffset:
      return masks(source_map::kSource, source_map::kContextId, source_map::kEnable);
    case maintain_address_low::kOffset:
      return masks(maintain_address_low::kPage);
    case maintain_address_high::kOffset:
      return masks(maintain_address_high::kPage);
    case maintain::kOffset:
      return masks(maintain::kOperation, maintain::kSize, maintain::kMode, maintain::kContextId);
    case prefetch_base_low::kOffset:
      return masks(prefetch_base_low::kPage);
    case prefetch_base_high::kOffset:
      return masks(prefetch_base_high::kPage);
    case prefetch_stride::kOffset:
      return masks(prefetch_stride::kPages);
    case prefetch_stations::kOffset:
      return masks(prefetch_stations::kMask);
    case prefetch::kOffset:
      return masks(prefetch::kCount, prefetch::kContextId, prefetch::kSize);
    case quiesce::kOffset:
      return masks(quiesce::kRequested);
    case inspect::kOffset:
      return masks(inspect::kSource, inspect::kContextId);
    default:
      return 0;
  }
}

constexpr std::uint32_t flag(RegisterField field, bool set) { return set ? field.mask() : 0; }

}  // namespace

RegisterFile::RegisterFile(const Config& config, Commons& commons, std::span<Station> stations,
                           SharedPart& shared_part)
    : commons_(commons),
      stations_(stations),
      shared_part_(shared_part),
      contexts_(config.contexts),
      npa_bits_(config.npa_bits),
      spa_bits_(config.spa_bits),
      contexts_set_(config.contexts) {
  describe(config);
}

void RegisterFile::describe(const Config& config) {
  using namespace reg;
  word(block_type::kOffset) = block_type::kFixed;
  word(version::kOffset) = version::kFixed;
  word(block_size::kOffset) = block_size::kStations.put(config.stations) |
                              block_size::kContexts.put(config.contexts) |
                              block_size::kWalkers.put(config.walkers);
  word(l1_size::kOffset) =
      l1_size::kEntries.put(config.l1_entries) | l1_size::kLatency.put(config.l1_latency_cycles);
  word(miss_size::kOffset) =
      miss_size::kMshrs.put(config.mshrs) | miss_size::kParked.put(config.parked_requests);
  word(l2_size::kOffset) =
      l2_size::kSetBits.put(std::countr_zero(config.l2_entries / config.l2_ways)) |
      l2_size::kWays.put(config.l2_ways) | l2_size::kLatency.put(config.l2_latency_cycles);
  word(walk_cache_size_low::kOffset) =
      walk_cache_size_low::kLevel1.put(config.walk_cache1_entries) |
      walk_cache_size_low::kLevel2.put(config.walk_cache2_entries);
  word(walk_cache_size_high::kOffset) =
      walk_cache_size_high::kLevel3.put(config.walk_cache3_entries) |
      walk_cache_size_high::kLevel4.put(config.walk_cache4_entries);
  word(line_size::kOffset) = line_size::kPages.put(config.line_pages) |
                             line_size::kStreamLines.put(config.stream_lines) |
                             line_size::kParity.put(config.parity);
  word(address_size::kOffset) =
      address_size::kNpaBits.put(config.npa_bits) | address_size::kSpaBits.put(config.spa_bits);
}

std::uint32_t RegisterFile::read(Cycle now, std::uint32_t address) const {
  const std::uint32_t offset = address & (kWindowBytes - 4);
  const std::uint64_t fault_address = commons_.faults.latched().request.address.value();
  switch (offset) {
    case reg::status::kOffset:
      return flag(reg::status::kMaintainBusy, shared_part_.maintain_busy()) |
             flag(reg::status::kPrefetchBusy, shared_part_.prefetcher().busy(now)) |
             flag(reg::status::kPrefetchFull, shared_part_.prefetcher().full()) |
             flag(reg::status::kCommandRefused, command_refused_);
    case reg::fault::kOffset:
      return read_fault();
    case reg::fault_address_low::kOffset:
      return reg::fault_address_low::kValue.put(fault_address);
    case reg::fault_address_high::kOffset:
      return reg::fault_address_high::kValue.put(fault_address >> 32U);
    case reg::quiesce::kOffset:
      return word(offset) |
             flag(reg::quiesce::kQuiet, word(offset) != 0 && commons_.quiesce.quiet(now));
    default:
      return word(offset);
  }
}

std::uint32_t RegisterFile::read_fault() const {
  const FaultLatch::Report& report = commons_.faults.latched();
  return flag(reg::fault::kValid, commons_.faults.valid()) |
         reg::fault::kStatus.put(static_cast<unsigned>(report.status)) |
         flag(reg::fault::kWrite, report.request.write) | reg::fault::kStation.put(report.station) |
         reg::fault::kSource.put(report.request.source);
}

void RegisterFile::write(Cycle now, std::uint32_t address, std::uint32_t data,
                         std::uint8_t strobes) {
  written_offset_ = address & (kWindowBytes - 4);
  written_ones_ = data & strobed_bits(strobes);
  write_acts_ = now + Cycles(1);
  const std::uint32_t changed = strobed_bits(strobes) & writable_bits(written_offset_);
  word(written_offset_) = (word(written_offset_) & ~changed) | (data & changed);
  if (written_offset_ == reg::status::kOffset &&
      reg::status::kCommandRefused.get(written_ones_) != 0) {
    command_refused_ = false;
  }
}

void RegisterFile::step(Cycle now) {
  if (now == write_acts_) {
    write_acts_ = kNever;
    command_refused_ = !act(now) || command_refused_;
  }
  if (now == source_is_mapped_) {
    map_source(now);
  }
  if (now == order_is_seen_) {
    set_order(now);
  }
  if (now == capture_is_shown_) {
    show_capture();
  }
  if (now == inspected_is_shown_) {
    show_inspected();
  }
  commons_.counters[Counter::kFaults] += commons_.faults.step(now);
}

bool RegisterFile::interrupt() const {
  return commons_.faults.valid() &&
         reg::control::kInterruptEnable.get(word(reg::control::kOffset)) != 0;
}

Cycle RegisterFile::next_event() const {
  return std::min({write_acts_, source_is_mapped_, order_is_seen_, capture_is_shown_,
                   inspected_is_shown_, commons_.faults.next_event()});
}

bool RegisterFile::act(Cycle now) {
  const auto given = [this](RegisterField command) { return command.get(written_ones_) != 0; };
  switch (written_offset_) {
    case reg::source_map::kOffset:
      return !given(reg::source_map::kStart) || start_source_map(now);
    case reg::maintain::kOffset:
      return !given(reg::maintain::kStart) || start_maintain(now);
    case reg::prefetch::kOffset:
      return !given(reg::prefetch::kStart) || start_prefetch(now);
    case reg::inspect::kOffset:
      return !given(reg::inspect::kStart) || start_inspect(now);
    case reg::quiesce::kOffset:
      control_quiesce(now);
      break;
    case reg::control::kOffset:
      order_is_seen_ = now + Cycles(1);
      break;
    case reg::fault::kOffset:
      if (given(reg::fault::kClear)) {
        commons_.faults.clear();
      }
      break;
    case reg::counter_control::kOffset:
      control_counters(now);
      break;
    default:
      break;
  }
  return true;
}

bool RegisterFile::start_source_map(Cycle now) {
  if (reg::source_map::kContextId.get(word(reg::source_map::kOffset)) >= contexts_) {
    return false;
  }
  source_is_mapped_ = now + Cycles(1);
  return true;
}

void RegisterFile::map_source(Cycle now) {
  source_is_mapped_ = kNever;
  const std::uint32_t value = word(reg::source_map::kOffset);
  sources_set_[reg::source_map::kSource.get(value)] = value;
  commons_.context_of[reg::source_map::kSource.get(value)] =
      reg::source_map::kEnable.get(value) != 0
          ? static_cast<ContextId>(reg::source_map::kContextId.get(value))
          : kNoContext;
  for (Station& station : stations_) {
    station.restart(now);
  }
}

std::uint64_t RegisterFile::address_in(std::uint32_t low, std::uint32_t high) const {
  return (std::uint64_t{word(high)} << 32U) | word(low);
}

bool RegisterFile::start_maintain(Cycle now) {
  const std::uint32_t value = word(reg::maintain::kOffset);
  const auto context = static_cast<ContextId>(reg::maintain::kContextId.get(value));
  const auto size = static_cast<PageSize>(reg::maintain::kSize.get(value));
  if (shared_part_.maintain_busy() || context >= contexts_ || size > kPageSizes.back()) {
    return false;
  }
  const std::uint64_t address =
      address_in(reg::maintain_address_low::kOffset, reg::maintain_address_high::kOffset);
  constexpr std::uint64_t kInsideRoot = 0x3fff;

  MaintainCommand command{{Block::whole_context(context)}};
  switch (static_cast<Operation>(reg::maintain::kOperation.get(value))) {
    case Operation::kEverything:
      command.fence.scope = Block::everything();
      command.everything = true;
      break;
    case Operation::kContext:
      break;
    case Operation::kRange:
      command.fence.scope =
          Block(Page(NetworkAddress(low_bits(address, npa_bits_)), context), size);
      break;
    case Operation::kSetContext:
      if (low_bits(address, kSystemAddressBits) >> spa_bits_ != 0) {
        return false;
      }
      command.root = {static_cast<TableMode>(reg::maintain::kMode.get(value)),
                      SystemAddress(low_bits(address, kSystemAddressBits) & ~kInsideRoot)};
      command.fence.setting = {context, size, command.root.mode != TableMode::kOff};
      contexts_set_[context] = {command.root, size};
      break;
  }
  shared_part_.maintain(now, command);
  return true;
}

bool RegisterFile::start_prefetch(Cycle now) {
  const std::uint32_t value = word(reg::prefetch::kOffset);
  const auto context = static_cast<ContextId>(reg::prefetch::kContextId.get(value));
  const auto size = static_cast<PageSize>(reg::prefetch::kSize.get(value));
  const unsigned count = reg::prefetch::kCount.get(value);
  if (shared_part_.prefetcher().full() || count == 0 || context >= contexts_ ||
      size > kPageSizes.back()) {
    return false;
  }
  const NetworkAddress base(low_bits(
      address_in(reg::prefetch_base_low::kOffset, reg::prefetch_base_high::kOffset), npa_bits_));
  const StationMask wants =
      word(reg::prefetch_stations::kOffset) & all_stations(static_cast<unsigned>(stations_.size()));
  shared_part_.prefetch(now, {{Page(base, context), size, wants, /*hint=*/true},
                              page_bytes(PageSize::k4KiB) * word(reg::prefetch_stride::kOffset),
                              count});
  return true;
}

bool RegisterFile::start_inspect(Cycle now) {
  if (reg::inspect::kContextId.get(word(reg::inspect::kOffset)) >= contexts_) {
    return false;
  }
  inspected_is_shown_ = now + Cycles(1);
  return true;
}

void RegisterFile::show_inspected() {
  using namespace reg;
  inspected_is_shown_ = kNever;
  const std::uint32_t source = sources_set_[inspect::kSource.get(word(inspect::kOffset))];
  const auto& [root, merge_size] = contexts_set_[inspect::kContextId.get(word(inspect::kOffset))];
  word(inspected::kOffset) = inspected::kContextId.put(source_map::kContextId.get(source)) |
                             inspected::kEnable.put(source_map::kEnable.get(source)) |
                             inspected::kMode.put(static_cast<unsigned>(root.mode)) |
                             inspected::kMergeSize.put(static_cast<unsigned>(merge_size));
  word(inspected_root_low::kOffset) = static_cast<std::uint32_t>(root.address.value());
  word(inspected_root_high::kOffset) = inspected_root_high::kPage.put(root.address.value() >> 32U);
}

void RegisterFile::control_quiesce(Cycle now) {
  commons_.quiesce.request(now, reg::quiesce::kRequested.get(word(reg::quiesce::kOffset)) != 0);
  if (!commons_.quiesce.requested()) {
    std::ranges::for_each(stations_, &Station::resume);
    commons_.shared_part_alarm.no_later_than(now + kOne);
  }
}

void RegisterFile::control_counters(Cycle now) {
  if (reg::counter_control::kCapture.get(written_ones_) != 0) {
    captured_ = commons_.counters;
    capture_is_shown_ = now + Cycles(2);
  }
  if (reg::counter_control::kClear.get(written_ones_) != 0) {
    commons_.counters = {};
  }
}

void RegisterFile::set_order(Cycle now) {
  order_is_seen_ = kNever;
  commons_.ordered = reg::control::kOrdered.get(word(reg::control::kOffset)) != 0;
  for (Station& station : stations_) {
    station.reconsider_lookup(now);
  }
}

void RegisterFile::show_capture() {
  capture_is_shown_ = kNever;
  for (std::uint32_t i = 0; i < reg::counter_low::kCount; ++i) {
    word(reg::counter_low::kOffset + i * reg::counter_low::kStride) =
        reg::counter_low::kValue.put(captured_.values[i]);
    word(reg::counter_high::kOffset + i * reg::counter_high::kStride) =
        reg::counter_high::kValue.put(captured_.values[i] >> 32U);
  }
}

}  // namespace weft::mmu::golden
