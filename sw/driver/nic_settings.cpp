#include "sw/driver/nic_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "model/nic/registers.hpp"

namespace weft::driver {
namespace {

JobSettings scaling_increase(double slope, double intercept) {
  return {.slope = slope, .intercept = intercept, .scales_increase = true};
}

void check_built(nic::Protocol protocol, const nic::Config& config) {
  const auto wanted = static_cast<std::size_t>(protocol);
  check_range("the protocol", wanted, {0, kProtocolNames.size() - 1});
  if (config.has(protocol)) {
    return;
  }
  std::vector<std::string_view> built;
  for (std::size_t i = 0; i < kProtocolNames.size(); ++i) {
    if (config.has(static_cast<nic::Protocol>(i))) {
      built.push_back(kProtocolNames.at(i));
    }
  }
  throw BadInput(fmt::format("the protocol is {}, which this block leaves out; allowed: {}",
                             kProtocolNames.at(wanted), fmt::join(built, ", ")));
}

}  // namespace

JobSettings mlcc_job(nic::Protocol protocol) {
  using enum nic::Protocol;
  if (protocol == kFixed) {
    return {};
  }
  if (protocol == kHoma) {
    return scaling_increase(1, 0);
  }
  JobSettings job = protocol == kCubic   ? scaling_increase(1, 0.5)
                    : protocol == kDcqcn ? scaling_increase(7.8, 0.2)
                    : protocol == kSwift ? scaling_increase(1.9, 0.1)
                                         : scaling_increase(1.75, 0.25);
  // ML-DCQCN's increase follows each flow's rate, which shares it already.
  job.shares_increase = protocol != kDcqcn;
  job.paces_window = protocol == kReno || protocol == kCubic || protocol == kDctcp;
  job.eases_cut = protocol == kReno || protocol == kCubic || protocol == kSwift;
  job.adapts_dcqcn = protocol == kDcqcn;
  return job;
}

JobSettings dcqcn_timer_job() {
  return {.slope = 3, .intercept = 1.5, .scales_increase = true, .scales_timer = true};
}

JobSettings reversed_job(nic::Protocol protocol) {
  return protocol == nic::Protocol::kHoma ? scaling_increase(-1, 1) : scaling_increase(-1.75, 2);
}

Range<Bytes> burst_range(Bytes packet, std::optional<BitsPerSecond> rate) {
  const Bytes in_half_a_second(rate.value_or(kRateRange.max).value() / 16);
  return {packet, std::min(packet + Bytes(nic::reg::flow_burst::kBytes.max()), in_half_a_second)};
}

void validate(const FlowLimit& limit, Bytes packet) {
  if (limit.rate) {
    check_range("the rate", *limit.rate, kRateRange);
  }
  if (limit.burst) {
    check_range("the burst", *limit.burst, burst_range(packet, limit.rate));
  }
  check_range("the priority", limit.priority, {0, nic::reg::flow_setup::kPriority.max()});
}

void validate(const FlowSettings& flow, const nic::Config& config) {
  check_built(flow.protocol, config);
  check_range("the job", static_cast<unsigned>(flow.job), {0, config.jobs - 1});
  check_range("the packet size", flow.packet, kPacketRange);
  check_range("the overhead", flow.overhead, kOverheadRange);
  validate(flow.limit, flow.packet);
}

void validate(const JobSettings& job) {
  check_range("F's slope", job.slope, kFactorRange);
  check_range("F's intercept", job.intercept, kFactorRange);
  if (job.max_bytes) {
    check_range("the job's largest phase", *job.max_bytes, kPhaseBytesRange);
  }
  if (job.max_gap) {
    check_range("the job's longest gap", *job.max_gap, kPhaseGapRange);
  }
}

}  // namespace weft::driver
