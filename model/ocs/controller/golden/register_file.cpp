#include "model/ocs/controller/golden/register_file.hpp"

#include <bit>
#include <utility>

#include "model/core/axi_lite.hpp"
#include "model/ocs/controller_registers.hpp"

namespace weft::ocs::controller::golden {
namespace {

constexpr std::uint32_t kOffsetBits = 0x3fc;

}  // namespace

RegisterFile::RegisterFile(const Config& config, ocs::golden::RegisterFile& scheduler,
                           const Jobs& jobs)
    : config_(config),
      scheduler_(scheduler),
      jobs_(jobs),
      control_(masks(reg::control::kKeepLit, reg::control::kInterruptEnable)),
      ports_(config.ports) {}

std::uint32_t RegisterFile::read(Cycle now, std::uint32_t address) const {
  const std::uint32_t offset = address & kOffsetBits;
  switch (offset) {
    case reg::block_type::kOffset:
      return reg::block_type::kFixed;
    case reg::version::kOffset:
      return reg::version::kFixed;
    case reg::block_size::kOffset:
      return reg::block_size::kCountBits.put(config_.count_bits) |
             reg::block_size::kAmountBits.put(config_.amount_bits);
    case reg::patience::kOffset:
      return patience_;
    case reg::control::kOffset:
      return control_;
    case reg::fabric::kOffset:
      return fabric_;
    case reg::guard::kOffset:
      return guard_;
    case reg::timeout::kOffset:
      return timeout_;
    case reg::job_status::kOffset:
      return reg::job_status::kBusy.put(jobs_.busy());
    case reg::pair::kOffset:
      return pair_;
    case reg::entry::kOffset:
      return entry_;
    case reg::backlog::kOffset:
      return reg::backlog::kBytes.put(jobs_.peeked().value());
    case reg::errors::kOffset:
      return reported_.errors;
    case reg::timed_out::kOffset:
      return reported_.timed_out;
    case reg::lost_lock::kOffset:
      return reported_.lost_lock;
    case reg::timeouts::kOffset:
      return timeouts_;
    default:
      return offset < reg::block_type::kOffset ? scheduler_.read(now, offset) : 0;
  }
}

void RegisterFile::write(Cycle now, std::uint32_t address, std::uint32_t data,
                         std::uint8_t strobes) {
  const std::uint32_t offset = address & kOffsetBits;
  const std::uint32_t kept = ~strobed_bits(strobes);
  const std::uint32_t set = data & ~kept;
  const auto update = [&](std::uint32_t& word, auto... fields) {
    word = ((word & kept) | set) & masks(fields...);
  };
  if (offset < reg::block_type::kOffset) {
    scheduler_.write(now, offset, data, strobes);
  } else if (offset == reg::patience::kOffset) {
    update(patience_, reg::patience::kTicks);
  } else if (offset == reg::control::kOffset) {
    update(control_, reg::control::kAutomatic, reg::control::kKeepLit,
           reg::control::kInterruptEnable);
  } else if (offset == reg::fabric::kOffset) {
    update(fabric_, reg::fabric::kPorts, reg::fabric::kFirstSwitch, reg::fabric::kUnitShift);
  } else if (offset == reg::guard::kOffset) {
    update(guard_, reg::guard::kTicks);
  } else if (offset == reg::timeout::kOffset) {
    update(timeout_, reg::timeout::kTicks);
  } else if (offset == reg::job::kOffset) {
    update(job_, reg::job::kClear, reg::job::kLoad, reg::job::kPeek);
  } else if (offset == reg::pair::kOffset) {
    update(pair_, reg::pair::kDestination, reg::pair::kSource);
  } else if (offset == reg::entry::kOffset) {
    update(entry_, reg::entry::kUnits, reg::entry::kStore);
  } else if (offset == reg::errors::kOffset) {
    reported_.errors &= ~set;
  } else if (offset == reg::timed_out::kOffset) {
    reported_.timed_out &= ~set;
  } else if (offset == reg::lost_lock::kOffset) {
    reported_.lost_lock &= ~set;
  }
}

Settings RegisterFile::take_settings() {
  const unsigned ports = reg::fabric::kPorts.get(fabric_);
  const unsigned first_switch = reg::fabric::kFirstSwitch.get(fabric_);
  Settings settings{
      .scheduler = scheduler_.take_controls(),
      .automatic = reg::control::kAutomatic.get(control_) != 0,
      .ports = std::exchange(ports_, ports == 0 || ports > config_.ports ? config_.ports : ports),
      .unit_shift = reg::fabric::kUnitShift.get(fabric_),
      .guard = Units(guard_),
      .timeout = Units(timeout_),
      .patience = Units(patience_),
      .pair = {reg::pair::kSource.get(pair_), reg::pair::kDestination.get(pair_)},
      .job = std::exchange(job_, 0)};
  settings.scheduler.hold = settings.scheduler.hold || reg::control::kKeepLit.get(control_) != 0;
  settings.scheduler.setup.first_switch = first_switch < config_.switches ? first_switch : 0;
  if (reg::entry::kStore.get(entry_) != 0) {
    entry_ = reg::entry::kUnits.get(entry_);
    settings.store = Units(entry_);
  }
  return settings;
}

bool RegisterFile::interrupts() const {
  return reg::control::kInterruptEnable.get(control_) != 0 &&
         (reported_.errors | reported_.timed_out | reported_.lost_lock) != 0;
}

void RegisterFile::record(const Reports& reports) {
  reported_.errors |= reports.errors;
  reported_.timed_out |= reports.timed_out;
  reported_.lost_lock |= reports.lost_lock;
  timeouts_ += std::popcount(reports.timed_out);
}

}  // namespace weft::ocs::controller::golden
