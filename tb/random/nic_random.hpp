// Seeded random stimulus for any NIC rate limiter, with a scoreboard that checks what it grants.
#pragma once

#include <cstdint>
#include <functional>

#include "model/nic/commands.hpp"
#include "model/nic/config.hpp"
#include "model/nic/port.hpp"

namespace weft::tb {

struct NicRandomSummary {
  Cycle end;
  std::uint64_t cycles_driven = 0;
  std::uint64_t commands = 0;
  std::uint64_t end_ns = 0;  ///< The time in the last cycle, without its wraps.
  nic::Counters counters{};  ///< As read from the block.

  friend bool operator==(const NicRandomSummary&, const NicRandomSummary&) = default;
};

/// The clock that goes with a seed: 250 ps to 32 ns, and often just short of its wrap.
nic::Clock random_nic_clock(std::uint64_t seed);

/// Drives a block that is just out of reset, and has `random_nic_clock(seed)`, until `enough`,
/// given the number of cycles driven so far, is true. It then drains the block and checks all
/// counters. Until then the inputs depend only on the seed, the sizes and the block's outputs.
///
/// Throws `CheckFailed` on a grant that was not rung, is for a closed flow or is too early, on
/// bytes that are never granted, on wrong counters, and on a wrong verdict on a command.
NicRandomSummary run_random(nic::Port& port, const nic::Config& config, std::uint64_t seed,
                            const std::function<bool(std::uint64_t)>& enough);

}  // namespace weft::tb
