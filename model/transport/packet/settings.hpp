// Everything that the packet network assumes. docs/reference/mlcc.md explains each value.
#pragma once

#include "model/core/setting.hpp"
#include "model/topology/settings.hpp"

namespace weft::packet {

inline constexpr unsigned kPriorities = 8;

inline constexpr Range<std::uint32_t> kHostsRange{2, 2048};
inline constexpr Range kQueueRange{Bytes(0), Bytes(1'000'000'000)};
inline constexpr Range kTimeoutRange{Picoseconds(1'000'000), Picoseconds(1'000'000'000'000)};
inline constexpr Range kCnpSpacingRange{Picoseconds(0), Picoseconds(1'000'000'000'000)};
inline constexpr Range kMessageSizeRange{Bytes(64), Bytes((1U << 24U) - 1)};

inline constexpr std::string_view kByProtocol = "the protocol's, scaled to the network";

/// A queue is one priority of one output. The chance of a mark rises from 0 at `ecn_min` to
/// `ecn_chance` at `ecn_max`.
struct SwitchSettings {
  Tracked<Bytes> buffer =
      declare(&buffer, "switch.buffer", Bytes(200'000), kQueueRange,
              "A queue drops what would take it above this, unless PFC is on.", kByProtocol);
  Tracked<Bytes> ecn_min = declare(&ecn_min, "switch.ecn_min", Bytes(0), kQueueRange,
                                   "The queue at which marking begins.", kByProtocol);
  Bytes ecn_max = declare(&ecn_max, "switch.ecn_max", Bytes(0), kQueueRange,
                          "Above this every packet is marked; 0 turns marking off.", kByProtocol);
  Tracked<double> ecn_chance = declare(&ecn_chance, "switch.ecn_chance", 1, kShareRange,
                                       "The chance of a mark just below that.", "the protocol's");
  Bytes pfc_threshold =
      declare(&pfc_threshold, "switch.pfc_threshold", Bytes(0), kQueueRange,
              "A link is paused while more is queued from it; 0 turns PFC off.", kByProtocol);
};

struct TransportSettings {
  Picoseconds timeout =
      declare(&timeout, "transport.timeout", Picoseconds(200'000'000), kTimeoutRange,
              "The shortest wait for an ACK.", "200us, scaled to the network");
  Tracked<Picoseconds> cnp_spacing = declare(
      &cnp_spacing, "transport.cnp_spacing", Picoseconds(12'000'000), kCnpSpacingRange,
      "The least time between one DCQCN flow's CNPs.", "the DCQCN profile's: 50us in sigcomm");
  Tracked<Bytes> message_size =
      declare(&message_size, "transport.message_size", Bytes(256'000), kMessageSizeRange,
              "Homa sends in messages of this size.", "256kB, scaled to the network");
  Tracked<std::uint32_t> overcommit =
      declare(&overcommit, "transport.overcommit", 8, {1, 4096},
              "How many messages a Homa receiver grants to at once.");
  Tracked<Picoseconds> pfc_timeout = declare(
      &pfc_timeout, "transport.pfc_timeout", Picoseconds(0), {Picoseconds(0), kTimeoutRange.max},
      "The shortest wait for an ACK with PFC on; 0 waits for ever.",
      "0s; with mlcc.priorities, two of the longest phase");
};

struct Settings {
  topology::LinkSettings links;
  SwitchSettings switches;
  TransportSettings transport;
  std::uint64_t seed = 1;
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const Settings& settings);

}  // namespace weft::packet
