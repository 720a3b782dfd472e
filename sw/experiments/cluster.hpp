// Runs training jobs on a whole pod: Link MMUs in each rack, and NIC rate limiters and circuits
// between racks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/cluster/placement.hpp"
#include "model/cluster/result.hpp"
#include "model/core/tracked.hpp"
#include "model/ocs/config.hpp"
#include "model/transport/flow/racks.hpp"
#include "sw/experiments/circuit_clock.hpp"
#include "sw/experiments/circuit_totals.hpp"
#include "sw/experiments/collective.hpp"
#include "sw/experiments/mlcc.hpp"
#include "sw/experiments/network_defaults.hpp"

namespace weft::experiments {

/// What only a run on several racks has.
struct ClusterSettings {
  cluster::Settings pod;

  std::uint32_t switches = declare(&switches, "switches", 2, {1, ocs::kMostSwitches},
                                   "The circuit switches that work in parallel.");
  Picoseconds delta = declare(&delta, "delta", Picoseconds(10'000'000),
                              {Picoseconds(0), Picoseconds(100'000'000'000)},
                              "How long a switch is dark before each permutation.");
  Hertz ocs_clock = declare(&ocs_clock, "ocs.clock", Hertz(1'000'000'000), store::kClockRange,
                            "The OCS scheduler's clock.", "1GHz for paper, else 100MHz");
  Tracked<std::optional<BitsPerSecond>> flow_rate_cap =
      declare(&flow_rate_cap, "nic.flow_rate_cap", {}, driver::kRateRange,
              "The most at which a flow sends.", "network.link_rate");
  Tracked<std::optional<BitsPerSecond>> storage_rate =
      declare(&storage_rate, "storage.rate", {}, topology::kLinkRateRange,
              "Of the link into the storage, which all checkpoints share.", "network.link_rate");
  Tracked<bool> translates =
      declare(&translates, "nic.through_mmu", false, kTruth,
              "What comes from another rack is stored through the receiver's Link MMU.");
};

/// The reason for falling back from packets that would be within their limits.
inline constexpr std::string_view kOnlySlow = "it would take long";

struct ClusterSetup {
  ClusterSettings cluster;
  ocs::Config scheduler = ocs::named_config("paper");  ///< ocs.*
  /// Of this: the seed, the Link MMU, the rack's network, the tables and the data limit.
  CollectiveSettings racks;
  /// Of this: the protocol, the NIC, its constants, MLCC and the packet network.
  MlccSettings nics;

  /// Of a machine. Its costs count at flow fidelity.
  std::optional<collective::Library> library;
  workload::Gpu gpu;
  Tracked<std::optional<std::uint32_t>> pool;  ///< As `Workload::pool`.

  std::function<void(std::string)> warn = [](const std::string&) {};

  bool flows_only = false;
  /// With it, a run that is past the limits of packets takes flows, and calls this with the reason.
  std::function<void(std::string_view)> fall_back;
  bool is_impatient = false;        ///< It then also does so if packets on a fabric take long.
  std::optional<std::string> zoom;  ///< With flows, an operation's name.
  /// A lone workload runs on the racks of `cluster.pod`, and not in one.
  bool on_fabric = false;
  std::uint32_t failed_links = 0;  ///< Of the fabric.
};

PodPaths pod_paths(const ClusterSettings& cluster, const topology::LinkSettings& links);

/// As for `MlccSettings`, from the jobs' times and those paths. A fixed rate gets a lossless
/// network.
void derive_defaults(const ClusterSettings& cluster, MlccSettings& nics);

/// The exchanges of one name.
struct Operation {
  std::string name;
  std::uint64_t count = 0;
  // Of the first.
  std::size_t job = 0;
  std::size_t exchange = 0;
  std::size_t gpus = 0;
  Bytes size;
  Picoseconds time;
  std::string_view algorithm;  ///< If a library chose it.
  std::string_view protocol;
};

struct Zoom {
  Operation operation;
  CollectiveResult packets;
};

struct FlowResult {
  flow::TranslationCost translation;
  std::vector<Operation> operations;
  std::optional<Zoom> zoom;
};

struct ClusterResult {
  /// Until the last job ends.
  Picoseconds time;
  Picoseconds ideal_time;  ///< Of a lone workload, with free translation.
  std::vector<Picoseconds> ideal_iterations;
  /// Set if every output was checked. A check that fails throws instead.
  bool verified = false;
  Check check = Check::kData;
  std::vector<cluster::JobResult> jobs;
  bool has_fabric = false;
  bool has_circuits = false;
  /// At flow fidelity, which has no stores, packets or counters of their blocks.
  std::optional<FlowResult> flows;

  /// The stores inside racks.
  std::uint64_t requests = 0;
  Picoseconds acknowledged;  ///< The last of them.
  RoundTrips round_trip;
  double translation_share = 0;

  /// The share of the run for which the fabric's busiest link was sending, from 0 to 1.
  double link_use = 0;
  /// With flows: the same for the busiest link of each tier and direction, by name.
  std::vector<std::pair<std::string, double>> busiest_links;
  packet::Totals network;
  CircuitClock clock;
  CircuitTotals circuits;
  /// The share of the circuits' lit time, on all ports, in which they carried a packet.
  double circuit_use = 0;

  /// Summed over the GPUs.
  mmu::Counters mmu;
  driver::NicCounters nic;

  /// Of all jobs and iterations.
  [[nodiscard]] Picoseconds solver_wait() const;
};

/// The most that a run adds to its simulator.
inline std::uint32_t blocks(const ClusterSettings& settings) { return 2 * settings.pod.gpus() + 1; }

/// Throws `BadInput` before it takes memory, or `CheckFailed`.
ClusterResult run_cluster(const ClusterSetup& setup, const Platform& platform,
                          const Progress& progress = {});

}  // namespace weft::experiments
