#include "model/nic/golden/constants.hpp"

namespace weft::nic::golden {

Constants::Constants(const RegisterWords& words) {
  credit = words.get(reg::pacer::kOffset, reg::pacer::kCredit);
  reno_keep = words.get(reg::reno::kOffset, reg::reno::kKeep);

  phase.gap = words.get(reg::phase_time::kOffset, reg::phase_time::kGap);
  phase.iteration_share = words.get(reg::phase::kOffset, reg::phase::kIterationShare);
  phase.bytes_decay = words.get(reg::phase::kOffset, reg::phase::kBytesDecay);
  phase.gap_decay = words.get(reg::phase::kOffset, reg::phase::kGapDecay);

  window.initial = kOnePacket * words.get(reg::window_start::kOffset, reg::window_start::kInitial);
  window.threshold =
      kOnePacket * words.get(reg::window_start::kOffset, reg::window_start::kThreshold);
  window.minimum = kOnePacket * words.get(reg::window_range::kOffset, reg::window_range::kMinimum);
  window.maximum = kOnePacket * words.get(reg::window_range::kOffset, reg::window_range::kMaximum);
  window.idle_time = words.get(reg::window_idle::kOffset, reg::window_idle::kIdleTime);
  window.restart = words.is_set(reg::window_idle::kOffset, reg::window_idle::kRestart);

  cubic.keep = words.get(reg::cubic::kOffset, reg::cubic::kKeep);
  cubic.friendly = words.get(reg::cubic::kOffset, reg::cubic::kFriendly);
  cubic.scale = static_cast<int>(words.get(reg::cubic_curve::kOffset, reg::cubic_curve::kScale));
  cubic.fast_convergence = words.is_set(reg::cubic::kOffset, reg::cubic::kFastConvergence);

  dctcp.gain = words.get(reg::dctcp::kOffset, reg::dctcp::kGain);
  dctcp.grows_in_recovery = words.is_set(reg::dctcp::kOffset, reg::dctcp::kGrowsInRecovery);

  swift.target = words.get(reg::swift_delay::kOffset, reg::swift_delay::kTarget);
  swift.increase = words.get(reg::swift_increase::kOffset, reg::swift_increase::kIncrease);
  swift.minimum =
      kOnePacket / kWhole * words.get(reg::swift_increase::kOffset, reg::swift_increase::kMinimum);
  swift.beta = words.get(reg::swift_decrease::kOffset, reg::swift_decrease::kBeta);
  swift.keep = words.get(reg::swift_decrease::kOffset, reg::swift_decrease::kKeep);

  dcqcn.gain = words.get(reg::dcqcn::kOffset, reg::dcqcn::kGain);
  dcqcn.threshold = words.get(reg::dcqcn::kOffset, reg::dcqcn::kThreshold);
  dcqcn.decay = words.get(reg::dcqcn_decay::kOffset, reg::dcqcn_decay::kDecay);
  dcqcn.alpha_frequency = words.get(reg::dcqcn_alpha::kOffset, reg::dcqcn_alpha::kAlphaFrequency);
  dcqcn.timer_frequency = words.get(reg::dcqcn_timer::kOffset, reg::dcqcn_timer::kTimerFrequency);
  dcqcn.bytes = words.get(reg::dcqcn_counter::kOffset, reg::dcqcn_counter::kBytes);
  dcqcn.increase = words.get(reg::dcqcn_increase::kOffset, reg::dcqcn_increase::kIncrease);
  dcqcn.hyper_increase = words.get(reg::dcqcn_hyper::kOffset, reg::dcqcn_hyper::kHyperIncrease);
  dcqcn.minimum = words.get(reg::dcqcn_floor::kOffset, reg::dcqcn_floor::kMinimum);
  dcqcn.maximum = words.get(reg::dcqcn_ceiling::kOffset, reg::dcqcn_ceiling::kMaximum);
  dcqcn.alpha_first = words.is_set(reg::dcqcn::kOffset, reg::dcqcn::kAlphaFirst);
  dcqcn.always_sets_target = words.is_set(reg::dcqcn::kOffset, reg::dcqcn::kAlwaysSetsTarget);

  mlcc.reference = words.get(reg::mlcc_priority::kOffset, reg::mlcc_priority::kReference);
  mlcc.patience = words.get(reg::mlcc_priority::kOffset, reg::mlcc_priority::kPatience);
  mlcc.least_window =
      kOnePacket / kWhole * words.get(reg::mlcc_cut::kOffset, reg::mlcc_cut::kLeastWindow);
  mlcc.cut_depth = words.get(reg::mlcc_cut::kOffset, reg::mlcc_cut::kCutDepth);
  mlcc.frequency = words.get(reg::mlcc_timer::kOffset, reg::mlcc_timer::kFrequency);
  mlcc.increase_shift = words.get(reg::mlcc_timer::kOffset, reg::mlcc_timer::kIncreaseShift);
  mlcc.holdoff = words.get(reg::mlcc_cnp::kOffset, reg::mlcc_cnp::kHoldoff);
  mlcc.least_increase = words.get(reg::mlcc_floor::kOffset, reg::mlcc_floor::kLeastIncrease);
  mlcc.most_increase = words.get(reg::mlcc_ceiling::kOffset, reg::mlcc_ceiling::kMostIncrease);

  homa.window = kOnePacket * words.get(reg::homa::kOffset, reg::homa::kWindow);
  for (std::uint32_t i = 0; i < homa.cutoffs.size(); ++i) {
    homa.cutoffs[i] = words[reg::homa_level_cutoff::kOffset + i * reg::homa_level_cutoff::kStride];
  }
}

}  // namespace weft::nic::golden
