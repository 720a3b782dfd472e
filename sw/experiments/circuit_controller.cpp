#include "sw/experiments/circuit_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "model/core/errors.hpp"

namespace weft::experiments {
namespace {

/// After this many quiet cycles the block is idle, on every engine.
constexpr Cycles kSettling{16};
constexpr Picoseconds kSeldom{1'000'000'000};

template <typename Pairs>
bool shares_a_pair(const cluster::RackTraffic& traffic, const Pairs& other) {
  return std::ranges::any_of(other,
                             [&](const auto& entry) { return traffic.contains(entry.first); });
}

}  // namespace

CircuitController::CircuitController(ocs::Port& block, cluster::Cluster& cluster,
                                     std::uint32_t racks, const CircuitClock& clock,
                                     unsigned switches, Picoseconds round_trip)
    : cluster_(cluster),
      kernel_(cluster.kernel),
      racks_(racks),
      clock_(clock),
      round_trip_(round_trip),
      host_(block, kernel_, clock.period),
      player_(host_, cluster, clock, racks, switches),
      planner_(cluster, clock, racks, switches,
               ocs::Units((std::uint64_t{1} << host_.driver().config().demand_bits) - 1),
               [this](const CircuitOrder& order) { return tables_.has(order); }),
      tables_(host_, player_, kernel_, clock, racks, switches, planner_.heaviest_weight()) {
  host_.step(kSettling);
}

void CircuitController::prepare(const cluster::RackTraffic& last_burst) {
  host_.wait_until(clock_.cycle_at(kernel_.now()));
  for (bool is_base = true; is_base;) {
    const std::optional<CircuitOrder> order = planner_.plan(
        {.time = kernel_.now(), .lights = player_.last_lights(), .waiting = last_burst});
    if (!order || order->is_early) {
      break;
    }
    is_base = order->need.empty();
    while (!queue(*order)) {
      tables_.take_answer();
    }
    tables_.play_queued();
    while (player_.playing()) {
      host_.wait_until(player_.due());
      player_.end_interval();
    }
  }
  host_.step(kSettling);
}

void CircuitController::start(Picoseconds first, Picoseconds origin) {
  kernel_.events().at(first, [this] { ++cluster_.news; });
  player_.count_from(origin);
}

/// It acts only on the first clock edge after some news, on an answer and on its timer, which are
/// the same on all engines.
void CircuitController::advance() {
  if (news_ != cluster_.news || host_.has_answer() || host_.now() >= timer_) {
    host_.wait_until(clock_.cycle_at(kernel_.now()));
    act();
    return;
  }
  const Cycle next = std::min(timer_, host_.next_step());
  const Picoseconds edge = next == kNever ? kEndOfTime : clock_.period * next.value();
  if (kernel_.now() < edge || kernel_.next_time() <= edge) {
    kernel_.step(edge);
    return;
  }
  host_.wait_until(next);
  if (next < timer_) {
    host_.step();
  }
}

CircuitTotals CircuitController::finish() {
  CircuitTotals totals = player_.finish();
  host_.wait_until(clock_.cycle_at(kernel_.now()));
  if (host_.has_asked()) {
    tables_.take_answer();
  }
  const CircuitTables::Work& work = tables_.work();
  totals.solving_cycles = work.solving;
  totals.solving = clock_.period * work.solving.value();
  const driver::OcsCounters seen = std::exchange(totals.counters, host_.driver().counters());
  const driver::OcsCounters& counted = totals.counters;
  host_.step(kSettling);
  if (std::tie(counted.schedules, counted.replays, counted.plays, counted.reconfigurations) !=
      std::tie(work.schedules, work.replays, seen.plays, seen.reconfigurations)) {
    throw CheckFailed(fmt::format(
        "the OCS scheduler counted {} schedules, {} replays, {} plays and {} reconfigurations; its "
        "ports showed {}, {}, {} and {}",
        counted.schedules, counted.replays, counted.plays, counted.reconfigurations, work.schedules,
        work.replays, seen.plays, seen.reconfigurations));
  }
  return totals;
}

void CircuitController::act() {
  news_ = cluster_.news;
  timer_ = kNever;
  if (host_.has_answer()) {
    tables_.take_answer();
  }
  if (playing_) {
    play();
  } else {
    decide();
  }
  watch_for_resends();
}

cluster::RackTraffic CircuitController::waiting() const {
  const std::vector<std::uint64_t> packets = cluster_.fabric->circuit_demand();
  cluster::RackTraffic traffic;
  for (std::uint32_t pair = 0; pair < packets.size(); ++pair) {
    if (packets[pair] > 0) {
      traffic.emplace_hint(traffic.end(), std::pair(pair / racks_, pair % racks_), packets[pair]);
    }
  }
  return traffic;
}

cluster::RackTraffic CircuitController::unsent() const {
  cluster::RackTraffic traffic;
  for (const auto& [job, own] : cluster_.itineraries) {
    own.add_unsent(traffic);
  }
  return traffic;
}

/// A packet that is sent again is no news.
void CircuitController::watch_for_resends() {
  for (const auto& [job, own] : cluster_.itineraries) {
    if (!own.under_way().empty() && cluster_.flow_fabric == nullptr) {
      const bool is_lit = std::ranges::all_of(
          own.under_way(), [&](const auto& entry) { return cluster_.lit[entry.first] > 0; });
      wake_at(kernel_.now() +
              std::max(is_lit ? kSeldom : round_trip_, share_of(clock_.dark(), 0.125)));
    }
  }
}

/// Returns whether its schedule is waiting in the block, and otherwise takes a step towards that.
bool CircuitController::queue(const CircuitOrder& order) {
  if (host_.has_asked()) {
    return false;
  }
  const bool is_queued = tables_.queue(order);
  if (!is_queued) {
    last_order_ = order;
  }
  return is_queued;
}

// While the switches are idle.

void CircuitController::decide() {
  const cluster::RackTraffic now = waiting();
  const Lights lights = player_.last_lights();
  const CircuitCounts lit(lights);
  std::optional<CircuitOrder> order =
      planner_.plan({kernel_.now(), lights, now, unsent(), is_overdue(now, lit)});
  if (!order || !order->before.empty()) {
    wanted_since_.reset();
  } else if (!wanted_since_) {
    wanted_since_ = kernel_.now();
  }
  if (!order && planner_.look_again() != kEndOfTime) {
    wake_at(planner_.look_again());
  }
  if (order && makes_do(*order, now, lit)) {
    order = last_order_;
    order->before.clear();
  }
  if (!order || !queue(*order)) {
    return;
  }
  if (is_worth_it(*order) && !must_wait(*order, now, lit)) {
    begin(std::move(*order));
  } else {
    wanted_since_.reset();
  }
}

/// A pair with no circuit lets the lit ones go first for δ more than they should need, and after
/// that only while what they have waiting falls by half of their share of the senders' links.
bool CircuitController::is_overdue(const cluster::RackTraffic& waiting, const CircuitCounts& lit) {
  if (lit.joins_all(waiting)) {
    turn_.reset();
    return false;
  }
  const Picoseconds now = kernel_.now();
  const Picoseconds drain = clock_.packet * lit.slowest(waiting);
  if (!turn_ || (now >= turn_->until &&
                 beyond(turn_->drain, drain) * (2 * degree_of(waiting)) >= now - turn_->since)) {
    turn_ = {drain, now, now + share_of(drain, 1.25) + clock_.dark() + round_trip_};
  }
  if (now < turn_->until) {
    wake_at(turn_->until);
  }
  return now >= turn_->until;
}

/// Where a solve takes about as long as δ, an order that is due gives way to the one that has just
/// been solved, if that lights a pair that waits in the dark.
bool CircuitController::makes_do(const CircuitOrder& order, const cluster::RackTraffic& waiting,
                                 const CircuitCounts& lit) const {
  return !order.is_early && order.before.empty() && last_order_.to_beat == kEndOfTime &&
         clock_.dark() < clock_.solving(racks_, degree_of(order.matrix)) * 4 &&
         !tables_.has(order) &&
         std::ranges::any_of(last_order_.need | std::views::keys, [&](auto racks) {
           return lit.at(racks) == 0 && waiting.contains(racks);
         });
}

/// The planner has only estimated what the block would give.
bool CircuitController::is_worth_it(const CircuitOrder& order) const {
  return (order.stands
              ? clock_.packet * CircuitCounts(tables_.queued_lights()).slowest(order.need)
              : clock_.time_of(ocs::makespan_of(tables_.queued(), clock_.delta) - clock_.delta)) <
         order.to_beat;
}

/// For the traffic that goes first. So does what waits on circuits that have only just been lit.
bool CircuitController::must_wait(const CircuitOrder& order, const cluster::RackTraffic& waiting,
                                  const CircuitCounts& lit) {
  Lights staying = player_.last_lights();
  const Lights next = tables_.queued_lights();
  for (std::size_t index = 0; index < order.switches; ++index) {
    for (unsigned input = 0; input < racks_; ++input) {
      if (!order.stands || next[index][input] != staying[index][input]) {
        staying[index][input] = ocs::kNoOutput;
      }
    }
  }
  const CircuitCounts kept(staying);
  const auto loses = [&](const auto& entry) { return kept.at(entry.first) < lit.at(entry.first); };
  const bool is_fresh = kernel_.now() < stays_until_;
  cluster::RackTraffic first;
  for (const auto& entry : waiting) {
    if (loses(entry) && (is_fresh || order.before.contains(entry.first))) {
      first.insert(first.end(), entry);
    }
  }
  if (first.empty()) {
    return std::ranges::any_of(order.before, loses);
  }
  // No news tells that they have crossed. While they make no progress it looks less often.
  const Picoseconds drain = clock_.packet * lit.slowest(first);
  const Picoseconds now = kernel_.now();
  if (std::exchange(drain_.time, drain) != drain) {
    drain_.since = now;
  }
  const Picoseconds stuck =
      std::min(now - drain_.since, std::max(round_trip_, share_of(clock_.dark(), 0.125)));
  wake_at(std::min(now + std::max(drain, stuck), is_fresh ? stays_until_ : kEndOfTime));
  return true;
}

void CircuitController::begin(CircuitOrder order) {
  const Picoseconds now = kernel_.now();
  delay_ += now - std::exchange(wanted_since_, {}).value_or(now);
  turn_.reset();
  dark_since_ = dark_since_.value_or(now);
  tables_.play_queued();
  playing_ = {.order = std::move(order)};
  last_order_ = {};
  drain_ = {};
  timer_ = host_.now();
}

// While a schedule plays.

void CircuitController::play() {
  Playing& own = *playing_;
  const cluster::RackTraffic now = waiting();
  if (own.order.is_early && shares_a_pair(own.order.need, now)) {
    own.order.is_early = false;
  }
  if (!own.is_lit && !player_.in_first_dark()) {
    on_first_light();
  }
  if (own.is_lit && own.order.stands) {
    player_.end_at_once();
  } else if (!host_.has_asked() && is_outdated(now)) {
    tables_.abort();
  } else if (own.is_lit && own.order.is_early) {
    own.is_paused = true;  // Its first slots wait for the first byte.
    return;
  } else if (std::exchange(own.is_paused, false)) {
    player_.restart_clock();
  } else if (host_.now() >= player_.due() && !stretches(now)) {
    player_.end_interval();
  } else {
    timer_ = own.overdue ? own.stretched_until : player_.due();
    look_past_the_end(now);
    return;
  }
  timer_ = host_.now();
  if (!player_.playing()) {
    playing_.reset();
  }
}

bool CircuitController::is_outdated(const cluster::RackTraffic& waiting) const {
  const CircuitOrder& order = playing_->order;
  const Picoseconds now = kernel_.now();
  const CircuitCounts last(player_.last_lights());
  const bool leaves_out = std::ranges::any_of(waiting | std::views::keys, [&](auto racks) {
    return last.at(racks) == 0 && !order.matrix.contains(racks);
  });
  if (order.is_early) {
    return leaves_out || (!order.stands && !CircuitCounts(player_.lights()).joins_all(waiting));
  }
  if (!playing_->is_lit) {  // The ranks of a job do not all begin in one instant.
    return leaves_out && !order.need.empty() && now < *dark_since_ + share_of(clock_.dark(), 0.25);
  }
  if (!shares_a_pair(order.need, waiting)) {
    return !shares_a_pair(order.need, unsent());
  }
  // A long schedule gives way to one that lights every pair at once, so that none can starve.
  const Picoseconds change = (clock_.dark() + clock_.solving(racks_, tables_.most_pairs())) * 4;
  return leaves_out && now + change < clock_.period * player_.end().value() &&
         degree_of(waiting) <= order.switches;
}

/// Packets come to a circuit no faster than their senders let them. What a slot leaves would cost
/// another δ, so it may last up to that much longer.
bool CircuitController::stretches(const cluster::RackTraffic& waiting) {
  Playing& own = *playing_;
  const Cycle now = host_.now();
  if (own.overdue && now < own.stretched_until) {
    return true;
  }
  const ocs::Units lacks = player_.shortfall(waiting);
  const Cycles spent = now - own.overdue.value_or(now);
  const bool is_stuck = lacks >= own.lacked && clock_.period * spent.value() > round_trip_;
  const Cycles more = std::max(clock_.tick * lacks.value(), Cycles(spent.value() / 4));
  if (lacks == ocs::Units() || is_stuck || spent + more > clock_.tick * clock_.delta.value()) {
    own.overdue.reset();
    return false;
  }
  own.overdue = now - spent;
  own.lacked = lacks;
  own.stretched_until = now + more;
  return true;
}

/// With no solver the circuits would have come `delay_` sooner, to any job that needed them then.
void CircuitController::on_first_light() {
  const Picoseconds now = kernel_.now();
  for (auto& [job, own] : cluster_.itineraries) {
    if (shares_a_pair(playing_->order.matrix, own.under_way())) {
      own.solver_waits.back() += std::min(delay_, now - own.since());
    }
  }
  playing_->is_lit = true;
  stays_until_ = now + share_of(clock_.dark(), 0.5);
  delay_ = {};
  dark_since_.reset();
}

/// The next order is solved while this one plays, but late, when most of its traffic is known.
void CircuitController::look_past_the_end(const cluster::RackTraffic& waiting) {
  const CircuitOrder& own = playing_->order;
  const Picoseconds end =
      own.stands ? clock_.period * player_.due().value() : clock_.period * player_.end().value();
  const Picoseconds from = beyond(end, clock_.solving(racks_, tables_.most_pairs()) * 2);
  if (kernel_.now() < from) {
    wake_at(from);
    return;
  }
  if (tables_.has_queued() || host_.has_asked() || (own.is_early && !own.stands)) {
    return;
  }
  const auto rest = [&](const cluster::RackTraffic& traffic) {
    return own.stands ? traffic : player_.unplanned(traffic);
  };
  if (const std::optional<CircuitOrder> order = planner_.plan(
          {std::max(end, kernel_.now()), player_.last_lights(), rest(waiting), rest(unsent())})) {
    queue(*order);
  }
}

}  // namespace weft::experiments
