// A job: its phases, and the factor F that its flows share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/nic/golden/constants.hpp"

namespace weft::nic::golden {

/// F_up, F_down and F_timer.
struct Factors {
  Word up = kUnitFactor;
  Word down = kUnitFactor;
  Word timer = kUnitFactor;
};

/// Every `time` here is T.
class Job {
 public:
  void acknowledge(Word bytes) { bytes_ = sat(40, bytes_ + bytes); }
  void flow_rests(Word time) {
    --active_flows_;
    quiet_since_ = time >> kUnitBits;
  }
  void flow_wakes(Word time, const Constants::Phase& constants);

  [[nodiscard]] Word factor() const {
    const auto progress =
        static_cast<int>(std::min(kUnitFactor, ex(13, lg(bytes_) - lg(max_bytes_) + 12 * kOctave)));
    return std::clamp(intercept_ + (slope_ * progress >> kFactorFraction), 1, 32767);
  }
  [[nodiscard]] Factors factors() const {
    if (!scales_increase_ && !scales_decrease_ && !scales_timer_) {
      return {};
    }
    const Word f = factor();
    return {scales_increase_ ? f : kUnitFactor, scales_decrease_ ? f : kUnitFactor,
            scales_timer_ ? f : kUnitFactor};
  }
  [[nodiscard]] bool scales_increase() const { return scales_increase_; }

  // The three commands.
  void set(const RegisterWords& words);
  void clear();
  void show(RegisterWords& words) const;

 private:
  static constexpr unsigned kUnitBits = 10;

  Word bytes_ = 0;
  Word max_bytes_ = 0;
  Word max_gap_ = 0;
  Word quiet_since_ = 0;
  std::uint32_t phases_ = 0;
  std::uint32_t iterations_ = 0;
  std::uint32_t iteration_start_ = 0;
  std::uint16_t active_flows_ = 0;
  std::int16_t slope_ = 0;
  std::int16_t intercept_ = 0;
  bool started_ = false;
  bool scales_increase_ = false;
  bool scales_decrease_ = false;
  bool scales_timer_ = false;
  bool fixed_bytes_ = false;
  bool fixed_gap_ = false;
};

}  // namespace weft::nic::golden
