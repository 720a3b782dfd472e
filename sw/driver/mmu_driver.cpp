#include "sw/driver/mmu_driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "model/core/errors.hpp"
#include "model/mmu/registers.hpp"
#include "sw/driver/address_checks.hpp"
#include "sw/driver/identify.hpp"
#include "sw/driver/poll.hpp"

namespace weft::driver {
namespace {

namespace reg = mmu::reg;

enum class Operation : std::uint8_t { kAll, kContext, kRange, kSetContext };

constexpr std::uint64_t kMostBlocksInARange = 16;
constexpr unsigned kPrefetchPlaces = 4;
constexpr unsigned kStrideShift = mmu::offset_bits(mmu::PageSize::k4KiB);

template <typename Enum>
constexpr unsigned number(Enum value) {
  return static_cast<unsigned>(value);
}

std::uint32_t maintain_command(Operation operation, ContextId id = {}, mmu::PageSize size = {}) {
  return reg::maintain::kOperation.put(number(operation)) |
         reg::maintain::kContextId.put(number(id)) | reg::maintain::kSize.put(number(size));
}

mmu::Config read_config(RegisterBus& bus) {
  identify(bus, "Link MMU", reg::block_type::kFixed, reg::version::kFixed);
  const std::uint32_t block = bus.read(reg::block_size::kOffset);
  const std::uint32_t l1 = bus.read(reg::l1_size::kOffset);
  const std::uint32_t miss = bus.read(reg::miss_size::kOffset);
  const std::uint32_t l2 = bus.read(reg::l2_size::kOffset);
  const std::uint32_t low = bus.read(reg::walk_cache_size_low::kOffset);
  const std::uint32_t high = bus.read(reg::walk_cache_size_high::kOffset);
  const std::uint32_t line = bus.read(reg::line_size::kOffset);
  const std::uint32_t widths = bus.read(reg::address_size::kOffset);
  // A block of version 1.0 reads 0 there, and has the full widths.
  const auto width = [&](RegisterField bits, unsigned full) {
    return widths == 0 ? full : bits.get(widths);
  };
  return {.stations = reg::block_size::kStations.get(block),
          .l1_entries = reg::l1_size::kEntries.get(l1),
          .l1_latency_cycles = reg::l1_size::kLatency.get(l1),
          .mshrs = reg::miss_size::kMshrs.get(miss),
          .parked_requests = reg::miss_size::kParked.get(miss),
          .l2_entries = reg::l2_size::kWays.get(l2) << reg::l2_size::kSetBits.get(l2),
          .l2_ways = reg::l2_size::kWays.get(l2),
          .l2_latency_cycles = reg::l2_size::kLatency.get(l2),
          .walk_cache4_entries = reg::walk_cache_size_high::kLevel4.get(high),
          .walk_cache3_entries = reg::walk_cache_size_high::kLevel3.get(high),
          .walk_cache2_entries = reg::walk_cache_size_low::kLevel2.get(low),
          .walk_cache1_entries = reg::walk_cache_size_low::kLevel1.get(low),
          .walkers = reg::block_size::kWalkers.get(block),
          .contexts = reg::block_size::kContexts.get(block),
          .line_pages = reg::line_size::kPages.get(line),
          .stream_lines = reg::line_size::kStreamLines.get(line),
          .npa_bits = width(reg::address_size::kNpaBits, mmu::kNetworkAddressBits),
          .spa_bits = width(reg::address_size::kSpaBits, mmu::kSystemAddressBits),
          .parity = reg::line_size::kParity.get(line)};
}

void check_source(SourceId source) {
  if (number(source) >= mmu::kSources) {
    throw BadInput(
        fmt::format("the source is {}; allowed: 0 to {}", number(source), mmu::kSources - 1));
  }
}

void check_root(SystemAddress root, const mmu::Config& config) {
  check_aligned("the root", root.value(), kRootBytes);
  check_inside("the root", root.value(), kRootBytes, config.spa_bits);
}

template <typename Done>
void wait_for(std::string_view awaited, std::uint64_t poll_limit, Done done) {
  if (!poll(poll_limit, done)) {
    throw CheckFailed(fmt::format("after {} polls the Link MMU's driver still waits for {}",
                                  poll_limit, awaited));
  }
}

}  // namespace

MmuDriver::MmuDriver(RegisterBus& bus, std::uint64_t poll_limit)
    : bus_(bus),
      poll_limit_(poll_limit),
      config_(read_config(bus)),
      prefetch_room_(kPrefetchPlaces) {}

void MmuDriver::reset() {
  bus_.write(reg::status::kOffset, reg::status::kCommandRefused.mask());
  wait_until_clear(reg::status::kMaintainBusy, "an earlier invalidation");
  for (std::uint16_t source = 0; source < mmu::kSources; ++source) {
    unmap_source(SourceId{source});
  }
  resume();
  wait_for_prefetches();
  for (unsigned id = 0; id < config_.contexts; ++id) {
    set_context(static_cast<ContextId>(id), Context{});
  }
  invalidate_all();
  bus_.write(reg::control::kOffset, 0);
  std::ignore = take_faults();
  clear_counters();
}

void MmuDriver::set_context(ContextId id, const Context& context) {
  check(id);
  check_root(context.root, config_);
  write_maintain_address(context.root.value());
  maintain(maintain_command(Operation::kSetContext, id, context.merge_size) |
           reg::maintain::kMode.put(number(context.mode)));
  merge_sizes_.at(number(id)) = context.merge_size;
}

void MmuDriver::map_source(SourceId source, ContextId id) {
  check(id);
  write_source_map(source, id);
}

void MmuDriver::unmap_source(SourceId source) { write_source_map(source, std::nullopt); }

Context MmuDriver::context(ContextId id) {
  check(id);
  bus_.write(reg::inspect::kOffset,
             reg::inspect::kContextId.put(number(id)) | reg::inspect::kStart.mask());
  const std::uint32_t word = bus_.read(reg::inspected::kOffset);
  const std::uint64_t low = bus_.read(reg::inspected_root_low::kOffset);
  const std::uint64_t high = bus_.read(reg::inspected_root_high::kOffset);
  return {.root = SystemAddress(high << 32U | low),
          .mode = static_cast<mmu::TableMode>(reg::inspected::kMode.get(word)),
          .merge_size = static_cast<mmu::PageSize>(reg::inspected::kMergeSize.get(word))};
}

std::optional<ContextId> MmuDriver::source(SourceId id) {
  check_source(id);
  bus_.write(reg::inspect::kOffset,
             reg::inspect::kSource.put(number(id)) | reg::inspect::kStart.mask());
  const std::uint32_t word = bus_.read(reg::inspected::kOffset);
  if (reg::inspected::kEnable.get(word) == 0) {
    return std::nullopt;
  }
  return static_cast<ContextId>(reg::inspected::kContextId.get(word));
}

void MmuDriver::hand_over(ContextId id, const Context& context, std::span<const SourceId> sources) {
  check(id);
  check_root(context.root, config_);
  std::ranges::for_each(sources, check_source);

  for (std::uint16_t source = 0; source < mmu::kSources; ++source) {
    if (source_map_.at(source) == id) {
      unmap_source(SourceId{source});
    }
  }
  // A former source's miss may still be parked, and would walk whichever table it finds. Turning
  // the context off waits until all of those have been answered.
  set_context(id, Context{});
  set_context(id, context);
  for (const SourceId source : sources) {
    map_source(source, id);
  }
}

void MmuDriver::invalidate_all() { maintain(maintain_command(Operation::kAll)); }

void MmuDriver::invalidate_context(ContextId id) {
  check(id);
  maintain(maintain_command(Operation::kContext, id));
}

void MmuDriver::invalidate_range(ContextId id, NetworkAddress base, Bytes length) {
  check(id);
  check_inside("the range", base.value(), length, config_.npa_bits);
  if (length == Bytes(0)) {
    return;
  }
  for (const mmu::PageSize size : mmu::kPageSizes) {
    const unsigned shift = mmu::offset_bits(size);
    const std::uint64_t first = base.value() >> shift;
    const std::uint64_t last = ((base + length).value() - 1) >> shift;
    if (last - first < kMostBlocksInARange) {
      for (std::uint64_t block = first; block <= last; ++block) {
        write_maintain_address(block << shift);
        maintain(maintain_command(Operation::kRange, id, size));
      }
      return;
    }
  }
  invalidate_context(id);
}

void MmuDriver::prefetch(const Prefetch& prefetch) {
  check(prefetch.context);
  check_aligned("the prefetch's stride", prefetch.stride.value(), Bytes(1U << kStrideShift));
  check_inside("the prefetch's stride", prefetch.stride.value(), Bytes(1),
               kStrideShift + reg::prefetch_stride::kPages.width);
  check_inside("the prefetch's base", prefetch.base.value(), Bytes(1), config_.npa_bits);
  if (std::uint64_t{prefetch.stations} >> config_.stations != 0) {
    throw BadInput(fmt::format("the prefetch's station mask is {:#x}; the block has {} stations",
                               prefetch.stations, config_.stations));
  }

  NetworkAddress base = prefetch.base;
  for (std::uint32_t left = prefetch.count; left > 0;) {
    const std::uint32_t count = std::min(left, reg::prefetch::kCount.max());
    if (prefetch_room_ > 0) {
      --prefetch_room_;
    } else {
      wait_until_clear(reg::status::kPrefetchFull, "room in the prefetch queue");
    }
    bus_.write(reg::prefetch_base_low::kOffset,
               reg::prefetch_base_low::kPage.put(base.value() >> kStrideShift));
    bus_.write(reg::prefetch_base_high::kOffset,
               reg::prefetch_base_high::kPage.put(base.value() >> 32U));
    bus_.write(reg::prefetch_stride::kOffset,
               reg::prefetch_stride::kPages.put(prefetch.stride.value() >> kStrideShift));
    bus_.write(reg::prefetch_stations::kOffset, prefetch.stations);
    bus_.write(reg::prefetch::kOffset,
               reg::prefetch::kCount.put(count) |
                   reg::prefetch::kContextId.put(number(prefetch.context)) |
                   reg::prefetch::kSize.put(number(merge_sizes_.at(number(prefetch.context)))) |
                   reg::prefetch::kStart.mask());
    base += prefetch.stride * count;
    left -= count;
  }
}

void MmuDriver::wait_for_prefetches() {
  wait_until_clear(reg::status::kPrefetchBusy, "the queued prefetches");
  prefetch_room_ = kPrefetchPlaces;
}

void MmuDriver::quiesce() {
  bus_.write(reg::quiesce::kOffset, reg::quiesce::kRequested.mask());
  wait_for(
      "quiet, which needs every table read answered, every write's data given and every response "
      "taken",
      poll_limit_, [&] { return reg::quiesce::kQuiet.get(bus_.read(reg::quiesce::kOffset)) != 0; });
}

void MmuDriver::resume() {
  bus_.write(reg::quiesce::kOffset, 0);
  read_status();
}

void MmuDriver::set_ordered(bool ordered) { set_control(reg::control::kOrdered, ordered); }

void MmuDriver::enable_interrupt(bool enable) {
  set_control(reg::control::kInterruptEnable, enable);
}

std::optional<Fault> MmuDriver::latched_fault() {
  const std::uint32_t word = bus_.read(reg::fault::kOffset);
  if (reg::fault::kValid.get(word) == 0) {
    return std::nullopt;
  }
  const std::uint64_t low = bus_.read(reg::fault_address_low::kOffset);
  const std::uint64_t high = bus_.read(reg::fault_address_high::kOffset);
  return Fault{.address = NetworkAddress(high << 32U | low),
               .status = static_cast<mmu::Status>(reg::fault::kStatus.get(word)),
               .source = static_cast<SourceId>(reg::fault::kSource.get(word)),
               .station = reg::fault::kStation.get(word),
               .write = reg::fault::kWrite.get(word) != 0};
}

void MmuDriver::clear_fault() { bus_.write(reg::fault::kOffset, reg::fault::kClear.mask()); }

Faults MmuDriver::take_faults(std::size_t most) {
  Faults faults;
  while (faults.records.size() < most) {
    // This read also gives the next record its 3 cycles to follow a clear.
    if (reg::errors::kRecordsLost.get(bus_.read(reg::errors::kOffset)) != 0) {
      bus_.write(reg::errors::kOffset, reg::errors::kRecordsLost.mask());
      faults.lost = true;
    }
    const std::optional<Fault> fault = latched_fault();
    if (!fault) {
      break;
    }
    faults.records.push_back(*fault);
    clear_fault();
  }
  return faults;
}

bool MmuDriver::has_ram_error() {
  return reg::errors::kRam.get(bus_.read(reg::errors::kOffset)) != 0;
}

mmu::Counters MmuDriver::capture_counters() {
  return read_counters(reg::counter_control::kCapture.mask());
}

mmu::Counters MmuDriver::capture_and_clear_counters() {
  return read_counters(reg::counter_control::kCapture.mask() | reg::counter_control::kClear.mask());
}

void MmuDriver::clear_counters() {
  bus_.write(reg::counter_control::kOffset, reg::counter_control::kClear.mask());
}

void MmuDriver::check(ContextId id) const {
  if (number(id) >= config_.contexts) {
    throw BadInput(
        fmt::format("the context is {}; allowed: 0 to {}", number(id), config_.contexts - 1));
  }
}

void MmuDriver::write_maintain_address(std::uint64_t address) {
  bus_.write(reg::maintain_address_low::kOffset,
             static_cast<std::uint32_t>(address) & reg::maintain_address_low::kPage.mask());
  bus_.write(reg::maintain_address_high::kOffset,
             reg::maintain_address_high::kPage.put(address >> 32U));
}

void MmuDriver::maintain(std::uint32_t command) {
  bus_.write(reg::maintain::kOffset, command | reg::maintain::kStart.mask());
  wait_until_clear(reg::status::kMaintainBusy,
                   "an invalidation, which needs every table read answered and every response "
                   "taken");
}

void MmuDriver::write_source_map(SourceId source, std::optional<ContextId> id) {
  check_source(source);
  bus_.write(reg::source_map::kOffset,
             reg::source_map::kSource.put(number(source)) |
                 reg::source_map::kContextId.put(number(id.value_or(ContextId{}))) |
                 reg::source_map::kEnable.put(id ? 1 : 0) | reg::source_map::kStart.mask());
  read_status();
  source_map_.at(number(source)) = id;
}

/// Throws if a command has been refused since the last call.
std::uint32_t MmuDriver::read_status() {
  const std::uint32_t status = bus_.read(reg::status::kOffset);
  if (reg::status::kCommandRefused.get(status) != 0) {
    bus_.write(reg::status::kOffset, reg::status::kCommandRefused.mask());
    throw CheckFailed(fmt::format(
        "the Link MMU refused a command, with status {:#x}; does it have another driver?", status));
  }
  return status;
}

void MmuDriver::wait_until_clear(RegisterField flag, std::string_view awaited) {
  wait_for(awaited, poll_limit_, [&] {
    const bool clear = flag.get(read_status()) == 0;
    if (!clear && config_.parity != 0 && has_ram_error()) {
      throw CheckFailed("the Link MMU has stopped at wrong parity in a RAM, and must be reset");
    }
    return clear;
  });
}

void MmuDriver::set_control(RegisterField flag, bool value) {
  const std::uint32_t others = bus_.read(reg::control::kOffset) & ~flag.mask();
  bus_.write(reg::control::kOffset, others | flag.put(value ? 1 : 0));
}

mmu::Counters MmuDriver::read_counters(std::uint32_t command) {
  static_assert(reg::counter_low::kCount == mmu::kCounterNames.size());
  bus_.write(reg::counter_control::kOffset, command);
  mmu::Counters counters;
  for (std::uint32_t i = 0; i < reg::counter_low::kCount; ++i) {
    const std::uint64_t low = bus_.read(reg::counter_low::kOffset + i * reg::counter_low::kStride);
    const std::uint64_t high =
        bus_.read(reg::counter_high::kOffset + i * reg::counter_high::kStride);
    counters.values.at(i) = high << 32U | low;
  }
  return counters;
}

}  // namespace weft::driver
