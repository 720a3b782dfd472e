#include "sw/driver/nic_profile.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::driver {
namespace {

using P = NicProfile;

template <typename Value>
constexpr ProfileMember<Value> in(Value P::*member, std::type_identity_t<Range<Value>> range) {
  return {member, range};
}
constexpr ProfileMember<bool> flag(bool P::*member) { return {member, {false, true}}; }

constexpr Range<unsigned> kPackets{1, 65535};
constexpr Range<unsigned> kShift{0, 15};
constexpr Range kShare{0.0, 0.9999};
constexpr Range kPeriod{Picoseconds(500'000), kMillisecond * 10};
constexpr Range kIncrease{BitsPerSecond(0), kRateRange.max};

constexpr std::array kConstants{
    NicConstant{"pacer.credit", "How far a backlogged flow may fall behind and still catch up.",
                in(&P::pacer_credit, kCreditRange)},
    NicConstant{"phase.gap", "A longer silence starts a phase.",
                in(&P::phase_gap, {kMicrosecond, kMillisecond * 3'600'000})},
    NicConstant{"phase.iteration_share",
                "A gap above this share of the longest starts an iteration.",
                in(&P::phase_iteration_share, {0, 0.996})},
    NicConstant{"phase.bytes_decay", "Each phase takes 2^-n off the largest phase seen.",
                in(&P::phase_bytes_decay, kShift)},
    NicConstant{"phase.gap_decay", "Each phase takes 2^-n off the longest gap seen.",
                in(&P::phase_gap_decay, kShift)},
    NicConstant{"window.initial", "The first window, in packets.",
                in(&P::window_initial, kPackets)},
    NicConstant{"window.threshold", "The first slow-start threshold, in packets.",
                in(&P::window_threshold, kPackets)},
    NicConstant{"window.minimum", "A cut stops here, in packets.",
                in(&P::window_minimum, kPackets)},
    NicConstant{"window.maximum", "Growth stops here, in packets.",
                in(&P::window_maximum, kPackets)},
    NicConstant{"window.restart", "A flow that was idle goes back to the first window.",
                flag(&P::window_restart)},
    NicConstant{"window.idle_time", "A longer silence counts as idle.",
                in(&P::window_idle_time, {Picoseconds(0), kMillisecond * 2000})},
    NicConstant{"reno.keep", "The share of the window that a cut keeps.",
                in(&P::reno_keep, kShare)},
    NicConstant{"cubic.keep", "Beta: the share of the window that a cut keeps.",
                in(&P::cubic_keep, kShare)},
    NicConstant{"cubic.c", "C, in packets per second cubed.", in(&P::cubic_c, {1e-3, 1e17})},
    NicConstant{"cubic.friendly", "The Reno-friendly gain; RFC 9438 has 3 (1 - beta) / (1 + beta).",
                in(&P::cubic_friendly, {0, 1.999})},
    NicConstant{"cubic.fast_convergence", "As in RFC 9438.", flag(&P::cubic_fast_convergence)},
    NicConstant{"dctcp.gain", "g: the weight of the last window in alpha.",
                in(&P::dctcp_gain, {1e-4, kShare.max})},
    NicConstant{"dctcp.grows_in_recovery", "The window also grows in the round trip after a cut.",
                flag(&P::dctcp_grows_in_recovery)},
    NicConstant{"swift.target", "The round trip that Swift aims at.",
                in(&P::swift_target, {Picoseconds(1000), kMillisecond * 250})},
    NicConstant{"swift.increase", "Packets gained in a round trip.",
                in(&P::swift_increase, {0.004, 15.99})},
    NicConstant{"swift.minimum", "A cut stops here, in packets.",
                in(&P::swift_minimum, {1e-3, kShare.max})},
    NicConstant{"swift.beta", "The weight of the excess delay in a cut.",
                in(&P::swift_beta, kShare)},
    NicConstant{"swift.keep", "The least share of the window that a cut keeps.",
                in(&P::swift_keep, kShare)},
    NicConstant{"dcqcn.gain", "g: the weight of one CNP in alpha.",
                in(&P::dcqcn_gain, {1e-4, 0.49})},
    NicConstant{"dcqcn.alpha_period", "Alpha decays after each such time with no CNP.",
                in(&P::dcqcn_alpha_period, kPeriod)},
    NicConstant{"dcqcn.timer", "The period of the increase timer.", in(&P::dcqcn_timer, kPeriod)},
    NicConstant{"dcqcn.bytes", "The period of the byte counter.",
                in(&P::dcqcn_bytes, {Bytes(10'000), Bytes(4'000'000'000)})},
    NicConstant{"dcqcn.threshold", "The stages of fast recovery.",
                in(&P::dcqcn_threshold, {0, 255})},
    NicConstant{"dcqcn.increase", "R_AI: the additive increase.",
                in(&P::dcqcn_increase, kIncrease)},
    NicConstant{"dcqcn.hyper_increase", "R_HAI: the increase when both stage counts are over.",
                in(&P::dcqcn_hyper_increase, kIncrease)},
    NicConstant{"dcqcn.minimum", "A cut stops here.", in(&P::dcqcn_minimum, kRateRange)},
    NicConstant{"dcqcn.maximum", "A flow starts here, and growth stops here.",
                in(&P::dcqcn_maximum, kRateRange)},
    NicConstant{"dcqcn.alpha_first", "A CNP raises alpha before it cuts.",
                flag(&P::dcqcn_alpha_first)},
    NicConstant{"dcqcn.always_sets_target",
                "If not, a CNP sets the target only if a stage has passed since the last.",
                flag(&P::dcqcn_always_sets_target)},
    NicConstant{"homa.window", "Packets in flight.", in(&P::homa_window, kPackets)},
    NicConstant{"mlcc.least_window", "With mlcc.paces_window a cut stops here, in packets.",
                in(&P::mlcc_least_window, {1e-3, kShare.max})},
    NicConstant{"mlcc.cut_depth",
                "With mlcc.eases_cut a cut takes this, less r, times what it would.",
                in(&P::mlcc_cut_depth, {1.01, 3.999})},
    NicConstant{"mlcc.period", "Of ML-DCQCN's increase, and of its alpha's decay.",
                in(&P::mlcc_period, kPeriod)},
    NicConstant{"mlcc.holdoff", "The least time between two cuts of ML-DCQCN.",
                in(&P::mlcc_holdoff, {Picoseconds(0), kPeriod.max})},
    NicConstant{"mlcc.increase_shift", "ML-DCQCN's increase, before F, is 2^-n of the target rate.",
                in(&P::mlcc_increase_shift, kShift)},
    NicConstant{"mlcc.least_increase", "It is so much more than that.",
                in(&P::mlcc_least_increase, kIncrease)},
    NicConstant{"mlcc.most_increase", "It stops here.", in(&P::mlcc_most_increase, kIncrease)},
    NicConstant{"mlcc.reference",
                "With mlcc.priorities, each halving of the bytes left from this adds one.",
                in(&P::mlcc_reference, {Bytes(1000), Bytes(std::uint64_t{1} << 47U)})},
    NicConstant{"mlcc.patience",
                "A phase that lasts longer than it would at this rate gains priority.",
                in(&P::mlcc_patience, kRateRange)},
};

}  // namespace

std::span<const NicConstant> nic_constants() { return kConstants; }

void validate(const NicProfile& profile) {
  for (const NicConstant& constant : kConstants) {
    std::visit(
        [&](const auto& place) { check_range(constant.name, profile.*place.member, place.range); },
        constant.place);
  }
  for (std::size_t i = 0; i < profile.homa_cutoffs.size(); ++i) {
    check_range(fmt::format("homa.cutoff{}", i + 1), profile.homa_cutoffs.at(i), kHomaCutoffRange);
  }
  check_range("window.initial", profile.window_initial, {1, profile.window_maximum});
  check_range("window.minimum", profile.window_minimum, {1, profile.window_maximum});
  check_range("dcqcn.minimum", profile.dcqcn_minimum, {kRateRange.min, profile.dcqcn_maximum});
}

void set_dcqcn(NicProfile& profile, DcqcnProfile named) {
  const auto set = [&](double gain, unsigned alpha_us, unsigned timer_us, unsigned megabytes,
                       unsigned threshold, unsigned increase_mbps, unsigned hyper_mbps) {
    profile.dcqcn_gain = gain;
    profile.dcqcn_alpha_period = kMicrosecond * alpha_us;
    profile.dcqcn_timer = kMicrosecond * timer_us;
    profile.dcqcn_bytes = Bytes(1'000'000) * megabytes;
    profile.dcqcn_threshold = threshold;
    profile.dcqcn_increase = kMegabit * increase_mbps;
    profile.dcqcn_hyper_increase = kMegabit * hyper_mbps;
    const bool vendors = named == DcqcnProfile::kConnectX;
    profile.dcqcn_minimum = vendors ? kMegabit : NicProfile().dcqcn_minimum;
    profile.dcqcn_always_sets_target = !vendors;
  };
  switch (named) {
    case DcqcnProfile::kSigcomm:
      return set(1.0 / 256, 55, 55, 10, 5, 40, 200);
    case DcqcnProfile::kConnectX:
      return set(5.0 / 1024, 1, 300, 2, 1, 5, 50);
    case DcqcnProfile::kShortIterations:
      return set(1.0 / 16, 15, 15, 10, 0, 2000, 2000);
  }
}

DcqcnNetwork dcqcn_network(DcqcnProfile named) {
  constexpr std::array kNetworks{
      DcqcnNetwork{kMicrosecond * 50, EcnMarking{Bytes(5000), Bytes(200'000), 0.01}},
      DcqcnNetwork{kMicrosecond * 4, std::nullopt},
      DcqcnNetwork{kMicrosecond * 12, EcnMarking{Bytes(5000), Bytes(100'000), 0.2}}};
  return kNetworks.at(static_cast<std::size_t>(named));
}

void set_line_rate(NicProfile& profile, BitsPerSecond line_rate) {
  const NicProfile usual;
  for (const auto rate : {&P::mlcc_least_increase, &P::mlcc_most_increase, &P::mlcc_patience}) {
    profile.*rate = BitsPerSecond(line_rate.value() * (usual.*rate / kMegabit) /
                                  (usual.dcqcn_maximum / kMegabit));
  }
  profile.mlcc_patience = std::max(profile.mlcc_patience, kRateRange.min);
  profile.dcqcn_maximum = line_rate;
}

NicProfile short_iteration_profile(Picoseconds iteration, BitsPerSecond line_rate) {
  NicProfile profile{.pacer_credit = kMicrosecond,
                     .phase_gap = Picoseconds(iteration.value() / 10),
                     .window_restart = false,
                     .window_idle_time = kMicrosecond * 200,
                     .cubic_c = 4e13};
  set_line_rate(profile, line_rate);
  set_dcqcn(profile, DcqcnProfile::kShortIterations);
  return profile;
}

}  // namespace weft::driver
