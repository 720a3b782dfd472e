#include "sw/experiments/circuit_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "model/circuits/checker.hpp"
#include "model/core/errors.hpp"
#include "model/core/journal.hpp"

namespace weft::experiments {
namespace {

/// Within a tick and a sixteenth, which a longer interval makes up for. The kept one may have
/// `spare` more.
bool are_alike(const CircuitOrder& kept, const CircuitOrder& other, ocs::Units spare) {
  return kept.stands == other.stands && kept.switches == other.switches &&
         std::ranges::equal(kept.matrix, other.matrix, [&](const auto& a, const auto& b) {
           const auto [less, more] = std::minmax(a.second, b.second);
           return a.first == b.first &&
                  more - less <= 1 + more / 16 + (a.second == more ? spare.value() : 0);
         });
}

}  // namespace

CircuitTables::CircuitTables(OcsHost& host, CircuitPlayer& player, Kernel& kernel,
                             const CircuitClock& clock, std::uint32_t racks, unsigned switches,
                             ocs::Units heaviest_weight)
    : host_(host),
      player_(player),
      kernel_(kernel),
      clock_(clock),
      racks_(racks),
      heaviest_weight_(heaviest_weight),
      tables_(host.driver().config().schedules) {
  set_up({.switches = switches, .delta = clock.delta, .play = true, .hold = true});
}

Lights CircuitTables::lights_of(const Table& table) const {
  Lights lights = player_.last_lights();
  for (std::size_t index = 0; index < table.schedule.size(); ++index) {
    if (!table.schedule[index].empty()) {
      lights[index] = table.schedule[index].front().permutation;
    }
  }
  return lights;
}

/// Unless a solve is as nothing beside δ, any kept schedule that stands will do for an order that
/// does, if it serves the need about as well. One that is not at hand must also have most pairs.
std::optional<unsigned> CircuitTables::table_of(const CircuitOrder& order) const {
  const Picoseconds solving = clock_.solving(racks_, order.switches);
  // Lit circuits change what waits during a solve, which is no reason for another.
  const Picoseconds moved = clock_.solving(racks_, 2);
  const ocs::Units spare(order.stands ? 0 : moved / clock_.time_of(ocs::Units(1)));
  const auto will_do = [&](unsigned number) {
    const Table& table = tables_[number];
    if (are_alike(table.order, order, number == setup_.table ? spare : ocs::Units())) {
      return true;
    }
    if (!order.stands || !table.order.stands || table.order.switches != order.switches ||
        order.need.empty() || table.schedule.empty() || clock_.dark() > solving * 100) {
      return false;
    }
    const CircuitCounts circuits(lights_of(table));
    const auto lacking = std::ranges::count_if(order.matrix | std::views::keys,
                                               [&](auto racks) { return circuits.at(racks) == 0; });
    return circuits.joins_all(order.need) &&
           clock_.packet * circuits.slowest(order.need) <= order.expected + solving &&
           (number == setup_.table || std::cmp_less_equal(8 * lacking, order.matrix.size()));
  };
  for (unsigned step = 0; step < tables_.size(); ++step) {
    if (const auto number = static_cast<unsigned>((setup_.table + step) % tables_.size());
        will_do(number)) {
      return number;
    }
  }
  return std::nullopt;
}

bool CircuitTables::queue(const CircuitOrder& order) {
  const std::optional<unsigned> kept = table_of(order);
  if (queued_ && queued_ == kept) {
    return true;
  }
  if (queued_) {
    abort();
  }
  const auto oldest = std::ranges::min_element(tables_, {}, &Table::used) - tables_.begin();
  driver::OcsSetup setup{.switches = order.switches,
                         .delta = clock_.delta,
                         .play = true,
                         .hold = true,
                         .table = kept.value_or(oldest)};
  tables_[setup.table].used = ++uses_;
  if (!kept && order.stands && clock_.delta < heaviest_weight_) {
    setup.delta = heaviest_weight_;  // A replay then gives it the true δ.
    setup.play = false;
  }
  set_up(setup);
  asked_at_ = kernel_.now();
  if (kept) {
    host_.ask_again(racks_, order.switches);
    return false;
  }
  tables_[setup.table] = {.order = {order.matrix, order.switches, order.stands}, .used = uses_};
  most_pairs_ = std::max(most_pairs_, degree_of(order.matrix));
  asked_ = {ocs::Matrix<ocs::Units>(racks_), order.switches, setup.delta};
  for (const auto& [racks, ticks] : order.matrix) {
    asked_->demand.at(racks.first, racks.second) = ocs::Units(ticks);
  }
  host_.ask(asked_->demand, order.switches);
  return false;
}

void CircuitTables::set_up(const driver::OcsSetup& setup) {
  const auto fields = [](const driver::OcsSetup& own) {
    return std::tie(own.switches, own.delta, own.play, own.hold, own.table);
  };
  if (fields(setup) != fields(setup_)) {
    host_.driver().set_up(setup_ = setup);
    host_.wait_until(host_.now());
  }
}

void CircuitTables::take_answer() {
  OcsHost::Answer answer = host_.take_answer();
  host_.wait_until(host_.now());
  if (Journal* journal = kernel_.journal()) {
    journal->add({"scheduler"}, "solving", asked_at_, kernel_.now(), asked_ ? "" : "a replay");
  }
  ocs::UnitSchedule& kept = tables_[setup_.table].schedule;
  if (const std::optional<ocs::UnitProblem> problem = std::exchange(asked_, {})) {
    ocs::check_schedule(*problem, answer.schedule);
    kept = std::move(answer.schedule);
    ++work_.schedules;
    work_.solving += answer.cycles;
  } else if (++work_.replays; answer.schedule != kept) {
    throw CheckFailed(fmt::format(
        "the OCS scheduler replayed table {} as another schedule than it had given", setup_.table));
  }
  queued_ = setup_.play ? std::optional(setup_.table) : std::nullopt;
}

void CircuitTables::play_queued() {
  player_.start(queued());
  queued_.reset();
}

void CircuitTables::abort() {
  player_.abort();
  queued_.reset();
}

}  // namespace weft::experiments
