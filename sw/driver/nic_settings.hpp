// What the host says about a flow or a job of the NIC rate limiter.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/nic/config.hpp"
#include "sw/driver/nic_profile.hpp"

namespace weft::driver {

enum class FlowId : std::uint32_t {};
enum class JobId : std::uint32_t {};

inline constexpr std::array<std::string_view, 7> kProtocolNames{"fixed", "reno",  "cubic", "dctcp",
                                                                "dcqcn", "swift", "homa"};

inline constexpr Range kPacketRange{Bytes(nic::kSmallestPacket), Bytes(nic::kLargestPacket)};
inline constexpr Range kOverheadRange{Bytes(0), Bytes(255)};
inline constexpr Range kFactorRange{-7.999, 7.999};
inline constexpr Range kPhaseBytesRange{Bytes(1), Bytes((std::uint64_t{1} << 40U) - 1)};
inline constexpr Range kPhaseGapRange{kMicrosecond, kMillisecond * 3'600'000};

/// What may change while a flow is open.
struct FlowLimit {
  /// The cap, which counts the overhead too. It is rounded by less than 0.01%.
  std::optional<BitsPerSecond> rate;
  /// What an idle flow may send at once: one packet, unless more is given.
  std::optional<Bytes> burst;
  unsigned priority = 0;  ///< 7 is the highest.
};

struct FlowSettings {
  nic::Protocol protocol = nic::Protocol::kFixed;
  JobId job{};
  Bytes packet{1500};
  Bytes overhead;  ///< What each packet is charged beyond its own bytes.
  FlowLimit limit;
};

/// F = `slope` × r + `intercept`. With every flag clear, MLCC is off.
struct JobSettings {
  double slope = 0;
  double intercept = 1;
  bool scales_increase = false;
  bool scales_decrease = false;
  bool scales_timer = false;
  /// The block learns what is not given.
  std::optional<Bytes> max_bytes;
  std::optional<Picoseconds> max_gap;
  /// For the increase, F is divided by the job's active flows.
  bool shares_increase = false;
  /// A window of Reno, Cubic or DCTCP may fall to `mlcc_least_window`.
  bool paces_window = false;
  /// A cut takes `mlcc_cut_depth` − r times what it would. It overrides `scales_decrease`.
  bool eases_cut = false;
  /// DCQCN runs as ML-DCQCN.
  bool adapts_dcqcn = false;
  /// The shortest remaining phase gets the highest priority. The network must not take reordering
  /// for loss.
  bool priorities = false;
};

/// MLCC as it suits the protocol, without priorities.
JobSettings mlcc_job(nic::Protocol protocol);
/// MLCC with DCQCN's own rules and constants, whose R_AI is too small for F to act on alone: here F
/// also sets the speed of the increase timer. It settles fewer cases than ML-DCQCN.
JobSettings dcqcn_timer_job();
/// F favours the job that is behind, which must keep jobs from interleaving.
JobSettings reversed_job(nic::Protocol protocol);

/// From one packet to 16 MiB more, and to no more than the rate sends in half a second.
Range<Bytes> burst_range(Bytes packet, std::optional<BitsPerSecond> rate);

/// Each throws `BadInput` with what is allowed.
void validate(const FlowLimit& limit, Bytes packet);
void validate(const FlowSettings& flow, const nic::Config& config);
void validate(const JobSettings& job);

}  // namespace weft::driver
