// Paces flows at fixed rates through one NIC rate limiter, onto one line.
#pragma once

#include <span>
#include <vector>

#include "model/core/progress.hpp"
#include "model/core/timeline.hpp"
#include "model/nic/port.hpp"
#include "sw/driver/nic_driver.hpp"
#include "sysc/simulator.hpp"

namespace weft::experiments {

inline constexpr Range kPaceDurationRange{Picoseconds(1000), driver::kMillisecond * 86'400'000};

struct PaceSettings {
  nic::Config nic = nic::named_config("paper");
  nic::Clock clock;
  Picoseconds duration = driver::kMillisecond * 10;
  BitsPerSecond line_rate = driver::kGigabit * 100;
  Picoseconds credit = driver::kMillisecond * 100;
};

struct PaceResult {
  /// What each flow was granted in `duration`, from the first cycle in which it could have been.
  std::vector<Bytes> bytes;
  /// Of the whole run, which lasts until the last flow's time is over.
  driver::NicCounters counters;
};

/// Rings for the flows one after another, and keeps them backlogged. The line takes a grant in the
/// cycle in which it becomes free. The flows' protocol is the fixed rate.
/// Throws `BadInput`, or `CheckFailed` if a grant is wrong or the block's counters disagree.
PaceResult run_pace(std::span<const driver::FlowSettings> flows, const PaceSettings& settings,
                    sysc::Simulator& simulator, const Progress& progress = {});

/// The same on the caller's own block, which is just out of reset.
PaceResult run_pace(std::span<const driver::FlowSettings> flows, const PaceSettings& settings,
                    nic::Port& block, Timeline& timeline, const Progress& progress = {});

}  // namespace weft::experiments
