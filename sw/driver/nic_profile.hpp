// The constants of the NIC rate limiter's protocols, in natural units.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "model/core/limits.hpp"
#include "model/core/units.hpp"

namespace weft::driver {

inline constexpr Picoseconds kMicrosecond{1'000'000};
inline constexpr Picoseconds kMillisecond = kMicrosecond * 1000;
inline constexpr BitsPerSecond kMegabit{1'000'000};
inline constexpr BitsPerSecond kGigabit = kMegabit * 1000;

inline constexpr Range kRateRange{kMegabit, kGigabit * 1000};
/// With the longest packet and the longest burst, this still fits the block's 30 bits.
inline constexpr Range kCreditRange{Picoseconds(0), kMillisecond * 400};
inline constexpr Range kHomaCutoffRange{Bytes(0), Bytes((1U << 24U) - 1)};

/// The defaults are the RFCs', and DCQCN's of SIGCOMM 2015. `nic_constants()` describes each member
/// and gives its range. A value in range is rounded to the nearest that its register holds.
struct NicProfile {
  Picoseconds pacer_credit = kMillisecond;

  Picoseconds phase_gap = kMillisecond * 50;
  double phase_iteration_share = 0.9;
  unsigned phase_bytes_decay = 6;
  unsigned phase_gap_decay = 4;

  unsigned window_initial = 10;
  unsigned window_threshold = 65535;
  unsigned window_minimum = 2;
  unsigned window_maximum = 65535;
  bool window_restart = true;
  Picoseconds window_idle_time = kMillisecond * 1000;

  double reno_keep = 0.5;

  double cubic_keep = 0.7;
  double cubic_c = 0.4;
  double cubic_friendly = 0.5294;
  bool cubic_fast_convergence = true;

  double dctcp_gain = 1.0 / 16;
  bool dctcp_grows_in_recovery = false;

  Picoseconds swift_target = kMicrosecond * 30;
  double swift_increase = 1;
  double swift_minimum = 0.01;
  double swift_beta = 0.8;
  double swift_keep = 0.5;

  double dcqcn_gain = 1.0 / 256;
  Picoseconds dcqcn_alpha_period = kMicrosecond * 55;
  Picoseconds dcqcn_timer = kMicrosecond * 55;
  Bytes dcqcn_bytes{10'000'000};
  unsigned dcqcn_threshold = 5;
  BitsPerSecond dcqcn_increase = kMegabit * 40;
  BitsPerSecond dcqcn_hyper_increase = kMegabit * 200;
  BitsPerSecond dcqcn_minimum = kMegabit * 100;
  BitsPerSecond dcqcn_maximum = kGigabit * 100;
  bool dcqcn_alpha_first = false;
  bool dcqcn_always_sets_target = true;

  unsigned homa_window = 21;
  /// Without MLCC, a flow's priority is the number of these that are at least its backlog.
  std::array<Bytes, 7> homa_cutoffs{Bytes(32'000),  Bytes(64'000),  Bytes(96'000), Bytes(128'000),
                                    Bytes(160'000), Bytes(192'000), Bytes(224'000)};

  // Each of these acts only through a flag of `JobSettings`. The rates suit a line of 100 Gb/s.
  double mlcc_least_window = 0.0625;
  double mlcc_cut_depth = 1.25;
  Picoseconds mlcc_period = kMicrosecond * 55;
  Picoseconds mlcc_holdoff = kMicrosecond * 45;
  unsigned mlcc_increase_shift = 3;
  BitsPerSecond mlcc_least_increase = kMegabit * 200;
  BitsPerSecond mlcc_most_increase = kGigabit * 8;
  Bytes mlcc_reference{64'000'000};
  BitsPerSecond mlcc_patience = kGigabit * 50;
};

template <typename Value>
struct ProfileMember {
  Value NicProfile::*member;
  Range<Value> range;
};

struct NicConstant {
  std::string_view name;
  std::string_view description;
  std::variant<ProfileMember<bool>, ProfileMember<unsigned>, ProfileMember<double>,
               ProfileMember<Bytes>, ProfileMember<Picoseconds>, ProfileMember<BitsPerSecond>>
      place;
};

/// Every member of `NicProfile` but the cutoffs.
std::span<const NicConstant> nic_constants();

/// Throws `BadInput`, naming the constant and what is allowed.
void validate(const NicProfile& profile);

enum class DcqcnProfile : std::uint8_t { kSigcomm, kConnectX, kShortIterations };

inline constexpr std::array<std::string_view, 3> kDcqcnProfileNames{"sigcomm", "connectx", "short"};

/// A switch marks no packet below `min`, with `probability` just below `max`, and all from there.
struct EcnMarking {
  Bytes min;
  Bytes max;
  double probability = 0;
};

/// What a DCQCN profile expects of the network.
struct DcqcnNetwork {
  Picoseconds cnp_spacing;
  std::optional<EcnMarking> marking;  ///< Nothing if it is left to the switch.
};

/// Sets g, both periods, the byte counter, the threshold, both increases, the least rate, and when
/// a CNP sets the target.
void set_dcqcn(NicProfile& profile, DcqcnProfile named);
DcqcnNetwork dcqcn_network(DcqcnProfile named);

/// Sets `dcqcn_maximum`, and MLCC's three rates in proportion to it.
void set_line_rate(NicProfile& profile, BitsPerSecond line_rate);

/// For 50 Gb/s and a round trip of 12 µs: windows are kept while idle, Cubic's C is 4e13, a tenth
/// of an iteration's silence starts a phase, and DCQCN has its profile for short iterations.
NicProfile short_iteration_profile(Picoseconds iteration, BitsPerSecond line_rate);

}  // namespace weft::driver
