#include "sw/driver/nic_driver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/nic/registers.hpp"
#include "sw/driver/identify.hpp"
#include "sw/driver/nic_encoding.hpp"
#include "sw/driver/poll.hpp"

namespace weft::driver {

namespace {

namespace reg = nic::reg;
using nic::Operation;

static_assert(kNicCounters.size() == reg::counter_low::kCount);

nic::Config read_config(RegisterBus& bus) {
  identify(bus, "NIC rate limiter", reg::block_type::kFixed, reg::version::kFixed);
  const std::uint32_t size = bus.read(reg::block_size::kOffset);
  const auto count = [size](RegisterField field) {
    return field.get(size) != 0 ? field.get(size) : nic::kMostFlows;
  };
  return {.flows = count(reg::block_size::kFlows),
          .jobs = count(reg::block_size::kJobs),
          .protocols = reg::protocols::kMask.get(bus.read(reg::protocols::kOffset))};
}

std::uint64_t join(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32U | low;
}

}  // namespace

NicCounters& NicCounters::operator+=(const NicCounters& other) {
  for (const auto counter : kNicCounters) {
    this->*counter += other.*counter;
  }
  return *this;
}

NicDriver::NicDriver(RegisterBus& bus, std::uint64_t poll_limit)
    : bus_(bus), poll_limit_(poll_limit), config_(read_config(bus)), packet_sizes_(config_.flows) {}

void NicDriver::reset() {
  wait_until_free();
  bus_.write(reg::status::kOffset, reg::status::kOverrun.mask());
  for (unsigned flow = 0; flow < config_.flows; ++flow) {
    attempt(Operation::kCloseFlow, flow);  // The block refuses a flow that is closed already.
  }
  std::ranges::fill(packet_sizes_, 0);
  for (unsigned job = 0; job < config_.jobs; ++job) {
    run(Operation::kClearJob, job);
  }
  run(Operation::kCaptureAndClear);
}

void NicDriver::apply(const NicProfile& profile) {
  validate(profile);
  write_constants(bus_, profile);
  run(Operation::kApply);
}

void NicDriver::open_flow(FlowId id, const FlowSettings& flow) {
  const unsigned index = index_of(id, false);
  validate(flow, config_);
  bus_.write(reg::flow_setup::kOffset,
             reg::flow_setup::kJob.put(index_of(flow.job)) |
                 reg::flow_setup::kProtocol.put(static_cast<unsigned>(flow.protocol)) |
                 reg::flow_setup::kPriority.put(flow.limit.priority));
  bus_.write(reg::flow_packet::kOffset, reg::flow_packet::kBytes.put(flow.packet.value()) |
                                            reg::flow_packet::kOverhead.put(flow.overhead.value()));
  write_limit(flow.limit, flow.packet);
  run(Operation::kOpenFlow, index);
  packet_sizes_[index] = static_cast<std::uint16_t>(flow.packet.value());
}

void NicDriver::limit_flow(FlowId id, const FlowLimit& limit) {
  const unsigned index = index_of(id, true);
  const Bytes packet(packet_sizes_[index]);
  validate(limit, packet);
  bus_.write(reg::flow_setup::kOffset, reg::flow_setup::kPriority.put(limit.priority));
  write_limit(limit, packet);
  run(Operation::kLimitFlow, index);
}

void NicDriver::close_flow(FlowId id) {
  const unsigned index = index_of(id, true);
  run(Operation::kCloseFlow, index);
  packet_sizes_[index] = 0;
}

FlowState NicDriver::read_flow(FlowId id) {
  run(Operation::kReadFlow, index_of(id, true));
  const std::uint32_t shown = bus_.read(reg::shown_flow::kOffset);
  const std::uint32_t level = bus_.read(reg::shown_flow_level::kOffset);
  const std::uint32_t target = bus_.read(reg::shown_flow_target::kOffset);
  FlowState state{.protocol = static_cast<nic::Protocol>(reg::shown_flow::kProtocol.get(shown)),
                  .priority = reg::shown_flow::kPriority.get(shown),
                  .alpha = from_fixed(reg::shown_flow::kAlpha.get(shown), 16),
                  .backlog = Bytes(bus_.read(reg::shown_flow_backlog::kOffset)),
                  .flight = Bytes(bus_.read(reg::shown_flow_flight::kOffset))};
  if (state.protocol == nic::Protocol::kDcqcn) {
    state.rate = from_block_rate(level);
    state.target_rate = from_block_rate(target);
  } else {
    state.window = from_fixed(level, 16);
    state.threshold = from_fixed(target, 16);
  }
  return state;
}

void NicDriver::set_job(JobId id, const JobSettings& job) {
  const unsigned index = index_of(id);
  validate(job);
  bus_.write(reg::job_factor::kOffset,
             reg::job_factor::kSlope.put(to_fixed(job.slope, 12)) |
                 reg::job_factor::kIntercept.put(to_fixed(job.intercept, 12)));
  bus_.write(reg::job_mode::kOffset, reg::job_mode::kScalesIncrease.put(job.scales_increase) |
                                         reg::job_mode::kScalesDecrease.put(job.scales_decrease) |
                                         reg::job_mode::kScalesTimer.put(job.scales_timer) |
                                         reg::job_mode::kFixedBytes.put(job.max_bytes.has_value()) |
                                         reg::job_mode::kFixedGap.put(job.max_gap.has_value()) |
                                         reg::job_mode::kSharesIncrease.put(job.shares_increase) |
                                         reg::job_mode::kPacesWindow.put(job.paces_window) |
                                         reg::job_mode::kEasesCut.put(job.eases_cut) |
                                         reg::job_mode::kAdaptsDcqcn.put(job.adapts_dcqcn) |
                                         reg::job_mode::kPriorities.put(job.priorities));
  if (job.max_bytes) {
    const std::uint64_t bytes = job.max_bytes->value();
    bus_.write(reg::job_bytes_low::kOffset, reg::job_bytes_low::kValue.put(bytes));
    bus_.write(reg::job_bytes_high::kOffset, reg::job_bytes_high::kValue.put(bytes >> 32U));
  }
  if (job.max_gap) {
    bus_.write(reg::job_gap::kOffset, reg::job_gap::kValue.put(to_steps(*job.max_gap, kJobTick)));
  }
  run(Operation::kSetJob, index);
}

void NicDriver::clear_job(JobId id) { run(Operation::kClearJob, index_of(id)); }

JobState NicDriver::read_job(JobId id) {
  run(Operation::kReadJob, index_of(id));
  const std::uint32_t shown = bus_.read(reg::shown_job::kOffset);
  const std::uint32_t high = bus_.read(reg::shown_job_high::kOffset);
  return {.factor = from_fixed(reg::shown_job::kFactor.get(shown), 12),
          .active_flows = reg::shown_job::kActiveFlows.get(shown),
          .bytes = Bytes(join(reg::shown_job_high::kBytes.get(high),
                              bus_.read(reg::shown_job_bytes_low::kOffset))),
          .max_bytes = Bytes(join(reg::shown_job_high::kMaxBytes.get(high),
                                  bus_.read(reg::shown_job_max_bytes_low::kOffset))),
          .max_gap = kJobTick * bus_.read(reg::shown_job_max_gap::kOffset),
          .phases = bus_.read(reg::shown_job_phases::kOffset),
          .iterations = bus_.read(reg::shown_job_iterations::kOffset),
          .iteration_start_ticks = bus_.read(reg::shown_job_iteration_start::kOffset)};
}

NicCounters NicDriver::capture_counters() { return read_counters(Operation::kCapture); }

NicCounters NicDriver::capture_and_clear_counters() {
  return read_counters(Operation::kCaptureAndClear);
}

unsigned NicDriver::index_of(FlowId id, bool open) const {
  const auto index = static_cast<unsigned>(id);
  check_range("the flow", index, {0, config_.flows - 1});
  if ((packet_sizes_[index] != 0) != open) {
    throw BadInput(fmt::format("flow {} is {}; allowed: a flow that is {}", index,
                               open ? "closed" : "open", open ? "open" : "closed"));
  }
  return index;
}

unsigned NicDriver::index_of(JobId id) const {
  const auto index = static_cast<unsigned>(id);
  check_range("the job", index, {0, config_.jobs - 1});
  return index;
}

void NicDriver::write_limit(const FlowLimit& limit, Bytes packet) {
  const std::uint64_t pace = limit.rate ? to_pace(*limit.rate) : 0;
  bus_.write(reg::flow_pace_low::kOffset, reg::flow_pace_low::kValue.put(pace));
  bus_.write(reg::flow_pace_high::kOffset, reg::flow_pace_high::kValue.put(pace >> 32U));
  bus_.write(reg::flow_burst::kOffset,
             reg::flow_burst::kBytes.put((limit.burst.value_or(packet) - packet).value()));
}

std::uint32_t NicDriver::wait_until_free() {
  std::uint32_t status = 0;
  if (poll(poll_limit_, [&] {
        status = bus_.read(reg::status::kOffset);
        return reg::status::kBusy.get(status) == 0;
      })) {
    return status;
  }
  throw CheckFailed(fmt::format(
      "deadlock: the NIC rate limiter is still busy with a command after {} polls", poll_limit_));
}

std::uint32_t NicDriver::attempt(Operation operation, unsigned index) {
  bus_.write(reg::command::kOffset,
             reg::command::kIndex.put(index) |
                 reg::command::kOperation.put(static_cast<unsigned>(operation)) |
                 reg::command::kStart.mask());
  const std::uint32_t status = wait_until_free();
  if (reg::status::kOverrun.get(status) != 0) {
    bus_.write(reg::status::kOffset, reg::status::kOverrun.mask());
    throw CheckFailed("the NIC rate limiter dropped a command, because it was busy with another");
  }
  return status;
}

void NicDriver::run(Operation operation, unsigned index) {
  if (reg::status::kRefused.get(attempt(operation, index)) != 0) {
    throw CheckFailed(fmt::format("the NIC rate limiter refused operation {} on index {}",
                                  static_cast<unsigned>(operation), index));
  }
}

NicCounters NicDriver::read_counters(Operation capture) {
  run(capture);
  NicCounters counters;
  std::uint32_t place = 0;
  for (const auto counter : kNicCounters) {
    const std::uint32_t low = bus_.read(reg::counter_low::kOffset + place);
    counters.*counter = join(bus_.read(reg::counter_high::kOffset + place), low);
    place += reg::counter_low::kStride;
  }
  return counters;
}

}  // namespace weft::driver
