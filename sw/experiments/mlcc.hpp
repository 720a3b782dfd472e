// Runs training jobs over a packet network, with every sender's rate from a NIC rate limiter.
#pragma once

#include <cstdint>

#include "model/core/progress.hpp"
#include "model/core/tracked.hpp"
#include "model/nic/config.hpp"
#include "model/transport/packet/settings.hpp"
#include "model/transport/packet/totals.hpp"
#include "model/workload/periodic/result.hpp"
#include "model/workload/periodic/settings.hpp"
#include "sw/driver/nic_annealer.hpp"
#include "sw/driver/nic_driver.hpp"
#include "sw/experiments/platform.hpp"

namespace weft::experiments {

inline constexpr Range kNicClockRange{Hertz(31'250'000), Hertz(10'000'000'000)};

/// The comments give the settings' names. Set the protocol, `plain`, the DCQCN profile,
/// `priorities`, the clock, `training` and `network.links`; call `derive_defaults`; then change the
/// rest.
struct MlccSettings {
  nic::Protocol protocol = nic::Protocol::kReno;  ///< protocol: any but the fixed rate.
  Tracked<bool> plain = false;                    ///< plain: turns MLCC off.
  /// dcqcn.profile: only `derive_defaults` reads it.
  driver::DcqcnProfile dcqcn_profile = driver::DcqcnProfile::kSigcomm;
  /// mlcc.priorities: `derive_defaults` then makes the network lossless.
  Tracked<bool> priorities = false;

  nic::Config nic = nic::named_config("paper");  ///< nic.*
  Hertz clock{1'000'000'000};                    ///< nic.clock: `kNicClockRange`.

  bool flows_only = false;
  periodic::Settings training;
  /// Its `seed` is the setting of that name, and seeds the whole run.
  packet::Settings network;

  /// Under the names in `driver::nic_constants()`.
  Tracked<driver::NicProfile> profile;
  /// Each member is the setting mlcc.NAME. With `plain`, none is read.
  Tracked<driver::JobSettings> mlcc;

  bool anneal = false;                   ///< annealing.enabled
  Tracked<driver::Annealing> annealing;  ///< annealing.period, annealing.cooling
};

/// Sets what follows from those: `profile`, `mlcc`, `network.switches` and `network.transport`.
void derive_defaults(MlccSettings& settings);

/// All but the jobs. Throws `BadInput`, naming the setting and what is allowed.
void validate_blocks_and_network(const MlccSettings& settings);

/// Throws `CheckFailed` unless the blocks counted a grant for each packet.
void check_grants(const driver::NicCounters& counters, const packet::Totals& totals);

/// Each has one block. Throws `BadInput` if `run_mlcc` would, and reads what that would.
std::uint32_t hosts(const MlccSettings& settings);

struct MlccResult {
  bool flows_only = false;  ///< It then has no packets and no counters.
  /// `ideal_iteration_ns` is the longest of the jobs' own.
  periodic::Result training;
  packet::Totals network;
  /// The share of the run for which the busiest link was sending, from 0 to 1.
  double link_use = 0;
  /// How often annealing made a job wait.
  std::uint64_t annealing_waits = 0;
  /// Summed over the hosts.
  driver::NicCounters counters;
};

/// Throws `BadInput` before it takes memory, or `CheckFailed`.
MlccResult run_mlcc(const MlccSettings& settings, const Platform& platform,
                    const Progress& progress = {});

}  // namespace weft::experiments
