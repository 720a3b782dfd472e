// Runs a collective on racks or a torus, and measures what translation costs it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/collective/algorithm.hpp"
#include "model/core/limits.hpp"
#include "model/core/progress.hpp"
#include "model/core/tracked.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/counters.hpp"
#include "model/transport/store/settings.hpp"
#include "model/transport/store/torus_settings.hpp"
#include "model/workload/traced.hpp"
#include "sw/experiments/platform.hpp"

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

/// The comments give the settings' names. The program says how many GPUs there are.
struct CollectiveSettings {
  /// The larger of one GPU's input and output.
  Bytes size{1U << 20U};
  /// Those of an uneven All-to-All, in its place: what each GPU has for each, row by row.
  std::vector<Bytes> uneven;
  /// A literal, by which to zoom into it.
  std::string_view name = "program";
  /// With this, a machine's library may replace the algorithm by another for that collective.
  std::optional<collective::Collective> open;
  /// Chooses the data and where the pages lie. No time depends on it.
  std::uint64_t seed = 1;
  mmu::Config mmu = mmu::named_config("paper");  ///< mmu.*
  store::RackSettings pod;                       ///< pod.*
  /// Takes the place of the pod's switches and links. It has a node for each rank.
  std::optional<store::TorusSettings> torus;

  mmu::PageSize page_size = mmu::PageSize::k2MiB;       ///< tables.page_size: up to 1 GiB.
  mmu::TableMode table_mode = mmu::TableMode::kSv57x4;  ///< tables.mode

  WarmUp warm = declare(&warm, "warm.kind", WarmUp::kNone, kWarmUpNames,
                        "How the TLBs are warmed before the first store.");
  Tracked<Picoseconds> warm_lead = declare(&warm_lead, "warm.lead", Picoseconds(5'000'000),
                                           {Picoseconds(0), Picoseconds(1'000'000'000'000)},
                                           "How long before the first store the warm-up starts.");
  Tracked<std::uint32_t> warm_pages = declare(&warm_pages, "warm.pages", 2, {1, 64},
                                              "How many of each message's first pages are warmed.");
  Bytes data_limit =
      declare(&data_limit, "check.data_limit", Bytes(64U << 20U), {Bytes(0), Bytes(1U << 30U)},
              "Real data moves only if the GPUs times the size fit in this.");

  /// The GPUs times the size, or the sum of the uneven sizes.
  [[nodiscard]] Bytes held(unsigned gpus) const;
  [[nodiscard]] workload::Alignment alignment() const {
    return {page_bytes(page_size), pod.burst_size};
  }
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

struct ClusterResult;

struct CollectiveResult {
  /// From the first store until every step has finished and every store is acknowledged.
  Picoseconds time;
  /// The same when translation costs nothing.
  Picoseconds ideal_time;
  /// Not set for a custom collective, nor for one that flows play in rounds. A check that fails
  /// throws.
  bool verified = false;
  Check check = Check::kData;
  /// The stores, without translate-only requests.
  std::uint64_t requests = 0;
  RoundTrips round_trip;
  /// The share of all round-trip time between reaching a Link MMU and its response, from 0 to 1.
  double translation_share = 0;
  /// Summed over the GPUs.
  mmu::Counters counters;
  /// With what the fabric did, and the flows.
  std::shared_ptr<const ClusterResult> whole;

  /// 1 for a collective that takes no time.
  [[nodiscard]] double slowdown() const {
    return ideal_time == Picoseconds(0)
               ? 1
               : static_cast<double>(time.value()) / static_cast<double>(ideal_time.value());
  }
};

struct ClusterSetup;

/// Only a run's `ideal_time`, which takes no Link MMU and no checker.
Picoseconds ideal_time(const collective::AlgorithmPointer& algorithm, const ClusterSetup& setup,
                       const Platform& platform);

/// Throws `BadInput` before it takes memory, or `CheckFailed`.
CollectiveResult run_collective(const collective::AlgorithmPointer& algorithm,
                                const ClusterSetup& setup, const Platform& platform,
                                const Progress& progress = {});

/// The same for a program as it is written, in one rack.
CollectiveResult run_collective(const collective::Program& program,
                                const CollectiveSettings& settings, const Platform& platform,
                                const Progress& progress = {});

}  // namespace weft::experiments
