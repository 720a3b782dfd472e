#include "tests/ocs/rig.hpp"

#include <algorithm>
#include <utility>

#include "model/ocs/model.hpp"
#include "tb/ocs_lockstep.hpp"
#include "tb/ocs_rtl.hpp"

namespace weft::ocs_test {
namespace {

constexpr Cycles kPatience{20'000'000};

}  // namespace

std::vector<Engine> engines(std::vector<std::string> configs) {
  if (configs.empty()) {
    for (const ocs::NamedConfig& named : ocs::named_configs()) {
      configs.emplace_back(named.name);
    }
  }
  return test::engines_of(configs, [](const std::string& name) {
    return tb::ocs_rtl_is_built(ocs::named_config(name));
  });
}

std::unique_ptr<ocs::Port> make_port(const Engine& engine) {
  const ocs::Config& config = ocs::named_config(engine.config);
  if (!engine.lockstep) {
    return ocs::make_model(config);
  }
  return std::make_unique<tb::OcsLockstep>(ocs::make_model(config), tb::make_ocs_rtl(config));
}

Rig::Rig(std::unique_ptr<ocs::Port> port)
    : port_(std::move(port)),
      scoreboard_(config()),
      bus_(*port_, "the OCS scheduler", kPatience, {[] {}, [this] { step(); }}) {}

void Rig::set_up(unsigned switches, std::uint64_t delta, bool play) {
  table_ = knobs_.table;
  setup_ = (setup_ & reg::setup::kHold.mask()) | reg::setup::kSwitches.put(switches) |
           reg::setup::kPlay.put(play) | reg::setup::kTable.put(table_);
  bus_.write(reg::setup::kOffset, setup_);
  bus_.write(reg::delta::kOffset, reg::delta::kTicks.put(delta));
  bus_.flush();
}

void Rig::send(const Rows& rows) {
  run_until([this] { return out().demand_ready; });
  offer(rows);
  run_until([this] { return rows_.empty(); });
}

void Rig::offer(const Rows& rows) {
  closed_.reset();
  shapes_.at(table_) = {reg::setup::kSwitches.get(setup_), static_cast<unsigned>(rows.size())};
  rows_.assign(rows.begin(), rows.end());
}

void Rig::submit(const UnitProblem& problem, bool play) {
  Rows rows = filled(problem.demand.ports(), 0);
  for (unsigned row = 0; row < rows.size(); ++row) {
    for (unsigned column = 0; column < rows.size(); ++column) {
      rows[row][column] = static_cast<std::uint32_t>(problem.demand.at(row, column).value());
    }
  }
  set_up(problem.switches, problem.delta.value(), play);
  send(rows);
}

Answer Rig::collect() {
  run_until([this] { return closed_.has_value(); });
  return *std::exchange(closed_, std::nullopt);
}

Answer Rig::solve(const UnitProblem& problem, bool play) {
  submit(problem, play);
  return collect();
}

Answer Rig::replay(std::uint64_t delta, bool play) {
  set_up(0, delta, play);
  closed_.reset();
  command(reg::command::kReplay.mask());
  answer_.first_row = now_ + kWriteToAct + 1;
  return collect();
}

void Rig::hold(bool held) {
  setup_ = (setup_ & ~reg::setup::kHold.mask()) | reg::setup::kHold.put(held);
  bus_.write(reg::setup::kOffset, setup_);
}

void Rig::run_to_closing_beat() {
  run_until([this] { return out().schedule_valid && out().beat.last; });
  knobs_.takes_beats = false;
}

void Rig::run(std::uint64_t cycles) {
  for (const std::uint64_t end = now_ + cycles; now_ < end;) {
    step();
    skip_to(end);
  }
}

void Rig::run_until(const std::function<bool()>& reached) {
  for (const std::uint64_t deadline = now_ + kPatience.value(); !reached();) {
    if (now_ >= deadline) {
      throw CheckFailed("the OCS scheduler does not do what the test waits for");
    }
    step();
    if (!reached()) {
      skip_to(deadline);
    }
  }
}

void Rig::tick() {
  const Knobs before = knobs_;
  knobs_.ticks = knobs_.tick_period = 1;
  step();
  knobs_ = before;
}

void Rig::reset() {
  port_->inputs().reset = true;
  step();
  port_->inputs().reset = false;
  setup_ = 0;
  answer_ = {};
}

void Rig::skip_to(std::uint64_t latest) {
  if (knobs_.skips_cycles && knobs_.ticks == 0 && rows_.empty() && !bus_.pending() &&
      !(knobs_.takes_beats && out().schedule_valid)) {
    now_ = std::min(latest, port_->next_event().value());
  }
}

void Rig::step() {
  ocs::Inputs& in = port_->inputs();
  in.demand_valid = !rows_.empty();
  if (in.demand_valid) {
    in.demand_last = rows_.size() == 1;
    in.demand_row = rows_.front();
    in.demand_row.resize(config().ports);
    if (out().demand_ready) {
      answer_.first_row = rows_.size() == shapes_.at(table_).ports ? now_ : answer_.first_row;
      rows_.pop_front();
    }
  }
  in.schedule_ready = knobs_.takes_beats;
  in.ticks = Units(now_ % knobs_.tick_period == 0 ? knobs_.ticks : 0);
  bus_.drive(Cycle(now_));
  scoreboard_.observe(Cycle(now_), in, out());
  if (in.schedule_ready && out().schedule_valid) {
    take_beat();
  }
  port_->step(Cycle(now_++));
}

void Rig::take_beat() {
  const ocs::Beat& beat = out().beat;
  answer_.beats.push_back(now_);
  answer_.refused = beat.refused;
  const auto [switches, ports] = shapes_.at(table_);
  answer_.schedule.resize(beat.refused ? 0 : switches);
  if (beat.last) {
    closed_ = std::exchange(answer_, {});
  } else {
    answer_.schedule.at(beat.switch_index)
        .push_back({beat.duration, {beat.permutation.begin(), beat.permutation.begin() + ports}});
  }
}

std::string watch(Rig& rig, unsigned cycles) {
  std::string seen;
  for (; cycles > 0; --cycles, rig.run(1)) {
    const ocs::Circuits& circuits = rig.out().switches[0];
    std::string lit = ":";
    for (unsigned input = 0; input < 3; ++input) {
      const std::int16_t output = circuits.destinations.at(input);
      lit += output == ocs::kNoOutput ? "-" : std::to_string(output);
    }
    seen += (seen.empty() ? "" : " ") + std::to_string(circuits.remaining.value()) +
            (lit == ":---" ? "" : lit);
  }
  return seen;
}

}  // namespace weft::ocs_test
