// DCQCN, whose timers catch up when the flow is touched.
#pragma once

#include "model/nic/golden/job.hpp"

namespace weft::nic::golden {

class Dcqcn {
 public:
  explicit Dcqcn(const Constants::Dcqcn& constants)
      : rate_(constants.maximum), target_(constants.maximum) {}

  void wake(Word elapsed, const Job& job, const Constants& all);
  void catch_up(Word elapsed, Word acknowledged, const Job& job, const Constants& all);
  /// A CNP, after `catch_up`. Returns whether it was a cut.
  bool cut(const Job& job, const Constants& all);

  [[nodiscard]] Word rate() const { return rate_; }
  [[nodiscard]] Word target() const { return target_; }
  [[nodiscard]] Word alpha() const { return alpha_; }
  [[nodiscard]] Word pace(const Constants::Dcqcn& constants) const {
    return rate_ < constants.maximum ? ex(36, 46 * kOctave - lg(rate_)) : 0;
  }

 private:
  /// Before it is limited to what R_T lacks.
  [[nodiscard]] Word increase(const Job& job, const Constants& all) const;

  Word rate_;    ///< R_C.
  Word target_;  ///< R_T.
  Word alpha_ = kWhole;
  Word quiet_ = 0;
  Word phase_ = 0;
  Word counted_ = 0;
  Word timer_stage_ = 0;
  Word byte_stage_ = 0;
};

}  // namespace weft::nic::golden
