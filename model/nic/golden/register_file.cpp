#include "model/nic/golden/register_file.hpp"

#include "model/core/axi_lite.hpp"

namespace weft::nic::golden {
namespace {

constexpr std::uint32_t writable_bits(std::uint32_t offset) {
  using namespace reg;
  // NOLINTBEGIN(bugprone-branch-clone): registers may happen to have the same bits.
  switch (offset) {
    case command::kOffset:
      return masks(command::kIndex, command::kOperation);
    case flow_setup::kOffset:
      return masks(flow_setup::kJob, flow_setup::kProtocol, flow_setup::kPriority);
    case flow_packet::kOffset:
      return masks(flow_packet::kBytes, flow_packet::kOverhead);
    case flow_pace_low::kOffset:
      return masks(flow_pace_low::kValue);
    case flow_pace_high::kOffset:
      return masks(flow_pace_high::kValue);
    case flow_burst::kOffset:
      return masks(flow_burst::kBytes);
    case job_factor::kOffset:
      return masks(job_factor::kSlope, job_factor::kIntercept);
    case job_mode::kOffset:
      return masks(job_mode::kScalesIncrease, job_mode::kScalesDecrease, job_mode::kScalesTimer,
                   job_mode::kFixedBytes, job_mode::kFixedGap, job_mode::kSharesIncrease,
                   job_mode::kPacesWindow, job_mode::kEasesCut, job_mode::kAdaptsDcqcn,
                   job_mode::kPriorities);
    case job_bytes_low::kOffset:
      return masks(job_bytes_low::kValue);
    case job_bytes_high::kOffset:
      return masks(job_bytes_high::kValue);
    case job_gap::kOffset:
      return masks(job_gap::kValue);
    case pacer::kOffset:
      return masks(pacer::kCredit);
    case phase_time::kOffset:
      return masks(phase_time::kGap);
    case phase::kOffset:
      return masks(phase::kIterationShare, phase::kBytesDecay, phase::kGapDecay);
    case window_start::kOffset:
      return masks(window_start::kInitial, window_start::kThreshold);
    case window_range::kOffset:
      return masks(window_range::kMinimum, window_range::kMaximum);
    case window_idle::kOffset:
      return masks(window_idle::kIdleTime, window_idle::kRestart);
    case reno::kOffset:
      return masks(reno::kKeep);
    case cubic::kOffset:
      return masks(cubic::kKeep, cubic::kFriendly, cubic::kFastConvergence);
    case cubic_curve::kOffset:
      return masks(cubic_curve::kScale);
    case dctcp::kOffset:
      return masks(dctcp::kGain, dctcp::kGrowsInRecovery);
    case swift_delay::kOffset:
      return masks(swift_delay::kTarget);
    case swift_increase::kOffset:
      return masks(swift_increase::kIncrease, swift_increase::kMinimum);
    case swift_decrease::kOffset:
      return masks(swift_decrease::kBeta, swift_decrease::kKeep);
    case dcqcn::kOffset:
      return masks(dcqcn::kGain, dcqcn::kThreshold, dcqcn::kAlphaFirst, dcqcn::kAlwaysSetsTarget);
    case dcqcn_decay::kOffset:
      return masks(dcqcn_decay::kDecay);
    case dcqcn_alpha::kOffset:
      return masks(dcqcn_alpha::kAlphaFrequency);
    case dcqcn_timer::kOffset:
      return masks(dcqcn_timer::kTimerFrequency);
    case dcqcn_counter::kOffset:
      return masks(dcqcn_counter::kBytes);
    case dcqcn_increase::kOffset:
      return masks(dcqcn_increase::kIncrease);
    case dcqcn_hyper::kOffset:
      return masks(dcqcn_hyper::kHyperIncrease);
    case dcqcn_floor::kOffset:
      return masks(dcqcn_floor::kMinimum);
    case dcqcn_ceiling::kOffset:
      return masks(dcqcn_ceiling::kMaximum);
    case homa::kOffset:
      return masks(homa::kWindow);
    case mlcc_priority::kOffset:
      return masks(mlcc_priority::kReference, mlcc_priority::kPatience);
    case mlcc_cut::kOffset:
      return masks(mlcc_cut::kLeastWindow, mlcc_cut::kCutDepth);
    case mlcc_timer::kOffset:
      return masks(mlcc_timer::kFrequency, mlcc_timer::kIncreaseShift);
    case mlcc_cnp::kOffset:
      return masks(mlcc_cnp::kHoldoff);
    case mlcc_floor::kOffset:
      return masks(mlcc_floor::kLeastIncrease);
    case mlcc_ceiling::kOffset:
      return masks(mlcc_ceiling::kMostIncrease);
    default:
      return offset - homa_level_cutoff::kOffset <
                     homa_level_cutoff::kCount * homa_level_cutoff::kStride
                 ? masks(homa_level_cutoff::kBytes)
                 : 0;
  }
  // NOLINTEND(bugprone-branch-clone)
}

constexpr std::uint32_t offset_of(std::uint32_t address) { return address & (kWindowBytes - 4); }

}  // namespace

RegisterFile::RegisterFile(const Config& config) {
  using namespace reg;
  words_[block_type::kOffset] = block_type::kFixed;
  words_[version::kOffset] = version::kFixed;
  words_[block_size::kOffset] =
      block_size::kFlows.put(config.flows) | block_size::kJobs.put(config.jobs);
  words_[protocols::kOffset] = protocols::kMask.put(config.protocols);
}

void RegisterFile::start_command(Cycle now, Cycle drained, FlowTable& table) {
  if (now == command_starts_ && now < drained) {
    plan_command(drained);
  }
  if (now == command_starts_) {
    command_starts_ = kNever;
    refused_ = !table.command(now, words_);
    if (words_.get(reg::command::kOffset, reg::command::kOperation) ==
        static_cast<unsigned>(Operation::kApply)) {
      constants_are_taken_ = now + kStartToConstants;
    }
  }
  if (now == constants_are_taken_) {
    constants_are_taken_ = kNever;
    table.apply(words_);
  }
}

std::uint32_t RegisterFile::read(Cycle now, std::uint32_t address) const {
  using namespace reg;
  const std::uint32_t offset = offset_of(address);
  const bool busy = now < free_from_;
  if (offset == status::kOffset) {
    return status::kBusy.put(busy ? 1 : 0) | status::kRefused.put(refused_ && !busy ? 1 : 0) |
           status::kOverrun.put(overrun_ ? 1 : 0);
  }
  return busy && offset >= shown_flow::kOffset ? 0 : words_[offset];
}

void RegisterFile::write(Cycle now, std::uint32_t address, std::uint32_t data,
                         std::uint8_t strobes) {
  const std::uint32_t offset = offset_of(address);
  const std::uint32_t changed = strobed_bits(strobes) & writable_bits(offset);
  words_[offset] = (words_[offset] & ~changed) | (data & changed);
  const std::uint32_t set = data & strobed_bits(strobes);
  if (offset == reg::status::kOffset && reg::status::kOverrun.get(set) != 0) {
    overrun_ = false;
  }
  if (offset == reg::command::kOffset && reg::command::kStart.get(set) != 0) {
    command_acts_ = now + Cycles(1);
  }
}

void RegisterFile::accept_command(Cycle now, Cycle drained) {
  if (now != command_acts_) {
    return;
  }
  command_acts_ = kNever;
  if (now < free_from_) {
    overrun_ = true;
    return;
  }
  plan_command(std::max(now + Cycles(1), drained));
}

}  // namespace weft::nic::golden
