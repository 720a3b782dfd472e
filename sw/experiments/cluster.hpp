// Runs training jobs on a whole pod: Link MMUs in each rack, and NIC rate limiters and circuits
// between racks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/cluster/result.hpp"
#include "model/cluster/settings.hpp"
#include "model/core/tracked.hpp"
#include "model/ocs/config.hpp"
#include "sw/experiments/circuit_controller.hpp"
#include "sw/experiments/collective.hpp"
#include "sw/experiments/mlcc.hpp"
#include "sw/experiments/network_defaults.hpp"

namespace weft::experiments {

inline constexpr Range kDeltaRange{Picoseconds(0), Picoseconds(100'000'000'000)};

/// What only the whole pod has. The comments give the settings' names.
struct ClusterSettings {
  cluster::Settings pod;  ///< racks, gpus_per_rack, job.NAME.*

  unsigned switches = 2;           ///< switches
  Picoseconds delta{10'000'000};   ///< delta
  Hertz ocs_clock{1'000'000'000};  ///< ocs.clock: `fabric::kClockRange`.

  /// nic.flow_rate_cap: of each flow; else the link rate.
  Tracked<std::optional<BitsPerSecond>> flow_rate_cap;
  Tracked<std::optional<BitsPerSecond>> storage_rate;  ///< storage.rate: else the link rate.
};

struct ClusterSetup {
  ClusterSettings cluster;
  ocs::Config scheduler = ocs::named_config("paper");  ///< ocs.*
  /// Of this: the seed, the Link MMU, the rack's network, the tables and the data limit.
  CollectiveSettings racks;
  /// Of this: the protocol, the NIC, its constants, MLCC and the packet network.
  MlccSettings nics;
};

PodPaths pod_paths(const ClusterSettings& cluster);

/// As for `MlccSettings`, from the jobs' times and those paths. A fixed rate gets a lossless
/// network.
void derive_defaults(const ClusterSettings& cluster, MlccSettings& nics);

struct ClusterResult {
  /// Until the last job ends.
  Picoseconds time;
  /// Set once all checks have passed. A check that fails throws instead.
  bool verified = false;
  Check check = Check::kData;
  std::vector<cluster::JobResult> jobs;

  /// The stores inside racks.
  std::uint64_t requests = 0;
  network::Totals network;
  CircuitClock clock;
  CircuitTotals circuits;
  /// The share of the circuits' lit time, on all ports, in which they carried a packet.
  double circuit_use = 0;

  /// Summed over the GPUs.
  mmu::Counters mmu;
  driver::NicCounters nic;
};

/// How many a run adds to its simulator.
inline std::uint32_t blocks(const ClusterSettings& settings) { return 2 * settings.pod.gpus() + 1; }

/// All just out of reset. Each GPU has a Link MMU and a NIC rate limiter.
struct ClusterBlocks {
  std::vector<mmu::Port*> mmus;
  std::vector<nic::Port*> nics;
  ocs::Port* scheduler = nullptr;
};

/// Checks the settings, adds the blocks to a new simulator in the order of `ClusterBlocks`, and
/// runs it. Throws `BadInput` before it takes memory, or `CheckFailed`.
ClusterResult run_cluster(const ClusterSetup& setup, sysc::Simulator& simulator,
                          const Progress& progress = {});

/// The same on the caller's own blocks.
ClusterResult run_cluster(const ClusterSetup& setup, const ClusterBlocks& blocks,
                          Timeline& timeline, const Progress& progress = {});

}  // namespace weft::experiments
