#include "model/nic/golden/dcqcn.hpp"

#include <algorithm>

namespace weft::nic::golden {

void Dcqcn::wake(Word elapsed, const Job& job, const Constants& all) {
  catch_up(elapsed, 0, job, all);
  if (job.mode().adapts_dcqcn) {
    alpha_ = kWhole;
    quiet_ = all.mlcc.holdoff;
  }
}

Word Dcqcn::increase(const Job& job, const Constants& all) const {
  if (job.mode().adapts_dcqcn) {
    const Word wanted = (target_ >> all.mlcc.increase_shift) + all.mlcc.least_increase;
    return times_factor(std::min(all.mlcc.most_increase, wanted), job.factor_up());
  }
  const Word hyper = monus(std::min(timer_stage_, byte_stage_), all.dcqcn.threshold);
  return hyper > 0 ? all.dcqcn.hyper_increase * hyper
                   : times_factor(all.dcqcn.increase, job.factor_up());
}

void Dcqcn::catch_up(Word elapsed, Word acknowledged, const Job& job, const Constants& all) {
  const Constants::Dcqcn& constants = all.dcqcn;
  const bool adapts = job.mode().adapts_dcqcn;
  const Word frequency = adapts ? all.mlcc.frequency : constants.timer_frequency;
  quiet_ = sat32(quiet_ + elapsed);
  phase_ += elapsed * sat(24, times_factor(frequency, job.factor_timer()));
  const Word by_timer = sat(16, phase_ >> 32U);
  phase_ &= ones(32);
  counted_ = sat32(counted_ + acknowledged);
  const Word by_bytes = counted_ >= constants.bytes ? 1 : 0;
  counted_ -= by_bytes * constants.bytes;
  const Word expiries = sat(16, by_timer + by_bytes);

  const bool over = adapts || std::max(timer_stage_, byte_stage_) > constants.threshold;
  timer_stage_ = sat(16, timer_stage_ + by_timer);
  byte_stage_ = sat(16, byte_stage_ + by_bytes);
  const Word steps =
      over ? expiries
           : std::min(expiries, monus(std::max(timer_stage_, byte_stage_), constants.threshold));
  const Word gain = steps > 0 ? std::min(increase(job, all), monus(constants.maximum, target_)) : 0;

  const Word top = target_ + steps * gain;
  const Word lag = shift_down(target_ - rate_, expiries) + gain - shift_down(gain, steps);
  target_ = std::min(constants.maximum, top);
  rate_ = std::min(constants.maximum, top - lag);
}

bool Dcqcn::cut(const Job& job, const Constants& all) {
  const Constants::Dcqcn& constants = all.dcqcn;
  const bool adapts = job.mode().adapts_dcqcn;
  if (adapts && quiet_ < all.mlcc.holdoff) {
    return false;
  }
  const Word frequency = adapts ? all.mlcc.frequency : constants.alpha_frequency;
  const Word periods = sat(16, quiet_ * frequency >> 32U);
  const auto decay = static_cast<std::int64_t>((periods * constants.decay + 512) >> 10U);
  const Word before = alpha_ * ex(17, 16 * kOctave - decay) >> kShareFraction;
  alpha_ = blend(before, constants.gain, kWhole);
  const Word keep = kWhole - (constants.alpha_first ? alpha_ : before) / 2;
  if (constants.always_sets_target || timer_stage_ > 0 || byte_stage_ > 0) {
    target_ = rate_;
  }
  rate_ = std::min(rate_, std::max(constants.minimum, job.kept(rate_, keep, all.mlcc)));
  quiet_ = phase_ = counted_ = timer_stage_ = byte_stage_ = 0;
  return true;
}

}  // namespace weft::nic::golden
