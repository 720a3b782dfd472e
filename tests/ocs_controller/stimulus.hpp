// Random inputs for lockstep, with anything at any time. They keep no rule but the handshakes'.
#pragma once

#include <cstdint>

#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {

/// What the outputs showed, so that a test can tell that a run was not empty.
struct Seen {
  std::uint64_t cycles = 0;
  std::uint64_t resets = 0;
  std::uint64_t events = 0;
  std::uint64_t configurations = 0;
  std::uint64_t partial_configurations = 0;  ///< Some circuit stayed lit.
  std::uint64_t lit_cycles = 0;
  // The bits that were ever read from these registers.
  std::uint32_t errors = 0;
  std::uint32_t timed_out = 0;
  std::uint32_t lost_lock = 0;
  std::uint32_t replays = 0;
};

/// The port must be new. Adds to `seen`.
void run_random(Port& port, std::uint64_t seed, Cycles length, Seen& seen);

}  // namespace weft::controller_test
