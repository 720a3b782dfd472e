// The links between racks. docs/guide/fabrics.md explains each value.
#pragma once

#include <array>
#include <string>

#include "model/core/setting.hpp"
#include "model/nic/config.hpp"

namespace weft::topology {

enum class Routing : std::uint8_t { kEcmp, kSpray };

inline constexpr std::array<std::string_view, 2> kRoutingNames{"ecmp", "spray"};

inline constexpr Range kLinkRateRange{BitsPerSecond(100'000'000), BitsPerSecond(1'600'000'000'000)};
inline constexpr Range kRoundTripRange{Picoseconds(100'000), Picoseconds(100'000'000'000)};
inline constexpr Range kPacketSizeRange{Bytes(nic::kSmallestPacket), Bytes(nic::kLargestPacket)};
inline constexpr Range<std::uint32_t> kFanOutRange{1, 1024};
/// In a whole run, at flow fidelity.
inline constexpr std::uint32_t kMostHosts = 1U << 18U;

struct LinkSettings {
  std::string shape = "dumbbell";  ///< One of `fabric_names()`.
  Routing routing = declare(&routing, "network.routing", Routing::kEcmp, kRoutingNames,
                            "A path for each flow, or for each packet.");
  BitsPerSecond link_rate =
      declare(&link_rate, "network.link_rate", BitsPerSecond(50'000'000'000), kLinkRateRange,
              "Of the hosts' links, and of any that has no rate of its own.");
  Picoseconds round_trip =
      declare(&round_trip, "network.round_trip", Picoseconds(12'000'000), kRoundTripRange,
              "Of a full packet and its ACK, on the longest empty path.");
  Bytes packet_size = declare(&packet_size, "network.packet_size", Bytes(4096), kPacketSizeRange,
                              "The payload of a full packet.");
  Bytes overhead = declare(&overhead, "network.overhead", Bytes(0), {Bytes(0), Bytes(255)},
                           "What each packet takes on the wire beyond its payload.");
  double jitter = declare(&jitter, "network.jitter", 1, kShareRange,
                          "A packet is delayed by up to this share of a packet time.");
  Tracked<std::uint32_t> hosts_per_leaf =
      declare(&hosts_per_leaf, "network.hosts_per_leaf", 8, kFanOutRange,
              "The most hosts on a leaf, except in a dumbbell.");
  std::uint32_t oversubscription =
      declare(&oversubscription, "network.oversubscription", 1, kFanOutRange,
              "The rate of a leaf's hosts over that of its uplinks.");
  std::uint32_t planes = declare(&planes, "network.planes", 1, {1, 2},
                                 "Separate leaf-spines, with a link from every host to each.");
  Tracked<std::uint32_t> leaves_per_pod =
      declare(&leaves_per_pod, "network.leaves_per_pod", 6, kFanOutRange,
              "The leaves in a group, of a tree or a dragonfly.");
  Tracked<std::optional<BitsPerSecond>> uplink_rate =
      declare(&uplink_rate, "network.uplink_rate", {}, kLinkRateRange,
              "Between a leaf and a spine.", "network.link_rate");
  Tracked<std::optional<BitsPerSecond>> core_rate =
      declare(&core_rate, "network.core_rate", {}, kLinkRateRange, "Between a spine and a core.",
              "network.uplink_rate");
  Tracked<std::uint32_t> spine_oversubscription =
      declare(&spine_oversubscription, "network.spine_oversubscription", 1, kFanOutRange,
              "The rate of a spine's links to leaves over that of its links to cores.");
};

}  // namespace weft::topology
