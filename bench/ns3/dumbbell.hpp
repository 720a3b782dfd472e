// Long flows across one bottleneck, in Weft and in ns-3. This header is C++17, as ns-3's are.
#pragma once

#include <cstdint>
#include <vector>

namespace weft::crosscheck {

enum class Protocol : std::uint8_t { kReno, kCubic, kDctcp };

// The network of `weft mlcc`, with the headers that ns-3's packets carry.
inline constexpr std::uint64_t kBitsASecond = 50'000'000'000;
inline constexpr std::uint64_t kRoundTripNs = 12'000;
inline constexpr std::uint32_t kPacketBytes = 4096;
inline constexpr std::uint32_t kHeaderBytes = 42;  ///< TCP, IP and PPP.
inline constexpr std::uint32_t kBufferPackets = 48;
inline constexpr std::uint32_t kMarkingPackets = 5;  ///< DCTCP marks when so many wait.
inline constexpr std::uint64_t kTimeoutNs = 200'000;
inline constexpr double kPacketNs = (kPacketBytes + kHeaderBytes) * 8e9 / kBitsASecond;

inline constexpr std::uint64_t kWarmUpNs = 5'000'000;
inline constexpr std::uint64_t kMeasuredNs = 100'000'000;

struct Case {
  Protocol protocol = Protocol::kReno;
  unsigned flows = 2;
  /// RFC 9438's 0.4 on a round trip of 56 ms, scaled to this one.
  double cubic_c = 4e10;
};

/// Of the time after the warm-up.
struct Measured {
  std::vector<double> bytes;  ///< That each flow delivered.
  double queue_packets = 0;   ///< The mean number that wait at the bottleneck.
  std::uint64_t drops = 0;
  std::uint64_t marks = 0;
  std::uint64_t timeouts = 0;
};

Measured run_weft(const Case& run);
Measured run_ns3(const Case& run);

}  // namespace weft::crosscheck
