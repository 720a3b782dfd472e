// Long flows across one bottleneck, in Weft and in ns-3.
#pragma once

#include <cstdint>
#include <vector>

#include "model/nic/config.hpp"

namespace weft::crosscheck {

// The network of `weft mlcc`, with the headers that ns-3's packets carry.
inline constexpr std::uint64_t kBitsASecond = 50'000'000'000;
inline constexpr std::uint64_t kRoundTripNs = 12'000;
inline constexpr std::uint32_t kPacketBytes = 4096;
inline constexpr std::uint32_t kHeaderBytes = 42;  ///< TCP, IP and PPP.
inline constexpr std::uint32_t kBufferPackets = 48;
inline constexpr std::uint32_t kMarkingPackets = 5;  ///< DCTCP marks when so many wait.
inline constexpr std::uint64_t kTimeoutNs = 200'000;
inline constexpr double kCubicC = 4e13;
inline constexpr double kPacketNs = (kPacketBytes + kHeaderBytes) * 8e9 / kBitsASecond;

inline constexpr std::uint64_t kWarmUpNs = 5'000'000;
inline constexpr std::uint64_t kMeasuredNs = 100'000'000;

/// Of the time after the warm-up.
struct Measured {
  std::vector<double> bytes;  ///< That each flow delivered.
  double queue_packets = 0;   ///< The mean number that wait at the bottleneck.
  std::uint64_t drops = 0;
  std::uint64_t marks = 0;
};

/// The protocol is Reno, Cubic or DCTCP.
Measured run_weft(nic::Protocol protocol, unsigned flows);
Measured run_ns3(nic::Protocol protocol, unsigned flows);

}  // namespace weft::crosscheck
