// The protocols' and switches' defaults, which follow from the network. docs/reference/mlcc.md has
// the rules.
#pragma once

#include <cstdint>
#include <optional>

#include "model/core/amounts.hpp"
#include "sw/experiments/mlcc.hpp"

namespace weft::experiments {

struct Rhythm {
  /// The shortest of each, over all jobs.
  Picoseconds iteration;
  Picoseconds computation;
  /// The longest that a job's phase needs of a link.
  Picoseconds communication;
};

/// What a pod's paths have beyond their links. None of it is congestion.
struct PodPaths {
  /// How long a packet waits for its circuit: at least, and while all other racks have their turns.
  Picoseconds least_wait;
  Picoseconds longest_wait;
  /// The most that a rack sends in one schedule, whose turns add to that wait.
  Bytes scheduled;
  /// The hosts whose packets wait in one queue.
  std::uint32_t senders = 0;
  std::optional<BitsPerSecond> storage_rate;
};

/// What a full packet takes on a link, in picoseconds.
double packet_time(const topology::LinkSettings& links);

/// The packets in flight with which one flow keeps its link busy across a round trip and `wait`.
double packets_on_path(const MlccSettings& settings, Picoseconds wait = {});

/// Sets `profile`, `mlcc`, `network.switches` and `network.transport`, from those two and the
/// protocol, `plain`, the DCQCN profile, `priorities`, the clock and `network.links`.
void follow_network(MlccSettings& settings, Rhythm rhythm, const PodPaths& pod = {});

/// Eighths of the message size.
void spread_homa_cutoffs(MlccSettings& settings);

}  // namespace weft::experiments
