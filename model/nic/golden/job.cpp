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
    if (started_ && !fixed_bytes_) {
      max_bytes_ = std::max(bytes_, max_bytes_ - (max_bytes_ >> constants.bytes_decay));
    }
    if (started_ && !fixed_gap_) {
      max_gap_ = std::max(gap, max_gap_ - (max_gap_ >> constants.gap_decay));
    }
    ++phases_;
    bytes_ = 0;
    started_ = true;
  }
  ++active_flows_;
}

void Job::set(const RegisterWords& words) {
  using namespace reg;
  slope_ = static_cast<std::int16_t>(words.get(job_factor::kOffset, job_factor::kSlope));
  intercept_ = static_cast<std::int16_t>(words.get(job_factor::kOffset, job_factor::kIntercept));
  scales_increase_ = words.is_set(job_mode::kOffset, job_mode::kScalesIncrease);
  scales_decrease_ = words.is_set(job_mode::kOffset, job_mode::kScalesDecrease);
  scales_timer_ = words.is_set(job_mode::kOffset, job_mode::kScalesTimer);
  fixed_bytes_ = words.is_set(job_mode::kOffset, job_mode::kFixedBytes);
  fixed_gap_ = words.is_set(job_mode::kOffset, job_mode::kFixedGap);
  if (fixed_bytes_) {
    max_bytes_ = words.wide(job_bytes_low::kOffset, job_bytes_high::kOffset);
  }
  if (fixed_gap_) {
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
      shown_job::kFactor.put(factor()) | shown_job::kActiveFlows.put(active_flows_);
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
