// A job: its phases, and what MLCC makes of them for its flows.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/nic/golden/constants.hpp"

namespace weft::nic::golden {

/// Every `time` here is T.
class Job {
 public:
  struct Mode {
    bool scales_increase = false;
    bool scales_decrease = false;
    bool scales_timer = false;
    bool fixed_bytes = false;
    bool fixed_gap = false;
    bool shares_increase = false;
    bool paces_window = false;
    bool eases_cut = false;
    bool adapts_dcqcn = false;
    bool priorities = false;
  };

  void acknowledge(Word bytes) { bytes_ = sat(40, bytes_ + bytes); }
  void flow_rests(Word time) {
    --active_flows_;
    quiet_since_ = time >> kUnitBits;
  }
  void flow_wakes(Word time, const Constants::Phase& constants);

  [[nodiscard]] const Mode& mode() const { return mode_; }
  [[nodiscard]] Word factor() const {
    return std::clamp(intercept_ + (slope_ * static_cast<int>(progress()) >> kFactorFraction), 1,
                      32767);
  }
  [[nodiscard]] Word factor_up() const {
    const Word whole = mode_.scales_increase ? factor() : kUnitFactor;
    return mode_.shares_increase && active_flows_ > 1
               ? std::max<Word>(1, times_factor(whole, ex(13, 12 * kOctave - lg(active_flows_))))
               : whole;
  }
  [[nodiscard]] Word factor_timer() const { return mode_.scales_timer ? factor() : kUnitFactor; }
  /// What a cut leaves of `x`.
  [[nodiscard]] Word kept(Word x, Word keep, const Constants::Mlcc& constants) const;
  [[nodiscard]] std::uint8_t rank(Word time, const Constants::Mlcc& constants) const;

  // The three commands.
  void set(const RegisterWords& words);
  void clear();
  void show(RegisterWords& words) const;

 private:
  static constexpr unsigned kUnitBits = 10;

  /// r.
  [[nodiscard]] Word progress() const {
    return std::min(kUnitFactor, ex(13, lg(bytes_) - lg(max_bytes_) + 12 * kOctave));
  }

  Word bytes_ = 0;
  Word max_bytes_ = 0;
  Word max_gap_ = 0;
  Word quiet_since_ = 0;
  std::uint32_t phases_ = 0;
  std::uint32_t phase_start_ = 0;
  std::uint32_t iterations_ = 0;
  std::uint32_t iteration_start_ = 0;
  std::uint32_t active_flows_ = 0;
  std::int16_t slope_ = 0;
  std::int16_t intercept_ = 0;
  bool started_ = false;
  Mode mode_;
};

}  // namespace weft::nic::golden
