#include "sw/driver/nic_encoding.hpp"

#include "model/nic/registers.hpp"
#include "sw/driver/nic_driver.hpp"

namespace weft::driver {
namespace {

namespace reg = nic::reg;

constexpr Picoseconds kNanosecond{1000};
constexpr std::uint64_t kBytePerNanosecond = 8'000'000'000;  // In b/s.

std::uint32_t to_block_rate(BitsPerSecond rate) {
  return static_cast<std::uint32_t>(((rate.value() << 24U) + kBytePerNanosecond / 2) /
                                    kBytePerNanosecond);
}

/// Rounded up, so that a timer has expired when its period is over.
std::uint32_t to_frequency(Picoseconds period) {
  return static_cast<std::uint32_t>(((kNanosecond.value() << 32U) + period.value() - 1) /
                                    period.value());
}

void write_phases(RegisterBus& bus, const NicProfile& p) {
  bus.write(reg::phase_time::kOffset, reg::phase_time::kGap.put(to_steps(p.phase_gap, kJobTick)));
  bus.write(reg::phase::kOffset,
            reg::phase::kIterationShare.put(to_fixed(p.phase_iteration_share, 8)) |
                reg::phase::kBytesDecay.put(p.phase_bytes_decay) |
                reg::phase::kGapDecay.put(p.phase_gap_decay));
}

void write_windows(RegisterBus& bus, const NicProfile& p) {
  bus.write(reg::window_start::kOffset, reg::window_start::kInitial.put(p.window_initial) |
                                            reg::window_start::kThreshold.put(p.window_threshold));
  bus.write(reg::window_range::kOffset, reg::window_range::kMinimum.put(p.window_minimum) |
                                            reg::window_range::kMaximum.put(p.window_maximum));
  bus.write(reg::window_idle::kOffset,
            reg::window_idle::kIdleTime.put(to_steps(p.window_idle_time, kNanosecond)) |
                reg::window_idle::kRestart.put(p.window_restart));
  bus.write(reg::reno::kOffset, reg::reno::kKeep.put(to_fixed(p.reno_keep, 16)));
  bus.write(reg::dctcp::kOffset, reg::dctcp::kGain.put(to_fixed(p.dctcp_gain, 16)) |
                                     reg::dctcp::kGrowsInRecovery.put(p.dctcp_grows_in_recovery));
}

void write_cubic(RegisterBus& bus, const NicProfile& p) {
  constexpr double kStepSeconds = 16e-9;
  const double curve = std::ldexp(p.cubic_c, 20) * kStepSeconds * kStepSeconds * kStepSeconds;
  bus.write(reg::cubic::kOffset, reg::cubic::kKeep.put(to_fixed(p.cubic_keep, 16)) |
                                     reg::cubic::kFriendly.put(to_fixed(p.cubic_friendly, 12)) |
                                     reg::cubic::kFastConvergence.put(p.cubic_fast_convergence));
  bus.write(reg::cubic_curve::kOffset,
            reg::cubic_curve::kScale.put(to_fixed(-std::log2(curve), 10)));
}

void write_swift(RegisterBus& bus, const NicProfile& p) {
  bus.write(reg::swift_delay::kOffset,
            reg::swift_delay::kTarget.put(to_steps(p.swift_target, kNanosecond)));
  bus.write(reg::swift_increase::kOffset,
            reg::swift_increase::kIncrease.put(to_fixed(p.swift_increase, 8)) |
                reg::swift_increase::kMinimum.put(to_fixed(p.swift_minimum, 16)));
  bus.write(reg::swift_decrease::kOffset,
            reg::swift_decrease::kBeta.put(to_fixed(p.swift_beta, 16)) |
                reg::swift_decrease::kKeep.put(to_fixed(p.swift_keep, 16)));
}

void write_dcqcn(RegisterBus& bus, const NicProfile& p) {
  const std::uint32_t gain = reg::dcqcn::kGain.put(to_fixed(p.dcqcn_gain, 16));
  bus.write(reg::dcqcn::kOffset, gain | reg::dcqcn::kThreshold.put(p.dcqcn_threshold) |
                                     reg::dcqcn::kAlphaFirst.put(p.dcqcn_alpha_first) |
                                     reg::dcqcn::kAlwaysSetsTarget.put(p.dcqcn_always_sets_target));
  bus.write(reg::dcqcn_decay::kOffset,
            reg::dcqcn_decay::kDecay.put(to_fixed(-std::log2(1 - from_fixed(gain, 16)), 20)));
  bus.write(reg::dcqcn_alpha::kOffset, to_frequency(p.dcqcn_alpha_period));
  bus.write(reg::dcqcn_timer::kOffset, to_frequency(p.dcqcn_timer));
  bus.write(reg::dcqcn_counter::kOffset, reg::dcqcn_counter::kBytes.put(p.dcqcn_bytes.value()));
  bus.write(reg::dcqcn_increase::kOffset, to_block_rate(p.dcqcn_increase));
  bus.write(reg::dcqcn_hyper::kOffset, to_block_rate(p.dcqcn_hyper_increase));
  bus.write(reg::dcqcn_floor::kOffset, to_block_rate(p.dcqcn_minimum));
  bus.write(reg::dcqcn_ceiling::kOffset, to_block_rate(p.dcqcn_maximum));
}

void write_homa(RegisterBus& bus, const NicProfile& p) {
  namespace cutoff = reg::homa_level_cutoff;
  bus.write(reg::homa::kOffset, reg::homa::kWindow.put(p.homa_window));
  for (std::uint32_t i = 0; i < cutoff::kCount; ++i) {
    bus.write(cutoff::kOffset + i * cutoff::kStride,
              cutoff::kBytes.put(p.homa_cutoffs.at(i).value()));
  }
}

void write_mlcc(RegisterBus& bus, const NicProfile& p) {
  const auto lg = [](std::uint64_t x) { return to_fixed(std::log2(static_cast<double>(x)), 10); };
  bus.write(reg::mlcc_priority::kOffset,
            reg::mlcc_priority::kReference.put(lg(p.mlcc_reference.value())) |
                reg::mlcc_priority::kPatience.put(lg(to_pace(p.mlcc_patience))));
  bus.write(reg::mlcc_cut::kOffset,
            reg::mlcc_cut::kLeastWindow.put(to_fixed(p.mlcc_least_window, 16)) |
                reg::mlcc_cut::kCutDepth.put(to_fixed(p.mlcc_cut_depth, 12)));
  bus.write(reg::mlcc_timer::kOffset,
            reg::mlcc_timer::kFrequency.put(to_frequency(p.mlcc_period)) |
                reg::mlcc_timer::kIncreaseShift.put(p.mlcc_increase_shift));
  bus.write(reg::mlcc_cnp::kOffset,
            reg::mlcc_cnp::kHoldoff.put(to_steps(p.mlcc_holdoff, kNanosecond)));
  bus.write(reg::mlcc_floor::kOffset, to_block_rate(p.mlcc_least_increase));
  bus.write(reg::mlcc_ceiling::kOffset, to_block_rate(p.mlcc_most_increase));
}

}  // namespace

std::uint64_t to_pace(BitsPerSecond rate) {
  return ((kBytePerNanosecond << 22U) + rate.value() / 2) / rate.value();
}

BitsPerSecond from_block_rate(std::uint32_t rate) {
  return BitsPerSecond(to_fixed(from_fixed(rate, 24) * kBytePerNanosecond, 0));
}

void write_constants(RegisterBus& bus, const NicProfile& profile) {
  bus.write(reg::pacer::kOffset,
            reg::pacer::kCredit.put(to_steps(profile.pacer_credit, kNanosecond)));
  for (const auto write : {write_phases, write_windows, write_cubic, write_swift, write_dcqcn,
                           write_homa, write_mlcc}) {
    write(bus, profile);
  }
}

}  // namespace weft::driver
