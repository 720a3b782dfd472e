#include "model/nic/golden/dcqcn.hpp"

#include <algorithm>

namespace weft::nic::golden {

void Dcqcn::catch_up(Word elapsed, Word acknowledged, const Factors& factors,
                     const Constants::Dcqcn& constants) {
  quiet_ = sat32(quiet_ + elapsed);
  phase_ += elapsed * sat(24, times_factor(constants.timer_frequency, factors.timer));
  const Word by_timer = sat(16, phase_ >> 32U);
  phase_ &= ones(32);
  counted_ = sat32(counted_ + acknowledged);
  const Word by_bytes = counted_ >= constants.bytes ? 1 : 0;
  counted_ -= by_bytes * constants.bytes;
  const Word expiries = sat(16, by_timer + by_bytes);

  const bool over = std::max(timer_stage_, byte_stage_) > constants.threshold;
  timer_stage_ = sat(16, timer_stage_ + by_timer);
  byte_stage_ = sat(16, byte_stage_ + by_bytes);
  const Word steps =
      over ? expiries
           : std::min(expiries, monus(std::max(timer_stage_, byte_stage_), constants.threshold));
  const Word hyper = monus(std::min(timer_stage_, byte_stage_), constants.threshold);
  const Word gain = std::min(
      hyper > 0 ? constants.hyper_increase * hyper : times_factor(constants.increase, factors.up),
      monus(constants.maximum, target_));

  const Word top = target_ + steps * gain;
  const Word lag = shift_down(target_ - rate_, expiries) + gain - shift_down(gain, steps);
  target_ = std::min(constants.maximum, top);
  rate_ = std::min(constants.maximum, top - lag);
}

void Dcqcn::cut(const Factors& factors, const Constants::Dcqcn& constants) {
  const Word periods = sat(16, quiet_ * constants.alpha_frequency >> 32U);
  const auto decay = static_cast<std::int64_t>((periods * constants.decay + 512) >> 10U);
  const Word before = alpha_ * ex(17, 16 * kOctave - decay) >> kShareFraction;
  alpha_ = blend(before, constants.gain, kWhole);
  const Word keep = kWhole - (constants.alpha_first ? alpha_ : before) / 2;
  if (constants.always_sets_target || timer_stage_ > 0 || byte_stage_ > 0) {
    target_ = rate_;
  }
  rate_ = std::min(rate_, std::max(constants.minimum, kept(rate_, keep, factors.down)));
  quiet_ = phase_ = counted_ = timer_stage_ = byte_stage_ = 0;
}

}  // namespace weft::nic::golden
