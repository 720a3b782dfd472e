#include "tests/nic/oracle.hpp"

#include <algorithm>
#include <cmath>

namespace weft::nic_test {
namespace {

using nic::FeedbackKind;
using nic::Protocol;

template <typename Tag>
double real(Amount<Tag> amount) {
  return static_cast<double>(amount.value());
}

double ns(Picoseconds time) { return real(time) / 1000; }

/// F, for the increase.
double factor_of(const driver::JobSettings& job, const OracleEvent& event) {
  const double factor = job.scales_increase ? job.intercept + job.slope * event.progress : 1;
  return job.shares_increase ? factor / event.active_flows : factor;
}

/// What a cut keeps, if the protocol by itself would keep `keep`.
double eased(double keep, const driver::NicProfile& profile, const driver::JobSettings& job,
             const OracleEvent& event) {
  const double depth = job.eases_cut ? profile.mlcc_cut_depth - event.progress : 1;
  return std::clamp(1 - (1 - keep) * depth, 0.0, 1.0);
}

}  // namespace

double oracle_rank(const driver::NicProfile& profile, double size, double acknowledged,
                   double elapsed) {
  const double left = std::abs(size - acknowledged) + size / 16;
  const double patience = 8e9 * std::max(size, acknowledged) / real(profile.mlcc_patience);
  return std::log2(real(profile.mlcc_reference) / left) +
         2 * std::log2(std::max(1.0, elapsed / patience));
}

WindowOracle::WindowOracle(Protocol protocol, const driver::NicProfile& profile,
                           const driver::JobSettings& job)
    : window(profile.window_initial),
      threshold(protocol == Protocol::kSwift ? 0 : profile.window_threshold),
      protocol_(protocol),
      profile_(profile),
      job_(job) {}

void WindowOracle::take(const OracleEvent& event) {
  const bool swift = protocol_ == Protocol::kSwift;
  const bool congested = event.kind == FeedbackKind::kLoss ||
                         (swift ? event.delay > ns(profile_.swift_target) : event.ecn);
  const bool recovering = acknowledged_ < recover_;
  if (event.kind == FeedbackKind::kTimeout || (congested && !recovering)) {
    reduce(event);
    recover_ = acknowledged_ + event.flight;
  } else if (event.kind == FeedbackKind::kAck && !(swift ? congested : recovering)) {
    increase(event);
    window = std::min<double>(window, profile_.window_maximum);
  }
  if (protocol_ == Protocol::kDctcp && event.kind == FeedbackKind::kAck) {
    observe_marks(event);
  }
  acknowledged_ += event.packets;
}

void WindowOracle::reduce(const OracleEvent& event) {
  const bool ack = event.kind == FeedbackKind::kAck;
  if (protocol_ == Protocol::kSwift) {
    const double keep =
        ack ? 1 - profile_.swift_beta * (event.delay - ns(profile_.swift_target)) / event.delay : 0;
    window = std::max(window * eased(std::max(keep, profile_.swift_keep), profile_, job_, event),
                      profile_.swift_minimum);
    return;
  }
  const double keep = protocol_ == Protocol::kCubic          ? profile_.cubic_keep
                      : protocol_ == Protocol::kDctcp && ack ? 1 - alpha / 2
                                                             : profile_.reno_keep;
  const double least = job_.paces_window ? profile_.mlcc_least_window : profile_.window_minimum;
  const double reduced = std::max(window * eased(keep, profile_, job_, event), least);
  epoch_.reset();
  if (event.kind == FeedbackKind::kTimeout) {
    threshold = window > 1 ? reduced : threshold;
    w_max_ = 0;
    window = job_.paces_window ? std::min({1.0, window, reduced}) : 1;
    return;
  }
  threshold = reduced;
  const double after = std::min(window, reduced);
  w_max_ = profile_.cubic_fast_convergence && window < w_max_ ? (window + after) / 2 : window;
  window = after;
}

void WindowOracle::increase(const OracleEvent& event) {
  if (window < threshold) {
    window = std::min(threshold, window + event.packets);
  } else if (protocol_ == Protocol::kCubic) {
    increase_cubic(event);
  } else {
    const double gain = protocol_ == Protocol::kSwift ? profile_.swift_increase : 1;
    window += factor_of(job_, event) * gain * event.packets / std::max(window, 1.0);
  }
}

void WindowOracle::increase_cubic(const OracleEvent& event) {
  if (!epoch_) {
    epoch_ = event.time;
    w_est_ = window;
    w_max_ = std::max(w_max_, window);
    k_ = std::cbrt((w_max_ - window) / profile_.cubic_c);
    return;
  }
  const double t = factor_of(job_, event) * (event.time - *epoch_ + event.delay) * 1e-9;
  const double goal =
      std::clamp(profile_.cubic_c * std::pow(t - k_, 3) + w_max_, window, 1.5 * window);
  const double share = event.packets / std::max(window, 1.0);
  w_est_ += (w_est_ >= w_max_ ? 1 : profile_.cubic_friendly) * share;
  window = std::max(w_est_, window + (goal - window) * share);
}

void WindowOracle::observe_marks(const OracleEvent& event) {
  packets_seen_ += event.packets;
  packets_marked_ += event.ecn ? event.packets : 0;
  if (acknowledged_ + event.packets >= window_end_) {
    alpha += profile_.dctcp_gain * (packets_marked_ / packets_seen_ - alpha);
    packets_seen_ = packets_marked_ = 0;
    window_end_ = acknowledged_ + event.flight;
  }
}

DcqcnOracle::DcqcnOracle(const driver::NicProfile& profile, const driver::JobSettings& job,
                         double start, double packet_bytes)
    : rate(real(profile.dcqcn_maximum)),
      target(rate),
      profile_(profile),
      job_(job),
      packet_bytes_(packet_bytes),
      last_cut_(start) {
  if (job.adapts_dcqcn) {
    profile_.dcqcn_timer = profile_.dcqcn_alpha_period = profile.mlcc_period;
  }
}

void DcqcnOracle::take(const OracleEvent& event) {
  while (last_cut_ + (timer_stage_ + 1) * ns(profile_.dcqcn_timer) <= event.time) {
    ++timer_stage_;
    increase(factor_of(job_, event));
  }
  bytes_ += event.packets * packet_bytes_;
  while ((byte_stage_ + 1) * real(profile_.dcqcn_bytes) <= bytes_) {
    ++byte_stage_;
    increase(factor_of(job_, event));
  }
  const bool held_off = job_.adapts_dcqcn && event.time - last_cut_ < ns(profile_.mlcc_holdoff);
  if (event.kind != FeedbackKind::kCnp || held_off) {
    return;
  }
  const double g = profile_.dcqcn_gain;
  for (unsigned i = 1; last_cut_ + i * ns(profile_.dcqcn_alpha_period) <= event.time; ++i) {
    alpha *= 1 - g;
  }
  const double raised = (1 - g) * alpha + g;
  if (profile_.dcqcn_always_sets_target || timer_stage_ + byte_stage_ > 0) {
    target = rate;
  }
  const double keep = 1 - (profile_.dcqcn_alpha_first ? raised : alpha) / 2;
  rate = std::max(real(profile_.dcqcn_minimum), rate * eased(keep, profile_, job_, event));
  alpha = raised;
  last_cut_ = event.time;
  bytes_ = timer_stage_ = byte_stage_ = 0;
}

void DcqcnOracle::increase(double factor) {
  const unsigned threshold = profile_.dcqcn_threshold;
  const auto [fewer, more] = std::minmax(timer_stage_, byte_stage_);
  if (job_.adapts_dcqcn) {
    const double part = target / std::exp2(profile_.mlcc_increase_shift);
    target += factor * std::min(part + real(profile_.mlcc_least_increase),
                                real(profile_.mlcc_most_increase));
  } else if (fewer > threshold) {
    target += real(profile_.dcqcn_hyper_increase) * (fewer - threshold);
  } else if (more > threshold) {
    target += factor * real(profile_.dcqcn_increase);
  }
  target = std::min(target, real(profile_.dcqcn_maximum));
  rate = (rate + target) / 2;
}

}  // namespace weft::nic_test
