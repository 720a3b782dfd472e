// Everything that the packet network assumes. docs/reference/mlcc.md explains each value.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/core/limits.hpp"
#include "model/core/tracked.hpp"
#include "model/core/units.hpp"
#include "model/nic/config.hpp"

namespace weft::network {

enum class Shape : std::uint8_t { kDumbbell, kLeafSpine, kFatTree, kRing };

inline constexpr std::array<std::string_view, 4> kShapeNames{"dumbbell", "leaf-spine", "fat-tree",
                                                             "ring"};

enum class Routing : std::uint8_t { kEcmp, kSpray };

inline constexpr std::array<std::string_view, 2> kRoutingNames{"ecmp", "spray"};

inline constexpr unsigned kPriorities = 8;

inline constexpr Range<std::uint32_t> kHostsRange{2, 2048};
inline constexpr Range kLinkRateRange{BitsPerSecond(100'000'000), BitsPerSecond(800'000'000'000)};
inline constexpr Range kRoundTripRange{Picoseconds(100'000), Picoseconds(100'000'000'000)};
inline constexpr Range kPacketSizeRange{Bytes(nic::kSmallestPacket), Bytes(nic::kLargestPacket)};
inline constexpr Range kOverheadRange{Bytes(0), Bytes(255)};
inline constexpr Range kShareRange{0.0, 1.0};
inline constexpr Range<std::uint32_t> kFanOutRange{1, 64};
inline constexpr Range<std::uint32_t> kPlanesRange{1, 2};
inline constexpr Range kQueueRange{Bytes(0), Bytes(1'000'000'000)};
inline constexpr Range kTimeoutRange{Picoseconds(1'000'000), Picoseconds(1'000'000'000'000)};
inline constexpr Range kCnpSpacingRange{Picoseconds(0), Picoseconds(1'000'000'000'000)};
inline constexpr Range kMessageSizeRange{Bytes(64), Bytes((1U << 24U) - 1)};
inline constexpr Range<std::uint32_t> kOvercommitRange{1, 4096};

/// Each member is the setting "network." and its name, but `shape` is "network.topology".
struct LinkSettings {
  Shape shape = Shape::kDumbbell;
  Routing routing = Routing::kEcmp;
  /// Of every link. `kLinkRateRange`.
  BitsPerSecond link_rate{50'000'000'000};
  /// Of a full packet and its ACK, on the longest path of an empty network. `kRoundTripRange`.
  Picoseconds round_trip{12'000'000};
  /// The payload of a full packet. `kPacketSizeRange`.
  Bytes packet_size{4096};
  /// What each packet takes on the wire beyond its payload. `kOverheadRange`.
  Bytes overhead{0};
  /// A packet is delayed on its first link by up to this share of a packet time. `kShareRange`.
  double jitter = 1;
  /// The most hosts on a leaf, except in a dumbbell. `kFanOutRange`.
  Tracked<std::uint32_t> hosts_per_leaf = 8;
  /// `hosts_per_leaf` over a leaf's uplinks, in a leaf-spine or a fat tree. `kFanOutRange`.
  std::uint32_t oversubscription = 1;
  /// Of a leaf-spine: separate networks, with a link from every host to each. `kPlanesRange`.
  std::uint32_t planes = 1;
  /// Of a fat tree. `kFanOutRange`.
  Tracked<std::uint32_t> leaves_per_pod = 6;
};

/// Each member is the setting "switch." and its name. A queue is one priority of one output.
struct SwitchSettings {
  /// A packet that would take its queue above this is dropped, unless PFC is on. `kQueueRange`.
  Tracked<Bytes> buffer = Bytes(200'000);
  /// The chance of a mark rises from 0 at `ecn_min` to `ecn_chance` at `ecn_max`, and is 1 above
  /// it. Equal values give a step. With an `ecn_max` of 0 nothing is marked. `kQueueRange`.
  Tracked<Bytes> ecn_min = Bytes(0);
  Bytes ecn_max{0};
  Tracked<double> ecn_chance = 1;  ///< `kShareRange`.
  /// A link is paused while more than this is queued from it, in one priority. 0 turns PFC off.
  /// `kQueueRange`.
  Bytes pfc_threshold{0};
};

/// Each member is the setting "transport." and its name.
struct TransportSettings {
  /// The shortest wait for an ACK. `kTimeoutRange`.
  Picoseconds timeout{200'000'000};
  /// The least time between one DCQCN flow's CNPs. `kCnpSpacingRange`.
  Tracked<Picoseconds> cnp_spacing = Picoseconds(12'000'000);
  /// Homa sends in messages of this size. `kMessageSizeRange`.
  Tracked<Bytes> message_size = Bytes(256'000);
  /// How many messages a Homa receiver grants to at once. `kOvercommitRange`.
  Tracked<std::uint32_t> overcommit = 8;
};

struct Settings {
  LinkSettings links;
  SwitchSettings switches;
  TransportSettings transport;
  std::uint64_t seed = 1;
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const Settings& settings);

}  // namespace weft::network
