#include "model/nic/golden/window.hpp"

namespace weft::nic::golden {

Window::Window(Protocol protocol, const Constants& constants)
    : protocol_(protocol),
      size_(constants.window.initial),
      threshold_(protocol == Protocol::kSwift ? 0 : constants.window.threshold) {}

void Window::wake(Word elapsed, const Constants& constants) {
  if (constants.window.restart && elapsed > constants.window.idle_time) {
    size_ = std::min(size_, constants.window.initial);
    in_epoch_ = false;
  }
}

bool Window::feed(const Touch& touch, const Constants& constants) {
  const bool swift = protocol_ == Protocol::kSwift;
  const bool signal = touch.is_ack() ? (swift ? touch.delay > constants.swift.target : touch.ecn)
                                     : touch.kind == FeedbackKind::kLoss;
  const bool cuts = touch.kind == FeedbackKind::kTimeout || (signal && recovery_ == 0);
  if (cuts) {
    cut(touch, constants);
  } else if (may_grow(touch, constants)) {
    size_ = std::min(raised(touch, constants), constants.window.maximum);
  }
  recovery_ = sat32(monus(cuts ? touch.flight : recovery_, touch.bytes));

  if (protocol_ == Protocol::kDctcp) {
    estimate_marks(touch, constants.dctcp.gain);
  }
  if (touch.is_ack()) {
    rtt_ = sat32(touch.delay);
  }
  return cuts;
}

bool Window::may_grow(const Touch& touch, const Constants& constants) const {
  const Word allowed = allowed_bytes(size_, touch.packet);
  const bool limited = touch.flight + 3 * touch.packet > allowed ||
                       (size_ < threshold_ && 2 * touch.flight > allowed);
  if (!touch.is_ack() || touch.bytes == 0 || !limited) {
    return false;
  }
  if (protocol_ == Protocol::kSwift) {
    return touch.delay < constants.swift.target;
  }
  return recovery_ == 0 || (protocol_ == Protocol::kDctcp && constants.dctcp.grows_in_recovery);
}

Word Window::keep(const Touch& touch, const Constants& constants) const {
  if (protocol_ == Protocol::kCubic) {
    return constants.cubic.keep;
  }
  if (protocol_ == Protocol::kSwift) {
    const Constants::Swift& swift = constants.swift;
    if (!touch.is_ack()) {
      return swift.keep;
    }
    const Word excess = share_of(touch.delay - swift.target, touch.delay);
    return std::max(swift.keep, kWhole - (swift.beta * excess >> kShareFraction));
  }
  return protocol_ == Protocol::kDctcp && touch.is_ack() ? kWhole - alpha_ / 2
                                                         : constants.reno_keep;
}

void Window::cut(const Touch& touch, const Constants& constants) {
  const bool swift = protocol_ == Protocol::kSwift;
  const bool paced = touch.job.mode().paces_window;
  const Word least = paced ? constants.mlcc.least_window : constants.window.minimum;
  const Word lower = std::max(swift ? constants.swift.minimum : least,
                              touch.job.kept(size_, keep(touch, constants), constants.mlcc));
  const Word after = std::min(size_, lower);
  in_epoch_ = false;
  if (swift) {
    size_ = after;
  } else if (touch.kind == FeedbackKind::kTimeout) {
    threshold_ = size_ > kOnePacket ? lower : threshold_;
    peak_ = 0;
    size_ = paced ? std::min(kOnePacket, after) : kOnePacket;
  } else {
    threshold_ = lower;
    peak_ = constants.cubic.fast_convergence && size_ < peak_ ? (size_ + after) / 2 : size_;
    size_ = after;
  }
}

Word Window::raised(const Touch& touch, const Constants& constants) {
  const int packets = lg(touch.bytes) - lg(touch.packet);
  if (size_ < threshold_) {
    return std::min(threshold_, size_ + ex(36, packets + 20 * kOctave));
  }
  const Word share = ex(36, packets - lg(std::max(size_, kOnePacket)) + 40 * kOctave);
  if (protocol_ == Protocol::kCubic) {
    return raised_by_cubic(touch, share, constants.cubic);
  }
  const Word factor = protocol_ == Protocol::kSwift
                          ? sat(18, touch.job.factor_up() * constants.swift.increase >> 8U)
                          : touch.job.factor_up();
  return size_ + times_factor(share, factor);
}

Word Window::raised_by_cubic(const Touch& touch, Word share, const Constants::Cubic& constants) {
  if (!in_epoch_) {
    constexpr std::int64_t kThird = 21845;
    in_epoch_ = true;
    epoch_time_ = 0;
    estimate_ = size_;
    time_of_peak_ =
        peak_ > size_ ? ex(36, (lg(peak_ - size_) + constants.scale) * kThird >> 16U) : 0;
    peak_ = std::max(peak_, size_);
    return size_;
  }
  epoch_time_ = sat(40, epoch_time_ + touch.elapsed);
  const Word x = times_factor(sat(40, epoch_time_ + touch.delay) >> 4U, touch.job.factor_up());
  const bool past_peak = x >= time_of_peak_;
  const Word offset =
      ex(36, 3 * lg(past_peak ? x - time_of_peak_ : time_of_peak_ - x) - constants.scale);
  const Word goal = past_peak ? peak_ + offset : monus(peak_, offset);
  estimate_ =
      sat(36, estimate_ + (estimate_ >= peak_ ? share : times_factor(share, constants.friendly)));
  const Word distance = std::min(monus(goal, size_), size_ / 2);
  return std::max(estimate_, size_ + (distance * std::min(share, kOnePacket) >> kWindowFraction));
}

void Window::estimate_marks(const Touch& touch, Word gain) {
  if (touch.is_ack()) {
    total_ = sat32(total_ + touch.bytes);
    marked_ = sat32(marked_ + (touch.ecn ? touch.bytes : 0));
  }
  if (touch.is_ack() && touch.bytes >= left_) {
    alpha_ = sat32(blend(alpha_, gain, marked_ == 0 ? 0 : share_of(marked_, total_)));
    total_ = marked_ = 0;
    left_ = touch.flight - touch.bytes;
  } else {
    left_ = monus(left_, touch.bytes);
  }
}

}  // namespace weft::nic::golden
