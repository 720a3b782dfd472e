#include "sw/experiments/ocs_host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::experiments {
namespace {

/// For anything but solving.
constexpr Cycles kPatience{1U << 12U};

/// Far above any solve. The hardest matrices known take up to 6 n^3 cycles, at 128 ports, and a
/// smaller multiple beyond. Equalizing ends when the tables are full.
Cycles solving_patience(std::uint64_t ports, std::uint64_t switches, std::uint64_t slots) {
  return kPatience * 16 + Cycles(ports * ports * ports * (8 + ports / 16) +
                                 switches * slots * (switches + slots + 6));
}

}  // namespace

OcsHost::OcsHost(ocs::Port& block, Timeline& timeline, Picoseconds period)
    : block_(block),
      timeline_(timeline),
      period_(period),
      bus_(block, "the OCS scheduler", kPatience,
           {.wake = [] {}, .advance = [this] { step_towards(kNever); }}),
      driver_(bus_) {}

Cycle OcsHost::next_step() const {
  if (!request_ || has_answer()) {
    return std::max(now_, block_.next_event());
  }
  const ocs::Outputs& out = block_.outputs();
  const bool transfers = request_->rows_sent < request_->demand.ports() || out.schedule_valid;
  return transfers ? now_ : std::max(now_, std::min(block_.next_event(), request_->deadline));
}

void OcsHost::step(Cycles count) {
  for (const Cycle end = now_ + count; now_ < end;) {
    step_towards(end);
  }
}

void OcsHost::step_towards(Cycle end) {
  timeline_.advance_to(period_ * now_.value());
  bus_.drive(now_);
  serve_streams();
  if (Outlook* outlook = block_.outlook(); outlook != nullptr && !block_.inputs().demand_valid) {
    *outlook = {.until = end, .results = 1};
  }
  block_.step(now_);
  now_ += Cycles(1);
}

void OcsHost::wait_until(Cycle cycle) {
  while (next_step() < cycle) {
    now_ = next_step();
    step();
  }
  now_ = std::max(now_, cycle);
  timeline_.advance_to(period_ * now_.value());
}

void OcsHost::give_ticks(ocs::Units ticks) {
  block_.inputs().ticks = ticks;
  step();
  block_.inputs().ticks = ocs::Units();
  step(kTicksShown - Cycles(1));
}

void OcsHost::ask(ocs::Matrix<ocs::Units> demand, unsigned switches) {
  const unsigned ports = demand.ports();
  check_range("the number of ports", ports, {1, driver_.config().ports});
  request_ = {.demand = std::move(demand), .ports = ports, .schedule = ocs::UnitSchedule(switches)};
  std::ranges::fill(block_.inputs().demand_row, 0);
  expect("take row 0", kPatience);
}

void OcsHost::ask_again(unsigned ports, unsigned switches) {
  request_ = {.ports = ports, .schedule = ocs::UnitSchedule(switches), .began = now_};
  expect("replay a schedule", kPatience);
  driver_.replay();
}

OcsHost::Answer OcsHost::take_answer() {
  while (!has_answer()) {
    now_ = next_step();
    step_towards(request_->deadline);
  }
  Request request = *std::exchange(request_, {});
  if (request.refused) {
    throw CheckFailed("the OCS scheduler refused the matrix: " + describe(driver_.take_errors()));
  }
  return {std::move(request.schedule), request.closed - request.began};
}

void OcsHost::expect(std::string what, Cycles patience) {
  request_->what = std::move(what);
  request_->patience = patience;
  request_->deadline = now_ + patience;
}

void OcsHost::serve_streams() {
  ocs::Inputs& in = block_.inputs();
  const bool is_open = request_ && !has_answer();
  in.demand_valid = is_open && request_->rows_sent < request_->demand.ports();
  in.schedule_ready = is_open && !in.demand_valid;
  if (is_open && now_ > request_->deadline) {
    throw CheckFailed(
        fmt::format("deadlock: the host has waited {} cycles for the OCS scheduler to {}",
                    request_->patience.value(), request_->what));
  }
  if (in.demand_valid) {
    send_row();
  } else if (in.schedule_ready && block_.outputs().schedule_valid) {
    take_beat();
  }
}

void OcsHost::send_row() {
  ocs::Inputs& in = block_.inputs();
  Request& own = *request_;
  for (unsigned output = 0; output < own.ports; ++output) {
    in.demand_row[output] =
        static_cast<std::uint32_t>(own.demand.at(own.rows_sent, output).value());
  }
  in.demand_last = own.rows_sent + 1 == own.ports;
  if (!block_.outputs().demand_ready) {
    return;
  }
  own.began = own.rows_sent == 0 ? now_ : own.began;
  if (++own.rows_sent < own.ports) {
    expect(fmt::format("take row {}", own.rows_sent), kPatience);
  } else {
    expect("give a schedule",
           solving_patience(own.ports, own.schedule.size(), driver_.config().slots));
  }
}

void OcsHost::take_beat() {
  const ocs::Beat& beat = block_.outputs().beat;
  Request& own = *request_;
  const unsigned slots = driver_.config().slots;
  if (beat.last) {
    own.refused = beat.refused;
    own.closed = now_ + Cycles(1);
    return;
  }
  if (beat.switch_index >= own.schedule.size() || own.schedule[beat.switch_index].size() == slots) {
    throw CheckFailed(fmt::format(
        "the OCS scheduler gave a slot too many to switch {}; it has {} switches of {} slots",
        beat.switch_index, own.schedule.size(), slots));
  }
  own.schedule[beat.switch_index].push_back(
      {beat.duration, {beat.permutation.begin(), beat.permutation.begin() + own.ports}});
  expect("give the schedule's next beat", kPatience);
}

}  // namespace weft::experiments
