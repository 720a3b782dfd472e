#include "model/nic/golden/job.hpp"

namespace weft::nic::golden {

void Job::flow_wakes(Word time, const Constants::Phase& constants) {
  const Word now = time >> kUnitBits;
  const Word gap = sat32((now - quiet_since_) & ones(48 - kUnitBits));
  if (active_flows_ == 0 && (!started_ || gap > constants.gap)) {
    if (!started_ || gap > max_gap_ * constants.iteration_share >> 8U) {
      ++iterations_;
      iteration_start_ = static_cast<std::uint32_t>(now);
    }
    if (started_ && !mode_.fixed_bytes) {
      max_bytes_ = std::max(bytes_, max_bytes_ - (max_bytes_ >> constants.bytes_decay));
    }
    if (started_ && !mode_.fixed_gap) {
      max_gap_ = std::max(gap, max_gap_ - (max_gap_ >> constants.gap_decay));
    }
    ++phases_;
    phase_start_ = static_cast<std::uint32_t>(now);
    bytes_ = 0;
    started_ = true;
  }
  ++active_flows_;
}

Word Job::kept(Word x, Word keep, const Constants::Mlcc& constants) const {
  if (mode_.eases_cut) {
    keep = monus(kWhole, times_factor(kWhole - keep, monus(constants.cut_depth, progress())));
  } else if (mode_.scales_decrease) {
    keep = std::min(kWhole, times_factor(keep, factor()));
  }
  return x * keep >> kShareFraction;
}

std::uint8_t Job::rank(Word time, const Constants::Mlcc& constants) const {
  const Word size = std::max(bytes_, max_bytes_);
  const Word left = sat(40, size - std::min(bytes_, max_bytes_) + (max_bytes_ >> 4U));
  const Word lasted = ((time >> kUnitBits) - phase_start_) & ones(32);
  const Word age = monus(lg(lasted) + 32 * kOctave, lg(size) + constants.patience);
  return static_cast<std::uint8_t>(
      sat(3, monus(constants.reference + 2 * age, lg(left)) / kOctave));
}

void Job::set(const RegisterWords& words) {
  using namespace reg;
  slope_ = static_cast<std::int16_t>(words.get(job_factor::kOffset, job_factor::kSlope));
  intercept_ = static_cast<std::int16_t>(words.get(job_factor::kOffset, job_factor::kIntercept));
  const auto has = [&](RegisterField bit) { return words.is_set(job_mode::kOffset, bit); };
  mode_ = {.scales_increase = has(job_mode::kScalesIncrease),
           .scales_decrease = has(job_mode::kScalesDecrease),
           .scales_timer = has(job_mode::kScalesTimer),
           .fixed_bytes = has(job_mode::kFixedBytes),
           .fixed_gap = has(job_mode::kFixedGap),
           .shares_increase = has(job_mode::kSharesIncrease),
           .paces_window = has(job_mode::kPacesWindow),
           .eases_cut = has(job_mode::kEasesCut),
           .adapts_dcqcn = has(job_mode::kAdaptsDcqcn),
           .priorities = has(job_mode::kPriorities)};
  if (mode_.fixed_bytes) {
    max_bytes_ = words.wide(job_bytes_low::kOffset, job_bytes_high::kOffset);
  }
  if (mode_.fixed_gap) {
    max_gap_ = words[job_gap::kOffset];
  }
}

void Job::clear() {
  Job cleared;
  cleared.active_flows_ = active_flows_;
  cleared.quiet_since_ = quiet_since_;
  *this = cleared;
}

void Job::show(RegisterWords& words) const {
  using namespace reg;
  words[shown_job::kOffset] =
      shown_job::kFactor.put(factor()) | shown_job::kActiveFlows.put(sat(16, active_flows_));
  words[shown_job_bytes_low::kOffset] = shown_job_bytes_low::kValue.put(bytes_);
  words[shown_job_max_bytes_low::kOffset] = shown_job_max_bytes_low::kValue.put(max_bytes_);
  words[shown_job_high::kOffset] =
      shown_job_high::kBytes.put(bytes_ >> 32U) | shown_job_high::kMaxBytes.put(max_bytes_ >> 32U);
  words[shown_job_max_gap::kOffset] = shown_job_max_gap::kValue.put(max_gap_);
  words[shown_job_phases::kOffset] = phases_;
  words[shown_job_iterations::kOffset] = iterations_;
  words[shown_job_iteration_start::kOffset] = iteration_start_;
}

}  // namespace weft::nic::golden
