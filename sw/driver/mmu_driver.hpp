// The host's driver for one Link MMU: the model, the RTL or a memory-mapped FPGA.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/core/register_bus.hpp"
#include "model/core/units.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/counters.hpp"
#include "model/mmu/page.hpp"
#include "model/mmu/port.hpp"

namespace weft::driver {

enum class ContextId : std::uint16_t {};
enum class SourceId : std::uint16_t {};

struct Context {
  SystemAddress root;  ///< Aligned to 16 KiB.
  mmu::TableMode mode = mmu::TableMode::kOff;
  /// Misses within one block of this size wait for one walk. Any size gives the right answers;
  /// the size of the table's usual page gives them soonest.
  mmu::PageSize merge_size = mmu::PageSize::k4KiB;

  friend bool operator==(const Context&, const Context&) = default;
};

/// Asks for the pages at `base`, `base + stride` and so on.
struct Prefetch {
  ContextId context{};
  NetworkAddress base;
  Bytes stride;  ///< A multiple of 4 KiB, below 16 TiB.
  std::uint32_t count = 1;
  mmu::StationMask stations = 0;  ///< The L1s to fill. With none, only the L2 is filled.
};

struct Fault {
  NetworkAddress address;
  mmu::Status status = mmu::Status::kOk;
  SourceId source{};
  unsigned station = 0;
  bool write = false;

  friend bool operator==(const Fault&, const Fault&) = default;
};

struct Faults {
  std::vector<Fault> records;
  /// A fault found its queue full since the last call. `weft_mmu` has no queue, and never says so.
  bool lost = false;
};

/// A call returns when the block has carried it out; only a prefetch goes on afterwards.
///
/// An argument that the block cannot take throws `BadInput` before anything is written. A command
/// that the block refuses, or a wait that outlasts the poll limit, throws `CheckFailed`.
///
/// The driver remembers what it wrote, so it must be the block's only driver, and starts from the
/// state after reset.
class MmuDriver {
 public:
  static constexpr std::uint64_t kDefaultPollLimit = 10'000'000;
  static constexpr std::size_t kDefaultMostFaults = 1024;

  /// Throws `CheckFailed` unless the bus leads to a Link MMU whose major version is known.
  /// `poll_limit` is the most reads of the status register in one wait.
  explicit MmuDriver(RegisterBus& bus, std::uint64_t poll_limit = kDefaultPollLimit);

  /// The sizes that the block reports.
  [[nodiscard]] const mmu::Config& config() const { return config_; }

  /// Brings a block that another driver has used to the state after reset.
  void reset();

  /// Also invalidates the context. Requests that wait in the block may be answered from the new
  /// table, so use `hand_over` when the context changes owner.
  void set_context(ContextId id, const Context& context);
  void map_source(SourceId source, ContextId id);
  void unmap_source(SourceId source);

  /// As the block holds them. A source that is not mapped gives nothing.
  [[nodiscard]] Context context(ContextId id);
  [[nodiscard]] std::optional<ContextId> source(SourceId id);

  /// Gives a context to `sources` alone, under traffic. No request of a former source is answered
  /// from the new table, and no request of a new source from the old one.
  void hand_over(ContextId id, const Context& context, std::span<const SourceId> sources);

  /// After any of these, no response carries a translation from the scope that was read before.
  void invalidate_all();
  void invalidate_context(ContextId id);
  /// Each command sweeps the L2, so the range is widened until at most 16 aligned blocks cover it.
  void invalidate_range(ContextId id, NetworkAddress base, Bytes length);

  /// Waits for room in the queue, but not for the pages. A count of 0 does nothing. While the queue
  /// is known to have room this only posts writes, and the next call that waits reports a refusal.
  void prefetch(const Prefetch& prefetch);
  /// Waits until every queued address has been asked for. Its walk may still be in flight.
  void wait_for_prefetches();

  /// Stops new requests and prefetches, and waits until nothing is in flight. The block may then be
  /// reset alone. It needs every table read answered and every response taken.
  void quiesce();
  void resume();

  /// Makes each station answer in request order. Call it while no miss is waiting.
  void set_ordered(bool ordered);
  void enable_interrupt(bool enable);

  /// The first fault since the latch was last cleared.
  [[nodiscard]] std::optional<Fault> latched_fault();
  void clear_fault();
  /// Reads and clears faults until none is left, or it has `most`.
  [[nodiscard]] Faults take_faults(std::size_t most = kDefaultMostFaults);

  /// Whether wrong parity in a RAM has stopped the block. Only its reset input ends that. A wait
  /// that finds it so throws at once, but `quiesce` still works.
  [[nodiscard]] bool has_ram_error();

  /// All counters at one instant.
  [[nodiscard]] mmu::Counters capture_counters();
  /// The same, and restarts them from 0 at that instant, so that no event is lost.
  [[nodiscard]] mmu::Counters capture_and_clear_counters();
  void clear_counters();

 private:
  void check(ContextId id) const;
  void write_maintain_address(std::uint64_t address);
  void maintain(std::uint32_t command);
  void write_source_map(SourceId source, std::optional<ContextId> id);
  std::uint32_t read_status();
  void wait_until_clear(RegisterField flag, std::string_view awaited);
  void set_control(RegisterField flag, bool value);
  mmu::Counters read_counters(std::uint32_t command);

  RegisterBus& bus_;
  std::uint64_t poll_limit_;
  mmu::Config config_;
  /// The prefetch queue has at least this many free places.
  unsigned prefetch_room_;
  std::array<std::optional<ContextId>, mmu::kSources> source_map_{};
  std::array<mmu::PageSize, 256> merge_sizes_{};
};

}  // namespace weft::driver
