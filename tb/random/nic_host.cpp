#include "tb/random/nic_host.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "model/nic/registers.hpp"

namespace weft::tb {
namespace {

using nic::Operation;
using namespace nic::reg;

constexpr std::uint32_t kWindowBytes = 512;
/// A command may wait for six events from each of 24 seats.
constexpr unsigned kMostPolls = 500;

std::vector<std::uint32_t> every_offset() {
  std::vector<std::uint32_t> offsets(kWindowBytes / 16, status::kOffset);
  for (std::uint32_t offset = 0; offset < kWindowBytes; offset += 4) {
    offsets.push_back(offset);
  }
  return offsets;
}

void ignore(std::uint32_t /*value*/) {}

}  // namespace

RandomNicHost::RandomNicHost(std::uint64_t seed, const nic::Config& config, const nic::Clock& clock,
                             NicScoreboard& scoreboard)
    : rng_(seed),
      config_(config),
      period_ps_(clock.period.value()),
      scoreboard_(scoreboard),
      bus_(rng_.next(), every_offset(), 3),
      working_set_{0, 1, static_cast<std::uint16_t>(config.flows - 1)} {
  for (unsigned more = rng_.below(rng_.one_of({6U, 24U, 64U})); more != 0; --more) {
    working_set_.push_back(static_cast<std::uint16_t>(rng_.below(config.flows)));
  }
}

std::uint16_t RandomNicHost::stray_flow() {
  const unsigned used = rng_.among(working_set_);
  const unsigned bit = 1U << rng_.below(16);
  return static_cast<std::uint16_t>(rng_.one_of({used ^ bit, config_.flows, rng_.below(65536)}));
}

std::uint16_t RandomNicHost::some_job() {
  return static_cast<std::uint16_t>(
      is_wild() ? rng_.one_of({config_.jobs, 1U << rng_.below(16), rng_.below(config_.jobs)})
                : rng_.one_of({0U, config_.jobs / 2, config_.jobs - 1}));
}

std::uint32_t RandomNicHost::wild_word() {
  const auto half = [this] { return rng_.one_of({0U, 0xffffU, rng_.magnitude(16) - 1}); };
  const std::uint32_t high = half();
  return rng_.one_of({0U, ~0U, rng_.word(), rng_.magnitude(31), high << 16U | half()});
}

std::uint32_t RandomNicHost::write(std::uint32_t offset, std::uint32_t sensible) {
  const std::uint32_t value = is_wild() ? wild_word() : sensible;
  bus_.write(offset, value);
  return value;
}

void RandomNicHost::new_phase() {
  // Commands hold the events up, so they are frequent only while many flows are closed.
  const auto open = std::ranges::count_if(
      working_set_, [this](std::uint16_t flow) { return scoreboard_.find(flow) != nullptr; });
  activity_per_mille_ = 3 * open < 2 * std::ssize(working_set_) && rng_.percent(80)
                            ? 1000
                            : rng_.one_of({0U, 0U, 0U, 1U, 1U, 1U, 3U, 100U});
  wildness_ = rng_.one_of({0U, 0U, 3U, 15U, 70U});
  slowness_ = rng_.one_of({6U, 9U, 9U, 12U, 28U});
  bus_.set_eagerness(rng_.one_of({100U, 100U, 80U, 50U}));
}

void RandomNicHost::drive(const AxiLiteOutputs& block, AxiLiteInputs& host) {
  if (activity_per_mille_ != 0 && done() && rng_.below(1000) < activity_per_mille_) {
    act();
  }
  bus_.drive(block, host);
}

void RandomNicHost::act() {
  const std::uint16_t flow =
      is_wild() && rng_.percent(30) ? stray_flow() : rng_.among(working_set_);
  const unsigned choice = rng_.below(100);
  if (commands_ == 0 && choice < 90) {
    apply();
    return;
  }
  if (scoreboard_.find(flow) == nullptr ? choice < 85 : choice < 2) {
    if (scoreboard_.may_open(flow)) {
      set_up_flow(Operation::kOpenFlow, flow);
    }
  } else if (const unsigned other = rng_.below(100); other < 15) {
    set_up_flow(Operation::kLimitFlow, flow);
  } else if (other < 25) {
    close(flow);
  } else if (other < 50) {
    run({Operation::kReadFlow, flow});
  } else if (other < 62) {
    set_job();
  } else if (other < 76) {
    run({other < 64 ? Operation::kClearJob : Operation::kReadJob, some_job()});
  } else if (other < 84) {
    apply();
  } else if (other < 90) {
    run({rng_.one_of({Operation::kCapture, Operation::kCaptureAndClear}), flow});
  } else if (other < 92) {
    run({static_cast<Operation>(rng_.between(10, 15)), flow});
  } else {
    stray_access();
  }
}

void RandomNicHost::set_up_flow(Operation operation, std::uint16_t flow) {
  NicCommand setup{operation, flow};
  setup.protocol = static_cast<nic::Protocol>(rng_.below(is_wild() ? 8 : 7));
  setup.job = some_job();
  setup.priority = rng_.below(8);
  setup.packet = is_wild() ? rng_.one_of({0U, 63U, 9217U, 16383U, rng_.below(16384)})
                           : rng_.one_of({64U, 1500U, 4096U, 9216U, rng_.between(64, 9216)});
  setup.overhead = rng_.one_of({0U, 38U, 255U, rng_.below(256)});
  const std::uint64_t packet_ps = rng_.magnitude(slowness_) * period_ps_;
  setup.pace = std::min((packet_ps << 20U) / 250 / std::max(64U, setup.packet),
                        (std::uint64_t{1} << 36U) - 1);
  if (is_wild() || rng_.percent(10)) {
    setup.pace = rng_.one_of({std::uint64_t{0}, rng_.bits(rng_.between(1, 36))});
  }
  setup.burst =
      flow_burst::kBytes.get(write(flow_burst::kOffset, rng_.one_of({0U, rng_.magnitude(16)})));

  bus_.write(flow_setup::kOffset,
             flow_setup::kJob.put(setup.job) | flow_setup::kPriority.put(setup.priority) |
                 flow_setup::kProtocol.put(static_cast<unsigned>(setup.protocol)));
  bus_.write(flow_packet::kOffset,
             flow_packet::kBytes.put(setup.packet) | flow_packet::kOverhead.put(setup.overhead));
  bus_.write(flow_pace_low::kOffset, flow_pace_low::kValue.put(setup.pace));
  bus_.write(flow_pace_high::kOffset, flow_pace_high::kValue.put(setup.pace >> 32U));
  run(setup);
}

void RandomNicHost::set_job() {
  // 1.75 r + 0.25, its reverse, r, and 0.3 r + 0.7.
  write(job_factor::kOffset, rng_.one_of({0x0400'1c00U, 0x2000'e400U, 0x1000U, 0x0b33'04cdU}));
  const std::uint32_t mode =
      write(job_mode::kOffset, rng_.below(rng_.one_of({8U, 32U, 1024U, 1024U})));
  write(job_bytes_low::kOffset, rng_.magnitude(22));
  write(job_bytes_high::kOffset, 0);
  write(job_gap::kOffset, rng_.magnitude(8));
  run({.operation = Operation::kSetJob,
       .index = some_job(),
       .mode = {job_mode::kPacesWindow.get(mode) != 0, job_mode::kPriorities.get(mode) != 0}});
}

/// The sensible values are scaled so that every rule comes into play within a phase.
void RandomNicHost::apply() {
  const auto halves = [](std::uint32_t high, std::uint32_t low) { return high << 16U | low; };
  const auto coin = [this](RegisterField flag) { return flag.put(rng_.below(2)); };
  const unsigned threshold = rng_.magnitude(6);
  const unsigned most_packets = 4 + rng_.magnitude(9);
  const std::uint32_t restart = coin(window_idle::kRestart);
  const std::uint32_t fast_recovery = dcqcn::kThreshold.put(rng_.below(6));
  const std::uint32_t dcqcn_modes =
      rng_.word() & masks(dcqcn::kAlphaFirst, dcqcn::kAlwaysSetsTarget);
  const std::uint32_t least_window = rng_.magnitude(15);
  const std::uint32_t patience = rng_.between(16 * 1024, 30 * 1024);
  const std::uint32_t cut_depth = rng_.one_of({5120U, 2048U, 12'000U});
  const std::uint32_t shift = rng_.below(8);

  NicCommand apply{Operation::kApply};
  apply.credit = pacer::kCredit.get(write(pacer::kOffset, rng_.magnitude(16) - 1));
  write(phase_time::kOffset, rng_.magnitude(4) - 1);
  write(phase::kOffset, rng_.word());
  write(window_start::kOffset, halves(threshold, rng_.between(1, 10)));
  write(window_range::kOffset, halves(most_packets, rng_.between(1, 2)));
  write(window_idle::kOffset, restart | rng_.magnitude(16));
  write(reno::kOffset, 0x8000);
  write(cubic::kOffset, halves(2168, 45875) | coin(cubic::kFastConvergence));
  write(cubic_curve::kOffset, rng_.one_of({60485U, 12807U, rng_.below(12000)}));
  write(dctcp::kOffset, 4096 | coin(dctcp::kGrowsInRecovery));
  write(swift_delay::kOffset, rng_.between(20'000, 30'000));
  write(swift_increase::kOffset, halves(least_window, rng_.magnitude(10)));
  write(swift_decrease::kOffset, halves(0x8000, 52429));
  write(dcqcn::kOffset, 4096 | fast_recovery | dcqcn_modes);
  write(dcqcn_decay::kOffset, 97632);
  write(dcqcn_alpha::kOffset, 20'000 * rng_.magnitude(9));
  write(dcqcn_timer::kOffset, 20'000 * rng_.magnitude(9));
  write(dcqcn_counter::kOffset, 1000 * rng_.magnitude(10));
  write(dcqcn_increase::kOffset, 10'000 * rng_.magnitude(10));
  write(dcqcn_hyper::kOffset, 10'000 * rng_.magnitude(10));
  write(dcqcn_floor::kOffset, 100'000 * rng_.magnitude(8));
  write(dcqcn_ceiling::kOffset, rng_.between(1, 50) << 24U);
  write(mlcc_priority::kOffset, halves(patience, rng_.between(12 * 1024, 24 * 1024)));
  write(mlcc_cut::kOffset, halves(cut_depth, rng_.magnitude(15)));
  write(mlcc_timer::kOffset, mlcc_timer::kIncreaseShift.put(shift) | 20'000 * rng_.magnitude(9));
  write(mlcc_cnp::kOffset, rng_.magnitude(14) - 1);
  write(mlcc_floor::kOffset, 1000 * rng_.magnitude(10));
  write(mlcc_ceiling::kOffset, 100'000 * rng_.magnitude(10));
  write(homa::kOffset, rng_.magnitude(5));
  for (std::uint32_t i = 0; i < homa_level_cutoff::kCount; ++i) {
    write(homa_level_cutoff::kOffset + i * homa_level_cutoff::kStride, 64 * rng_.magnitude(10));
  }
  run(apply);
}

void RandomNicHost::stray_access() {
  const std::uint32_t offset = 4 * rng_.below(kWindowBytes / 4);
  bus_.write(offset, rng_.word() & (offset == command::kOffset ? ~command::kStart.mask() : ~0U));
  bus_.read(offset, ignore);
}

void RandomNicHost::run(const NicCommand& command) {
  ++commands_;
  const std::uint32_t word = command::kIndex.put(command.index) | command::kStart.mask() |
                             command::kOperation.put(static_cast<unsigned>(command.operation));
  scoreboard_.prepare();
  bus_.write(command::kOffset, word);
  bus_.then([this, command] { scoreboard_.begin(command); });
  const bool overrun = rng_.percent(6);
  if (overrun) {
    bus_.write(command::kOffset, word);
  } else if (rng_.percent(20)) {
    // Races with the start of the command, in an operand that the scoreboard does not follow.
    bus_.write(rng_.one_of({job_factor::kOffset, reno::kOffset}), rng_.word());
  }
  poll(command, overrun, 0);
}

void RandomNicHost::poll(const NicCommand& command, bool overrun, unsigned polls) {
  if (polls == kMostPolls) {
    throw CheckFailed(fmt::format("status.busy is still high after {} reads", polls));
  }
  if (rng_.percent(15)) {
    bus_.read(shown_flow::kOffset + 4 * rng_.below((kWindowBytes - shown_flow::kOffset) / 4),
              ignore);
  }
  bus_.read(status::kOffset, [=, this](std::uint32_t value) {
    if (status::kBusy.get(value) != 0) {
      poll(command, overrun, polls + 1);
      return;
    }
    if ((status::kOverrun.get(value) != 0) != overrun) {
      throw CheckFailed(fmt::format("status.overrun is wrongly {}", overrun ? "clear" : "set"));
    }
    if (overrun) {
      bus_.write(status::kOffset, status::kOverrun.mask());
    }
    scoreboard_.end(status::kRefused.get(value) != 0);
    read_results(command);
  });
}

void RandomNicHost::read_results(const NicCommand& command) {
  const auto read_from = [this](std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t offset = first; offset <= last; offset += 4) {
      bus_.read(offset, ignore);
    }
  };
  if (command.operation == Operation::kReadFlow) {
    read_from(shown_flow::kOffset, shown_flow_flight::kOffset);
  } else if (command.operation == Operation::kReadJob) {
    read_from(shown_job::kOffset, shown_job_iteration_start::kOffset);
  } else if (command.operation == Operation::kCapture ||
             command.operation == Operation::kCaptureAndClear) {
    for (std::uint32_t i = 0; i < counter_low::kCount; ++i) {
      bus_.read(counter_low::kOffset + i * counter_low::kStride,
                [this, i](std::uint64_t low) { shown_[i] = low; });
      bus_.read(counter_high::kOffset + i * counter_high::kStride,
                [this, i](std::uint64_t high) { shown_[i] |= high << 32U; });
    }
    bus_.then([this] { scoreboard_.check_counters(shown_); });
  }
}

}  // namespace weft::tb
