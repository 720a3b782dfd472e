// The traffic that both flow simulators run: hosts on one switch, without latency to speak of.
#pragma once

#include <cstdint>
#include <vector>

namespace weft::peer {

inline constexpr double kLinkBytesPerSecond = 12.5e9;

struct Message {
  std::uint32_t to;
  std::uint64_t bytes;
};

/// Each host sends all its messages at once, and again when they have all landed.
struct Traffic {
  std::vector<std::vector<Message>> by_host;
  std::uint32_t rounds = 1;
};

// Each returns the simulated seconds, and has a flow for each message.
double run_weft(const Traffic& traffic);
/// Only once in a process.
double run_simgrid(const Traffic& traffic);

}  // namespace weft::peer
