#include "tb/random/ocs_host.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "model/ocs/registers.hpp"

namespace weft::tb {
namespace {

using namespace ocs::reg;

constexpr std::uint32_t kWindowBytes = 512;
constexpr std::uint32_t kIgnoredAddressBits = 3;

/// Those that change.
constexpr std::array kLiveOffsets{status::kOffset,
                                  setup::kOffset,
                                  delta::kOffset,
                                  last_makespan_low::kOffset,
                                  last_makespan_high::kOffset,
                                  last_cycles::kOffset,
                                  last_rounds::kOffset,
                                  last_phases::kOffset,
                                  last_scans::kOffset,
                                  last_steps::kOffset,
                                  last_splits::kOffset,
                                  schedules::kOffset,
                                  refusals::kOffset,
                                  plays::kOffset,
                                  reconfigurations::kOffset,
                                  replays::kOffset};

}  // namespace

RandomOcsHost::RandomOcsHost(std::uint64_t seed, const ocs::Config& config)
    : rng_(seed), config_(config), bus_(new_bus()) {}

AxiLiteHost RandomOcsHost::new_bus() {
  return {rng_.next(), {kLiveOffsets.begin(), kLiveOffsets.end()}, kIgnoredAddressBits};
}

void RandomOcsHost::new_phase() {
  access_percent_ = rng_.one_of({0U, 1U, 10U, 100U});
  fault_percent_ = access_percent_ == 0 ? 0 : rng_.one_of({0U, 0U, 5U, 30U});
  race_percent_ = rng_.one_of({0U, 30U, 100U});
  hold_percent_ = rng_.one_of({0U, 50U, 100U, 100U});
  steer_permille_ = rng_.one_of({0U, 1U, 1U, 3U, 10U, 50U});
  abort_percent_ = rng_.one_of({0U, 30U, 70U});
  bus_.set_eagerness(rng_.one_of({100U, 100U, 60U, 20U}));
  write_setup();
  write_delta();
}

void RandomOcsHost::wind_down() {
  access_percent_ = race_percent_ = steer_permille_ = cycles_to_steer_ = 0;
}

void RandomOcsHost::reset() {
  bus_ = new_bus();
  offered_ = false;
  cycles_to_hold_ = cycles_to_steer_ = cycles_to_tick_ = 0;
  read(rng_.among(kLiveOffsets));
  write_setup();
  if (rng_.percent(70)) {
    write_delta();
  }
}

void RandomOcsHost::audit() {
  for (const std::uint32_t offset : {block_type::kOffset, version::kOffset, block_size::kOffset,
                                     table_size::kOffset, features::kOffset, command::kOffset}) {
    read(offset);
  }
  for (const std::uint32_t offset : kLiveOffsets) {
    read(offset);
  }
}

void RandomOcsHost::drive(const ocs::Outputs& out, ocs::Inputs& in, bool waiting) {
  const bool new_beat = !std::exchange(offered_, out.schedule_valid) && out.schedule_valid;
  if (new_beat && done() && cycles_to_steer_ == 0 &&
      rng_.percent(out.beat.last ? race_percent_ : race_percent_ / 20)) {
    race_beat(out.beat.last);
  }
  // The outputs lag, so a start can still be met only if it is short of ticks or held back.
  const bool ready = waiting && std::ranges::all_of(out.switches, [](const ocs::Circuits& one) {
                       return one.remaining == ocs::Units();
                     });
  if (ready && steer_permille_ != 0 && cycles_to_tick_ == 0 && rng_.percent(race_percent_ / 10)) {
    race_start();
  }
  const bool steer_is_due = cycles_to_steer_ == 1;
  cycles_to_steer_ -= cycles_to_steer_ != 0 ? 1 : 0;
  if (steer_is_due || (done() && rng_.below(1000) < steer_permille_)) {
    steer();
  }
  if (cycles_to_hold_ != 0) {
    in.schedule_ready = --cycles_to_hold_ == 0;
  }
  if (cycles_to_tick_ != 0) {
    in.ticks = --cycles_to_tick_ == 0 ? std::max(in.ticks, ocs::Units(1)) : ocs::Units();
  }
  if (done() && cycles_to_steer_ == 0 && rng_.percent(access_percent_)) {
    access();
  }
  bus_.drive(out.registers, in.registers);
}

void RandomOcsHost::race_beat(bool closing) {
  if (steer_permille_ != 0 && rng_.percent(60)) {
    // The later ones meet what follows a closing beat: a first row, or a replay.
    cycles_to_steer_ = closing ? rng_.one_of({1U, 2U}) : 1;
  } else if (rng_.percent(50)) {
    bus_.write(status::kOffset, rng_.one_of({~0U, rng_.word()}));
    read(status::kOffset);
  } else {
    read(rng_.among(kLiveOffsets));
    read(rng_.one_of({last_phases::kOffset, last_scans::kOffset, last_steps::kOffset}));
  }
  cycles_to_hold_ = rng_.one_of({1U, 2U, 3U, 3U, 4U});
}

/// A write acts two cycles after it is offered, and the next tick comes about then.
void RandomOcsHost::race_start() {
  cycles_to_steer_ = rng_.between(1, 8);
  cycles_to_tick_ = cycles_to_steer_ + rng_.one_of({1U, 2U, 2U, 2U, 3U, 5U, 6U});
}

void RandomOcsHost::steer() {
  const std::uint32_t unused = rng_.word() & ~masks(command::kAbort, command::kReplay);
  if (rng_.percent(abort_percent_)) {
    bus_.write(command::kOffset,
               unused | command::kAbort.mask() | command::kReplay.put(rng_.percent(25)));
  } else if (rng_.percent(30)) {
    toggle_hold();
  } else {
    bus_.write(command::kOffset, unused | command::kReplay.mask());
    if (rng_.percent(30)) {
      write_setup();
    }
  }
}

void RandomOcsHost::toggle_hold() {
  for (unsigned times = rng_.one_of({1U, 2U}); times != 0; --times) {
    setup_ ^= setup::kHold.mask();
    bus_.write(setup::kOffset, setup_);
  }
}

void RandomOcsHost::access() {
  const unsigned kind = rng_.below(20);
  if (kind < 2) {
    write_setup();
  } else if (kind < 4) {
    write_delta();
  } else if (kind < 5) {
    bus_.write(status::kOffset, rng_.word());
  } else if (kind < 7) {
    const std::uint32_t offset = 4 * rng_.below(kWindowBytes / 4);
    if (offset != setup::kOffset && offset != delta::kOffset) {
      bus_.write(offset, rng_.word());
    }
    read(offset);
  } else {
    read(kind < 13 ? rng_.one_of({status::kOffset, status::kOffset, plays::kOffset,
                                  reconfigurations::kOffset})
                   : rng_.among(kLiveOffsets));
  }
}

void RandomOcsHost::read(std::uint32_t offset) {
  bus_.read(offset, [](std::uint32_t) {});
}

void RandomOcsHost::write_setup() {
  const unsigned good = rng_.one_of({config_.switches, rng_.between(1, config_.switches)});
  const unsigned bad = rng_.one_of({0U, config_.switches + 1, good + (1U << rng_.between(7, 15))});
  const unsigned switches = rng_.percent(fault_percent_) ? bad : good;
  constexpr unsigned kLastTable = setup::kTable.get(~0U);
  const unsigned beyond = std::min(config_.schedules, kLastTable);
  const unsigned table = rng_.percent(fault_percent_)
                             ? rng_.one_of({beyond, rng_.between(beyond, kLastTable)})
                             : rng_.below(config_.schedules);
  const bool play = rng_.percent(75);
  const bool hold = rng_.percent(hold_percent_);
  setup_ = setup::kSwitches.put(switches) | setup::kPlay.put(play) | setup::kHold.put(hold) |
           setup::kTable.put(table) |
           (rng_.word() & ~masks(setup::kSwitches, setup::kPlay, setup::kHold, setup::kTable));
  bus_.write(setup::kOffset, setup_);
}

void RandomOcsHost::write_delta() {
  const unsigned bits = config_.demand_bits;
  const unsigned good = rng_.one_of(
      {0U, 0U, 1U, (1U << bits) - 1, rng_.magnitude(bits) - 1, rng_.magnitude(bits) - 1});
  const unsigned bad = good | 1U << rng_.one_of({bits, rng_.between(bits, 31)});
  bus_.write(delta::kOffset, rng_.percent(fault_percent_) ? bad : good);
}

}  // namespace weft::tb
