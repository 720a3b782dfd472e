#include "sw/driver/ocs_driver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>
#include <vector>

#include "model/core/limits.hpp"
#include "model/ocs/registers.hpp"
#include "sw/driver/identify.hpp"

namespace weft::driver {
namespace {

namespace reg = ocs::reg;

ocs::Config read_config(RegisterBus& bus) {
  identify(bus, "circuit switch scheduler", reg::block_type::kFixed, reg::version::kFixed);
  const std::uint32_t block = bus.read(reg::block_size::kOffset);
  const std::uint32_t table = bus.read(reg::table_size::kOffset);
  const std::uint32_t features = bus.read(reg::features::kOffset);
  return {.ports = reg::block_size::kPorts.get(block),
          .switches = reg::block_size::kSwitches.get(block),
          .slots = reg::table_size::kSlots.get(table),
          .demand_bits = reg::table_size::kDemandBits.get(table),
          .link_bits = reg::table_size::kLinkBits.get(table),
          .schedules = reg::features::kSchedules.get(features),
          .crossbar = reg::features::kCrossbar.get(features)};
}

OcsErrors errors_in(std::uint32_t status) {
  return {.overflow = reg::status::kOverflow.get(status) != 0,
          .bad_shape = reg::status::kBadShape.get(status) != 0,
          .bad_switches = reg::status::kBadSwitches.get(status) != 0,
          .bad_table = reg::status::kBadTable.get(status) != 0};
}

}  // namespace

std::string describe(const OcsErrors& errors) {
  std::vector<std::string_view> causes;
  if (errors.overflow) {
    causes.emplace_back("an entry or delta is too wide");
  }
  if (errors.bad_shape) {
    causes.emplace_back("the matrix is too large or not square");
  }
  if (errors.bad_switches) {
    causes.emplace_back("the number of switches is 0 or too large");
  }
  if (errors.bad_table) {
    causes.emplace_back("there is no such table");
  }
  return causes.empty() ? "no error" : fmt::to_string(fmt::join(causes, "; "));
}

OcsDriver::OcsDriver(RegisterBus& bus) : bus_(bus), config_(read_config(bus)) {}

void OcsDriver::set_up(const OcsSetup& setup) {
  check_range("the number of switches", setup.switches, {1, config_.switches});
  check_range("delta, in ticks,", setup.delta.value(),
              {0, (std::uint64_t{1} << config_.demand_bits) - 1});
  check_range("the table", setup.table, {0, config_.schedules - 1});
  bus_.write(reg::setup::kOffset,
             reg::setup::kSwitches.put(setup.switches) | reg::setup::kPlay.put(setup.play ? 1 : 0) |
                 reg::setup::kHold.put(setup.hold ? 1 : 0) | reg::setup::kTable.put(setup.table));
  bus_.write(reg::delta::kOffset, reg::delta::kTicks.put(setup.delta.value()));
  bus_.read(reg::delta::kOffset);  // Writes may be posted, and the matrix takes another path.
}

void OcsDriver::replay() {
  bus_.write(reg::command::kOffset, reg::command::kReplay.put(1));
  bus_.read(reg::status::kOffset);  // A later matrix must not overtake it.
}

void OcsDriver::abort() {
  bus_.write(reg::command::kOffset, reg::command::kAbort.put(1));
  bus_.read(reg::status::kOffset);  // A posted write could stop a later matrix.
}

OcsStatus OcsDriver::status() {
  const std::uint32_t status = bus_.read(reg::status::kOffset);
  return {.solving = reg::status::kSolving.get(status) != 0,
          .waiting = reg::status::kWaiting.get(status) != 0,
          .playing = reg::status::kPlaying.get(status) != 0,
          .errors = errors_in(status),
          .asked = reg::status::kAsked.get(status) != 0};
}

OcsErrors OcsDriver::take_errors() {
  const std::uint32_t set =
      bus_.read(reg::status::kOffset) & masks(reg::status::kOverflow, reg::status::kBadShape,
                                              reg::status::kBadSwitches, reg::status::kBadTable);
  if (set != 0) {
    bus_.write(reg::status::kOffset, set);
    bus_.read(reg::status::kOffset);  // A posted write could clear the next matrix's error.
  }
  return errors_in(set);
}

OcsSolve OcsDriver::last_solve() {
  const std::uint64_t high =
      reg::last_makespan_high::kValue.get(bus_.read(reg::last_makespan_high::kOffset));
  return {.makespan = ocs::Units(high << 32U | bus_.read(reg::last_makespan_low::kOffset)),
          .cycles = Cycles(bus_.read(reg::last_cycles::kOffset)),
          .rounds = bus_.read(reg::last_rounds::kOffset),
          .phases = bus_.read(reg::last_phases::kOffset),
          .scans = bus_.read(reg::last_scans::kOffset),
          .steps = bus_.read(reg::last_steps::kOffset),
          .splits = bus_.read(reg::last_splits::kOffset)};
}

OcsCounters OcsDriver::counters() {
  return {.schedules = bus_.read(reg::schedules::kOffset),
          .refusals = bus_.read(reg::refusals::kOffset),
          .plays = bus_.read(reg::plays::kOffset),
          .reconfigurations = bus_.read(reg::reconfigurations::kOffset),
          .replays = bus_.read(reg::replays::kOffset)};
}

}  // namespace weft::driver
