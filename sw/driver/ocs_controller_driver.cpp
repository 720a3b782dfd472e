#include "sw/driver/ocs_controller_driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"
#include "model/ocs/controller_registers.hpp"
#include "sw/driver/identify.hpp"
#include "sw/driver/poll.hpp"

namespace weft::driver {
namespace {

namespace csr = ocs::controller::reg;

ocs::controller::Config read_sizes(RegisterBus& bus, const ocs::Config& scheduler) {
  identify(bus, "circuit switch controller", csr::block_type::kFixed, csr::version::kFixed,
           csr::block_type::kOffset);
  const std::uint32_t sizes = bus.read(csr::block_size::kOffset);
  return {.ports = scheduler.ports,
          .switches = scheduler.switches,
          .slots = scheduler.slots,
          .demand_bits = scheduler.demand_bits,
          .schedules = scheduler.schedules,
          .amount_bits = csr::block_size::kAmountBits.get(sizes),
          .count_bits = csr::block_size::kCountBits.get(sizes)};
}

Range<std::uint64_t> demand_range(const ocs::controller::Config& config) {
  return {0, (std::uint64_t{1} << config.demand_bits) - 1};
}

void check_fabric(const OcsFabric& fabric, const ocs::controller::Config& config) {
  check_range("the number of ports", fabric.ports, {1, config.ports});
  check_range("the number of switches", fabric.switches, {1, config.switches});
  check_range("the first switch", fabric.first_switch, {0, config.switches - 1});
  check_range("delta, in ticks,", fabric.delta.value(), demand_range(config));
  check_range("the guard, in ticks,", fabric.guard.value(), {0, csr::guard::kTicks.max()});
  check_range("the timeout, in ticks,", fabric.timeout.value(), {0, csr::timeout::kTicks.max()});
  check_range("the patience, in ticks,", fabric.patience.value(), {0, csr::patience::kTicks.max()});
  const std::uint64_t bytes = fabric.bytes_per_tick.value();
  if (!std::has_single_bit(bytes) || bytes >> csr::fabric::kUnitShift.max() > 1) {
    throw BadInput(
        fmt::format("a circuit carries {} bytes in a tick; allowed: a power of two up to 2^{}",
                    bytes, csr::fabric::kUnitShift.max()));
  }
}

}  // namespace

OcsControllerDriver::OcsControllerDriver(RegisterBus& bus, std::uint64_t poll_limit)
    : bus_(bus),
      poll_limit_(poll_limit),
      scheduler_(bus),
      config_(read_sizes(bus, scheduler_.config())) {}

void OcsControllerDriver::set_up(const OcsFabric& fabric) {
  check_fabric(fabric, config_);
  fabric_ = fabric;
  stop();
  wait_for_job();
  bus_.write(csr::fabric::kOffset,
             csr::fabric::kPorts.put(fabric.ports) |
                 csr::fabric::kFirstSwitch.put(fabric.first_switch) |
                 csr::fabric::kUnitShift.put(std::countr_zero(fabric.bytes_per_tick.value())));
  bus_.write(csr::guard::kOffset, csr::guard::kTicks.put(fabric.guard.value()));
  bus_.write(csr::timeout::kOffset, csr::timeout::kTicks.put(fabric.timeout.value()));
  bus_.write(csr::patience::kOffset, csr::patience::kTicks.put(fabric.patience.value()));
  choose_table(0, false);
}

void OcsControllerDriver::follow_queues() {
  require_set_up();
  following_ = true;
  write_control();
}

void OcsControllerDriver::stop() {
  following_ = false;
  write_control();
  scheduler_.abort();
}

void OcsControllerDriver::load(const ocs::Matrix<ocs::Units>& matrix, unsigned table, bool play) {
  require_set_up();
  check_range("the matrix's number of ports", matrix.ports(), {fabric_.ports, fabric_.ports});
  check_range("the matrix's largest entry", std::ranges::max(matrix.entries()).value(),
              demand_range(config_));
  if (following_ && table == config_.schedules - 1) {
    throw BadInput(fmt::format("table {} is in use while the block follows the queues", table));
  }
  choose_table(table, play);
  run_job(csr::job::kClear);
  for (unsigned source = 0; source < matrix.ports(); ++source) {
    for (unsigned destination = 0; destination < matrix.ports(); ++destination) {
      if (const std::uint64_t units = matrix.at(source, destination).value(); units != 0) {
        choose_pair(source, destination);
        bus_.write(csr::entry::kOffset, csr::entry::kUnits.put(units) | csr::entry::kStore.put(1));
      }
    }
  }
  run_job(csr::job::kLoad);
}

void OcsControllerDriver::replay(unsigned table) {
  require_set_up();
  choose_table(table, true);
  scheduler_.replay();
  if (!poll(poll_limit_, [this] { return !scheduler_.status().asked; })) {
    throw CheckFailed(
        fmt::format("the OCS controller's replay still waits after {} reads", poll_limit_));
  }
}

Bytes OcsControllerDriver::backlog(unsigned source, unsigned destination) {
  check_range("the source", source, {0, config_.ports - 1});
  check_range("the destination", destination, {0, config_.ports - 1});
  choose_pair(source, destination);
  run_job(csr::job::kPeek);
  return Bytes(bus_.read(csr::backlog::kOffset));
}

std::uint32_t OcsControllerDriver::timeouts() { return bus_.read(csr::timeouts::kOffset); }

OcsFaults OcsControllerDriver::take_faults() {
  const std::uint32_t errors = take_bits(csr::errors::kOffset);
  return {.saturated = csr::errors::kSaturated.get(errors) != 0,
          .underflow = csr::errors::kUnderflow.get(errors) != 0,
          .bad_event = csr::errors::kBadEvent.get(errors) != 0,
          .bad_command = csr::errors::kBadCommand.get(errors) != 0,
          .refused = csr::errors::kRefused.get(errors) != 0,
          .timed_out = take_bits(csr::timed_out::kOffset),
          .lost_lock = take_bits(csr::lost_lock::kOffset)};
}

void OcsControllerDriver::leave_out(unsigned dead) {
  require_set_up();
  check_range("the switch", dead, {0, config_.switches - 1});
  const unsigned before = (dead + config_.switches - fabric_.first_switch) % config_.switches;
  if (before >= fabric_.switches) {
    return;
  }
  if (fabric_.switches == 1) {
    throw BadInput(fmt::format("switch {} is the only one in use", dead));
  }
  // With every switch in use, those before the dead one also follow it.
  const unsigned after = fabric_.switches - 1 - (fabric_.switches == config_.switches ? 0 : before);
  OcsFabric rest = fabric_;
  rest.switches = std::max(before, after);
  rest.first_switch = after >= before ? (dead + 1) % config_.switches : fabric_.first_switch;
  const bool followed = following_;
  set_up(rest);
  if (followed) {
    follow_queues();
  }
}

void OcsControllerDriver::require_set_up() const {
  if (fabric_.ports == 0) {
    throw BadInput("the OCS controller's fabric has not been set up");
  }
}

void OcsControllerDriver::write_control() {
  bus_.write(csr::control::kOffset, csr::control::kAutomatic.put(following_) |
                                        csr::control::kKeepLit.put(fabric_.keep_lit) |
                                        csr::control::kInterruptEnable.put(1));
}

void OcsControllerDriver::choose_table(unsigned table, bool play) {
  scheduler_.set_up(
      {.switches = fabric_.switches, .delta = fabric_.delta, .play = play, .table = table});
}

void OcsControllerDriver::choose_pair(unsigned source, unsigned destination) {
  bus_.write(csr::pair::kOffset,
             csr::pair::kSource.put(source) | csr::pair::kDestination.put(destination));
}

void OcsControllerDriver::run_job(RegisterField job) {
  wait_for_job();
  bus_.write(csr::job::kOffset, job.put(1));
  wait_for_job();
}

void OcsControllerDriver::wait_for_job() {
  if (!poll(poll_limit_, [this] {
        return csr::job_status::kBusy.get(bus_.read(csr::job_status::kOffset)) == 0;
      })) {
    throw CheckFailed(fmt::format("the OCS controller is still busy after {} reads", poll_limit_));
  }
}

std::uint32_t OcsControllerDriver::take_bits(std::uint32_t offset) {
  const std::uint32_t set = bus_.read(offset);
  if (set != 0) {
    bus_.write(offset, set);
    bus_.read(offset);  // The interrupt must have fallen before its handler returns.
  }
  return set;
}

}  // namespace weft::driver
