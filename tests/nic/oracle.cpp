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

}  // namespace

WindowOracle::WindowOracle(Protocol protocol, const driver::NicProfile& profile)
    : window(profile.window_initial),
      threshold(protocol == Protocol::kSwift ? 0 : profile.window_threshold),
      protocol_(protocol),
      profile_(profile) {}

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
    window = std::max(window * std::max(keep, profile_.swift_keep), profile_.swift_minimum);
    return;
  }
  const double keep = protocol_ == Protocol::kCubic          ? profile_.cubic_keep
                      : protocol_ == Protocol::kDctcp && ack ? 1 - alpha / 2
                                                             : profile_.reno_keep;
  const double reduced = std::max<double>(window * keep, profile_.window_minimum);
  epoch_.reset();
  if (event.kind == FeedbackKind::kTimeout) {
    threshold = window > 1 ? reduced : threshold;
    w_max_ = 0;
    window = 1;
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
    window += event.factor * gain * event.packets / std::max(window, 1.0);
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
  const double t = event.factor * (event.time - *epoch_ + event.delay) * 1e-9;
  const double goal =
      std::clamp(profile_.cubic_c * std::pow(t - k_, 3) + w_max_, window, 1.5 * window);
  const double share = event.packets / window;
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

DcqcnOracle::DcqcnOracle(const driver::NicProfile& profile, double start, double packet_bytes)
    : rate(real(profile.dcqcn_maximum)),
      target(rate),
      profile_(profile),
      packet_bytes_(packet_bytes),
      last_cnp_(start) {}

void DcqcnOracle::take(const OracleEvent& event) {
  while (last_cnp_ + (timer_stage_ + 1) * ns(profile_.dcqcn_timer) <= event.time) {
    ++timer_stage_;
    increase(event.factor);
  }
  bytes_ += event.packets * packet_bytes_;
  while ((byte_stage_ + 1) * real(profile_.dcqcn_bytes) <= bytes_) {
    ++byte_stage_;
    increase(event.factor);
  }
  if (event.kind != FeedbackKind::kCnp) {
    return;
  }
  const double g = profile_.dcqcn_gain;
  for (unsigned i = 1; last_cnp_ + i * ns(profile_.dcqcn_alpha_period) <= event.time; ++i) {
    alpha *= 1 - g;
  }
  const double raised = (1 - g) * alpha + g;
  if (profile_.dcqcn_always_sets_target || timer_stage_ + byte_stage_ > 0) {
    target = rate;
  }
  rate = std::max(real(profile_.dcqcn_minimum),
                  rate * (1 - (profile_.dcqcn_alpha_first ? raised : alpha) / 2));
  alpha = raised;
  last_cnp_ = event.time;
  bytes_ = timer_stage_ = byte_stage_ = 0;
}

void DcqcnOracle::increase(double factor) {
  const unsigned threshold = profile_.dcqcn_threshold;
  const auto [fewer, more] = std::minmax(timer_stage_, byte_stage_);
  if (fewer > threshold) {
    target += real(profile_.dcqcn_hyper_increase) * (fewer - threshold);
  } else if (more > threshold) {
    target += factor * real(profile_.dcqcn_increase);
  }
  target = std::min(target, real(profile_.dcqcn_maximum));
  rate = (rate + target) / 2;
}

}  // namespace weft::nic_test
