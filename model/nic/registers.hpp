// Generated from rtl/nic/weft_nic_registers.rdl by `./run registers`.
#pragma once

#include <cstdint>

#include "model/core/register_bus.hpp"

namespace weft::nic::reg {

namespace block_type {
inline constexpr std::uint32_t kOffset = 0x0;
inline constexpr RegisterField kValue{0, 32};
inline constexpr std::uint32_t kFixed = 0x574e4943;
}  // namespace block_type

namespace version {
inline constexpr std::uint32_t kOffset = 0x4;
inline constexpr RegisterField kMinor{0, 16};
inline constexpr RegisterField kMajor{16, 16};
inline constexpr std::uint32_t kFixed = 0x10001;
}  // namespace version

namespace block_size {
inline constexpr std::uint32_t kOffset = 0x8;
inline constexpr RegisterField kFlows{0, 16};
inline constexpr RegisterField kJobs{16, 16};
}  // namespace block_size

namespace protocols {
inline constexpr std::uint32_t kOffset = 0xc;
inline constexpr RegisterField kMask{0, 7};
}  // namespace protocols

namespace status {
inline constexpr std::uint32_t kOffset = 0x20;
inline constexpr RegisterField kBusy{0, 1};
inline constexpr RegisterField kRefused{1, 1};
inline constexpr RegisterField kOverrun{2, 1};
}  // namespace status

namespace command {
inline constexpr std::uint32_t kOffset = 0x24;
inline constexpr RegisterField kIndex{0, 16};
inline constexpr RegisterField kOperation{16, 4};
inline constexpr RegisterField kStart{31, 1};
}  // namespace command

namespace flow_setup {
inline constexpr std::uint32_t kOffset = 0x30;
inline constexpr RegisterField kJob{0, 16};
inline constexpr RegisterField kProtocol{16, 3};
inline constexpr RegisterField kPriority{20, 3};
}  // namespace flow_setup

namespace flow_packet {
inline constexpr std::uint32_t kOffset = 0x34;
inline constexpr RegisterField kBytes{0, 14};
inline constexpr RegisterField kOverhead{16, 8};
}  // namespace flow_packet

namespace flow_pace_low {
inline constexpr std::uint32_t kOffset = 0x38;
inline constexpr RegisterField kValue{0, 32};
}  // namespace flow_pace_low

namespace flow_pace_high {
inline constexpr std::uint32_t kOffset = 0x3c;
inline constexpr RegisterField kValue{0, 4};
}  // namespace flow_pace_high

namespace flow_burst {
inline constexpr std::uint32_t kOffset = 0x40;
inline constexpr RegisterField kBytes{0, 24};
}  // namespace flow_burst

namespace job_factor {
inline constexpr std::uint32_t kOffset = 0x50;
inline constexpr RegisterField kSlope{0, 16};
inline constexpr RegisterField kIntercept{16, 16};
}  // namespace job_factor

namespace job_mode {
inline constexpr std::uint32_t kOffset = 0x54;
inline constexpr RegisterField kScalesIncrease{0, 1};
inline constexpr RegisterField kScalesDecrease{1, 1};
inline constexpr RegisterField kScalesTimer{2, 1};
inline constexpr RegisterField kFixedBytes{3, 1};
inline constexpr RegisterField kFixedGap{4, 1};
inline constexpr RegisterField kSharesIncrease{5, 1};
inline constexpr RegisterField kPacesWindow{6, 1};
inline constexpr RegisterField kEasesCut{7, 1};
inline constexpr RegisterField kAdaptsDcqcn{8, 1};
inline constexpr RegisterField kPriorities{9, 1};
}  // namespace job_mode

namespace job_bytes_low {
inline constexpr std::uint32_t kOffset = 0x58;
inline constexpr RegisterField kValue{0, 32};
}  // namespace job_bytes_low

namespace job_bytes_high {
inline constexpr std::uint32_t kOffset = 0x5c;
inline constexpr RegisterField kValue{0, 8};
}  // namespace job_bytes_high

namespace job_gap {
inline constexpr std::uint32_t kOffset = 0x60;
inline constexpr RegisterField kValue{0, 32};
}  // namespace job_gap

namespace pacer {
inline constexpr std::uint32_t kOffset = 0x80;
inline constexpr RegisterField kCredit{0, 30};
}  // namespace pacer

namespace phase_time {
inline constexpr std::uint32_t kOffset = 0x84;
inline constexpr RegisterField kGap{0, 32};
}  // namespace phase_time

namespace phase {
inline constexpr std::uint32_t kOffset = 0x88;
inline constexpr RegisterField kIterationShare{0, 8};
inline constexpr RegisterField kBytesDecay{8, 4};
inline constexpr RegisterField kGapDecay{12, 4};
}  // namespace phase

namespace mlcc_priority {
inline constexpr std::uint32_t kOffset = 0x8c;
inline constexpr RegisterField kReference{0, 16};
inline constexpr RegisterField kPatience{16, 16};
}  // namespace mlcc_priority

namespace window_start {
inline constexpr std::uint32_t kOffset = 0x90;
inline constexpr RegisterField kInitial{0, 16};
inline constexpr RegisterField kThreshold{16, 16};
}  // namespace window_start

namespace window_range {
inline constexpr std::uint32_t kOffset = 0x94;
inline constexpr RegisterField kMinimum{0, 16};
inline constexpr RegisterField kMaximum{16, 16};
}  // namespace window_range

namespace window_idle {
inline constexpr std::uint32_t kOffset = 0x98;
inline constexpr RegisterField kIdleTime{0, 31};
inline constexpr RegisterField kRestart{31, 1};
}  // namespace window_idle

namespace mlcc_cut {
inline constexpr std::uint32_t kOffset = 0x9c;
inline constexpr RegisterField kLeastWindow{0, 16};
inline constexpr RegisterField kCutDepth{16, 14};
}  // namespace mlcc_cut

namespace reno {
inline constexpr std::uint32_t kOffset = 0xa0;
inline constexpr RegisterField kKeep{0, 16};
}  // namespace reno

namespace cubic {
inline constexpr std::uint32_t kOffset = 0xa4;
inline constexpr RegisterField kKeep{0, 16};
inline constexpr RegisterField kFriendly{16, 13};
inline constexpr RegisterField kFastConvergence{31, 1};
}  // namespace cubic

namespace cubic_curve {
inline constexpr std::uint32_t kOffset = 0xa8;
inline constexpr RegisterField kScale{0, 17};
}  // namespace cubic_curve

namespace dctcp {
inline constexpr std::uint32_t kOffset = 0xac;
inline constexpr RegisterField kGain{0, 16};
inline constexpr RegisterField kGrowsInRecovery{16, 1};
}  // namespace dctcp

namespace swift_delay {
inline constexpr std::uint32_t kOffset = 0xb0;
inline constexpr RegisterField kTarget{0, 28};
}  // namespace swift_delay

namespace swift_increase {
inline constexpr std::uint32_t kOffset = 0xb4;
inline constexpr RegisterField kIncrease{0, 12};
inline constexpr RegisterField kMinimum{16, 16};
}  // namespace swift_increase

namespace swift_decrease {
inline constexpr std::uint32_t kOffset = 0xb8;
inline constexpr RegisterField kBeta{0, 16};
inline constexpr RegisterField kKeep{16, 16};
}  // namespace swift_decrease

namespace dcqcn {
inline constexpr std::uint32_t kOffset = 0xc0;
inline constexpr RegisterField kGain{0, 16};
inline constexpr RegisterField kThreshold{16, 8};
inline constexpr RegisterField kAlphaFirst{24, 1};
inline constexpr RegisterField kAlwaysSetsTarget{25, 1};
}  // namespace dcqcn

namespace dcqcn_decay {
inline constexpr std::uint32_t kOffset = 0xc4;
inline constexpr RegisterField kDecay{0, 20};
}  // namespace dcqcn_decay

namespace dcqcn_alpha {
inline constexpr std::uint32_t kOffset = 0xc8;
inline constexpr RegisterField kAlphaFrequency{0, 24};
}  // namespace dcqcn_alpha

namespace dcqcn_timer {
inline constexpr std::uint32_t kOffset = 0xcc;
inline constexpr RegisterField kTimerFrequency{0, 24};
}  // namespace dcqcn_timer

namespace dcqcn_counter {
inline constexpr std::uint32_t kOffset = 0xd0;
inline constexpr RegisterField kBytes{0, 32};
}  // namespace dcqcn_counter

namespace dcqcn_increase {
inline constexpr std::uint32_t kOffset = 0xd4;
inline constexpr RegisterField kIncrease{0, 32};
}  // namespace dcqcn_increase

namespace dcqcn_hyper {
inline constexpr std::uint32_t kOffset = 0xd8;
inline constexpr RegisterField kHyperIncrease{0, 32};
}  // namespace dcqcn_hyper

namespace dcqcn_floor {
inline constexpr std::uint32_t kOffset = 0xdc;
inline constexpr RegisterField kMinimum{0, 32};
}  // namespace dcqcn_floor

namespace dcqcn_ceiling {
inline constexpr std::uint32_t kOffset = 0xe0;
inline constexpr RegisterField kMaximum{0, 32};
}  // namespace dcqcn_ceiling

namespace homa {
inline constexpr std::uint32_t kOffset = 0xe4;
inline constexpr RegisterField kWindow{0, 16};
}  // namespace homa

namespace mlcc_timer {
inline constexpr std::uint32_t kOffset = 0xe8;
inline constexpr RegisterField kFrequency{0, 24};
inline constexpr RegisterField kIncreaseShift{24, 4};
}  // namespace mlcc_timer

namespace mlcc_cnp {
inline constexpr std::uint32_t kOffset = 0xec;
inline constexpr RegisterField kHoldoff{0, 24};
}  // namespace mlcc_cnp

namespace mlcc_floor {
inline constexpr std::uint32_t kOffset = 0xf0;
inline constexpr RegisterField kLeastIncrease{0, 32};
}  // namespace mlcc_floor

namespace mlcc_ceiling {
inline constexpr std::uint32_t kOffset = 0xf4;
inline constexpr RegisterField kMostIncrease{0, 32};
}  // namespace mlcc_ceiling

namespace homa_level_cutoff {
inline constexpr std::uint32_t kOffset = 0x100;
inline constexpr std::uint32_t kCount = 7;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kBytes{0, 24};
}  // namespace homa_level_cutoff

namespace shown_flow {
inline constexpr std::uint32_t kOffset = 0x120;
inline constexpr RegisterField kAlpha{0, 17};
inline constexpr RegisterField kProtocol{20, 3};
inline constexpr RegisterField kPriority{24, 3};
}  // namespace shown_flow

namespace shown_flow_level {
inline constexpr std::uint32_t kOffset = 0x124;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_flow_level

namespace shown_flow_target {
inline constexpr std::uint32_t kOffset = 0x128;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_flow_target

namespace shown_flow_backlog {
inline constexpr std::uint32_t kOffset = 0x12c;
inline constexpr RegisterField kBytes{0, 32};
}  // namespace shown_flow_backlog

namespace shown_flow_flight {
inline constexpr std::uint32_t kOffset = 0x130;
inline constexpr RegisterField kBytes{0, 32};
}  // namespace shown_flow_flight

namespace shown_job {
inline constexpr std::uint32_t kOffset = 0x140;
inline constexpr RegisterField kFactor{0, 15};
inline constexpr RegisterField kActiveFlows{16, 16};
}  // namespace shown_job

namespace shown_job_bytes_low {
inline constexpr std::uint32_t kOffset = 0x144;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_job_bytes_low

namespace shown_job_max_bytes_low {
inline constexpr std::uint32_t kOffset = 0x148;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_job_max_bytes_low

namespace shown_job_high {
inline constexpr std::uint32_t kOffset = 0x14c;
inline constexpr RegisterField kBytes{0, 8};
inline constexpr RegisterField kMaxBytes{8, 8};
}  // namespace shown_job_high

namespace shown_job_max_gap {
inline constexpr std::uint32_t kOffset = 0x150;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_job_max_gap

namespace shown_job_phases {
inline constexpr std::uint32_t kOffset = 0x154;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_job_phases

namespace shown_job_iterations {
inline constexpr std::uint32_t kOffset = 0x158;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_job_iterations

namespace shown_job_iteration_start {
inline constexpr std::uint32_t kOffset = 0x15c;
inline constexpr RegisterField kValue{0, 32};
}  // namespace shown_job_iteration_start

namespace counter_low {
inline constexpr std::uint32_t kOffset = 0x180;
inline constexpr std::uint32_t kCount = 11;
inline constexpr std::uint32_t kStride = 8;
inline constexpr RegisterField kValue{0, 32};
}  // namespace counter_low

namespace counter_high {
inline constexpr std::uint32_t kOffset = 0x184;
inline constexpr std::uint32_t kCount = 11;
inline constexpr std::uint32_t kStride = 8;
inline constexpr RegisterField kValue{0, 16};
}  // namespace counter_high

}  // namespace weft::nic::reg
