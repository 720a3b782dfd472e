// Runs a collective on a pod or a torus, and measures what translation costs it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/core/limits.hpp"
#include "model/core/progress.hpp"
#include "model/core/timeline.hpp"
#include "model/core/tracked.hpp"
#include "model/fabric/pod_settings.hpp"
#include "model/fabric/torus_settings.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/counters.hpp"
#include "model/mmu/port.hpp"
#include "model/workloads/program.hpp"
#include "sysc/simulator.hpp"

namespace weft::experiments {

enum class WarmUp : std::uint8_t { kNone, kPretranslate, kPrefetch };

inline constexpr std::array<std::string_view, 3> kWarmUpNames{"none", "pretranslate", "prefetch"};

/// How a run is checked. Both also track every chunk by symbol.
enum class Check : std::uint8_t {
  kData,       ///< Stores land at the SPA that the block gave, and the outputs are compared.
  kAddresses,  ///< No bytes move, and each SPA is compared with the page table.
};

inline constexpr std::array<std::string_view, 2> kCheckNames{"data", "addresses"};

inline constexpr Range kCollectiveSizeRange{Bytes(0), Bytes(std::uint64_t{1} << 36U)};
inline constexpr Range kWarmLeadRange{Picoseconds(0), Picoseconds(1'000'000'000'000)};
inline constexpr Range<std::uint32_t> kWarmPagesRange{1, 64};
inline constexpr Range kDataLimitRange{Bytes(0), Bytes(std::uint64_t{1} << 30U)};

/// The comments give the settings' names. The program says how many GPUs there are.
struct CollectiveSettings {
  /// The larger of one GPU's input and output.
  Bytes size{1U << 20U};
  /// In its place, for the all-pairs All-to-All: what each GPU has for each, row by row.
  std::vector<Bytes> uneven;
  /// Chooses the data and where the pages lie. No time depends on it.
  std::uint64_t seed = 1;
  mmu::Config mmu = mmu::named_config("paper");  ///< mmu.*
  fabric::PodSettings pod;                       ///< pod.*
  /// Takes the place of the pod's switches and links. It has a node for each rank.
  std::optional<fabric::TorusSettings> torus;

  mmu::PageSize page_size = mmu::PageSize::k2MiB;       ///< tables.page_size: up to 1 GiB.
  mmu::TableMode table_mode = mmu::TableMode::kSv57x4;  ///< tables.mode

  WarmUp warm = WarmUp::kNone;
  Tracked<Picoseconds> warm_lead =
      Picoseconds(5'000'000);             ///< warm.lead: how long before the first store it starts.
  Tracked<std::uint32_t> warm_pages = 2;  ///< warm.pages: how many of each message's first pages.

  /// check.data_limit: real data moves if the GPUs hold no more than this.
  Bytes data_limit{64U << 20U};

  /// The GPUs times the size, or the sum of the uneven sizes.
  [[nodiscard]] Bytes held(unsigned gpus) const;
};

/// Throws `BadInput`, naming the setting and what is allowed. It does not look at the torus.
void validate(const CollectiveSettings& settings);

/// Of the stores' round trips, from leaving the GPU to the acknowledgement. All 0 with no store.
struct RoundTrips {
  /// By percent: 0 is the shortest, and 100 the longest.
  std::array<std::uint64_t, 101> percentile_ns{};
  /// The mean's parts: until the Link MMU has the store, until it answers, and the rest.
  double outward_ns = 0;
  double translating_ns = 0;
  double returning_ns = 0;
};

struct CollectiveResult {
  /// From the first store until every step has finished and every store is acknowledged.
  Picoseconds time;
  /// The same when translation costs nothing.
  Picoseconds ideal_time;
  /// Set once all checks have passed, unless the collective is custom. A check that fails throws.
  bool verified = false;
  Check check = Check::kData;
  /// The stores, without translate-only requests.
  std::uint64_t requests = 0;
  RoundTrips round_trip;
  /// The share of all round-trip time between reaching a Link MMU and its response, from 0 to 1.
  double translation_share = 0;
  /// Summed over the GPUs.
  mmu::Counters counters;

  /// 1 for a collective that takes no time.
  [[nodiscard]] double slowdown() const {
    return ideal_time == Picoseconds(0)
               ? 1
               : static_cast<double>(time.value()) / static_cast<double>(ideal_time.value());
  }
};

/// Only a run's `ideal_time`, which takes no block and no checker. Throws `BadInput` as a run does.
Picoseconds ideal_time(const workloads::Program& program, const CollectiveSettings& settings);

/// Checks the settings and the program, adds a block for each GPU to a new simulator, and runs it.
/// Throws `BadInput` before it takes memory, or `CheckFailed`.
CollectiveResult run_collective(const workloads::Program& program,
                                const CollectiveSettings& settings, sysc::Simulator& simulator,
                                const Progress& progress = {});

/// The same on the caller's own blocks: one for each GPU, of `settings.mmu`, just out of reset.
CollectiveResult run_collective(const workloads::Program& program,
                                const CollectiveSettings& settings,
                                std::span<mmu::Port* const> blocks, Timeline& timeline,
                                const Progress& progress = {});

}  // namespace weft::experiments
