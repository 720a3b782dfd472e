#include "model/transport/flow/solver.hpp"

#include <algorithm>
#include <cmath>

#include "model/core/errors.hpp"

namespace weft::flow {
namespace {

/// From this many flows on, changes wait for this share of their flow's time.
constexpr std::size_t kCrowd = 64;
constexpr double kPatience = 1.0 / 256;
/// A link loses efficiency only if it holds flows back by more than rounding does.
constexpr double kTie = 1 + 1e-6;
/// Marks a flow's cap among the links' levels.
constexpr std::uint32_t kCap = 1U << 31U;
/// In picoseconds: about a hundred days.
constexpr double kLatest = 9e18;
/// Of a link's rate.
constexpr double kStarved = 1e-4;

}  // namespace

double Efficiency::with(double flows) const {
  constexpr double kDoublings = 4;
  // Libraries differ in a logarithm's last bit, so this one is straight between powers of two.
  int exponent = 0;
  const double fraction = std::frexp(flows / 2, &exponent);
  return few + (many - few) * std::clamp((exponent + 2 * fraction - 2) / kDoublings, 0.0, 1.0);
}

Solver::Solver(Kernel& kernel) : events_(kernel.events()) { kernel.attach_late(*this); }

LinkIndex Solver::add_link(Rate rate, Efficiency efficiency) {
  links_.push_back({rate, efficiency});
  return links() - 1;
}

void Solver::set_rate(LinkIndex link, Rate rate) {
  links_[link].rate = rate;
  solve_by(link, 0);
}

void Solver::start(Flow flow) {
  const double bytes = flow.piece.bytes;
  const FlowIndex index =
      flows_.add({.flow = std::move(flow), .began = now(), .counted = now(), .left = bytes});
  Active& active = flows_[index];
  filling_.resize(std::max<std::size_t>(filling_.size(), index + 1));
  active.places.reserve(active.flow.uses.size());
  double alone = 0;
  for (const auto& [number, share] : active.flow.uses) {
    Link& link = links_[number];
    link.members.push_back({index, static_cast<std::uint32_t>(active.places.size()), share});
    active.places.push_back(static_cast<std::uint32_t>(link.members.size() - 1));
    alone = std::max(alone, link.rate > 0 ? bytes * share / link.rate : 0);
  }
  ++active_;
  solve_by(active.flow.uses.front().link, alone);
}

double Solver::left(const Active& active) const {
  return std::max(0.0, active.left - active.rate * real(now() - active.counted));
}

double Solver::carried_in_part(LinkIndex link) const {
  double bytes = 0;
  for (const Member& member : links_[link].members) {
    bytes += member.share * (flows_[member.flow].flow.piece.bytes - left(flows_[member.flow]));
  }
  return bytes;
}

Rate Solver::load(LinkIndex link) const {
  Rate rate = 0;
  for (const Member& member : links_[link].members) {
    rate += member.share * flows_[member.flow].rate;
  }
  return rate;
}

void Solver::solve_by(LinkIndex number, double patience) {
  Link& link = links_[number];
  const Picoseconds due =
      now() + Picoseconds(link.crowded ? std::llround(patience * kPatience) : 0);
  if (due < link.due && !link.members.empty()) {
    link.due = due;
    dues_.emplace(due, number);
  }
}

void Solver::plan_end(FlowIndex index) {
  Active& active = flows_[index];
  const double time = active.left > 0 ? std::ceil(active.left / active.rate) : 0;
  const bool ends = real(now()) + time <= kLatest;
  // What heavier flows starve gets a new rate when they end.
  const auto is_starved_on = [&](const Use& use) {
    return active.rate * use.share <= kStarved * links_[use.link].rate;
  };
  if (!ends &&
      (active.rate == active.flow.cap || !std::ranges::all_of(active.flow.uses, is_starved_on))) {
    throw BadInput("the run lasts more than 100 days; allowed: smaller sizes, or faster links");
  }
  active.ends = ends ? now() + Picoseconds(std::llround(time)) : kEndOfTime;
  if (active.ends != kEndOfTime) {
    ends_.emplace(active.ends, index);
  }
}

Picoseconds Solver::next_time() const {
  return std::min(ends_.empty() ? kEndOfTime : ends_.top().first,
                  dues_.empty() ? kEndOfTime : dues_.top().first);
}

/// Flows that end let the events run first, as those may start others in the same instant.
Picoseconds Solver::run_until(Picoseconds time) {
  while (!ends_.empty() && ends_.top().first == time) {
    const FlowIndex index = ends_.top().second;
    ends_.pop();
    if (flows_[index].ends == time) {
      drain(index);
    }
  }
  if (events_.next() > time && !dues_.empty() && dues_.top().first == time) {
    solve();
  }
  drop_stale_timers();
  return time;
}

void Solver::drop_stale_timers() {
  while (!ends_.empty() && flows_[ends_.top().second].ends != ends_.top().first) {
    ends_.pop();
  }
  while (!dues_.empty() && links_[dues_.top().second].due != dues_.top().first) {
    dues_.pop();
  }
}

void Solver::drain(FlowIndex index) {
  Active& active = flows_[index];
  Flow& flow = active.flow;
  for (const auto& [link, share] : flow.uses) {
    links_[link].carried += share * flow.piece.bytes;
  }
  const double lasted = real(now() - std::exchange(active.began, now()));
  if (const std::optional<Piece> next = flow.on_drained()) {
    if (std::exchange(flow.piece, *next).weight != next->weight) {
      solve_by(flow.uses.front().link, lasted);
    }
    active.left = next->bytes;
    active.counted = now();
    plan_end(index);
    return;
  }
  for (std::size_t use = 0; use < flow.uses.size(); ++use) {
    std::vector<Member>& members = links_[flow.uses[use].link].members;
    const Member last = members[active.places[use]] = members.back();
    flows_[last.flow].places[last.use] = active.places[use];
    members.pop_back();
    solve_by(flow.uses[use].link, lasted);
  }
  active.ends = kEndOfTime;
  flows_.take(index);
  --active_;
}

void Solver::gather(LinkIndex link) {
  if (std::exchange(links_[link].solved, solutions_) != solutions_) {
    links_[link].due = kEndOfTime;
    touched_links_.push_back(link);
  }
}

void Solver::solve() {
  ++solutions_;
  for (; !dues_.empty() && dues_.top().first == now(); dues_.pop()) {
    if (links_[dues_.top().second].due != now()) {
      continue;
    }
    touched_links_.clear();
    touched_flows_.clear();
    gather(dues_.top().second);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (std::size_t next = 0; next < touched_links_.size(); ++next) {
      for (const Member& member : links_[touched_links_[next]].members) {
        Active& active = flows_[member.flow];
        if (std::exchange(active.solved, solutions_) != solutions_) {
          touched_flows_.push_back(member.flow);
          filling_[member.flow] = {active.flow.piece.weight, -1};
          for (const Use& use : active.flow.uses) {
            gather(use.link);
          }
        }
      }
    }
    fill();
  }
}

std::optional<double> Solver::level(const Link& link) const {
  Rate free = link.rate;
  double rising = 0;
  for (const Member& member : link.members) {
    const auto [weight, rate] = filling_[member.flow];
    if (rate < 0) {
      rising += member.share * weight;
    } else {
      free -= member.share * rate;
    }
  }
  return rising > 0 ? std::optional(std::max(0.0, free) / rising) : std::nullopt;
}

/// All flows rise together, and each stops at its cap or when one of its links fills. A link's
/// level only rises as flows stop, so an old one is checked when it comes first.
void Solver::fill() {
  const auto key = [](const Link& link, double at) {
    return link.efficiency.is_whole() ? at : at * kTie;
  };
  levels_.clear();
  for (const LinkIndex number : touched_links_) {
    Link& link = links_[number];
    link.crowded = touched_flows_.size() >= kCrowd;
    if (const std::optional<double> at = level(link)) {
      levels_.emplace_back(key(link, *at), number);
    }
  }
  for (const FlowIndex index : touched_flows_) {
    if (const Rate cap = flows_[index].flow.cap; cap != kUnlimited) {
      levels_.emplace_back(cap / filling_[index].weight, index | kCap);
    }
  }
  std::ranges::make_heap(levels_, std::greater<>());

  std::size_t rising = touched_flows_.size();
  const auto stop = [&](FlowIndex index, double at) {
    if (Filling& flow = filling_[index]; flow.rate < 0) {
      flow.rate = std::min(at * flow.weight, flows_[index].flow.cap);
      --rising;
    }
  };
  while (rising > 0) {
    std::ranges::pop_heap(levels_, std::greater<>());
    const auto [first, number] = levels_.back();
    levels_.pop_back();
    if ((number & kCap) != 0) {
      stop(number ^ kCap, first);
    } else if (const std::optional<double> at = level(links_[number]); !at) {
      continue;
    } else if (key(links_[number], *at) > first * (1 + 1e-12)) {
      levels_.emplace_back(key(links_[number], *at), number);
      std::ranges::push_heap(levels_, std::greater<>());
    } else {
      double sharers = 0;
      for (const Member& member : links_[number].members) {
        sharers += member.share;
      }
      const double passed = *at * links_[number].efficiency.with(sharers);
      for (const Member& member : links_[number].members) {
        stop(member.flow, passed);
      }
    }
  }

  for (const FlowIndex index : touched_flows_) {
    Active& active = flows_[index];
    if (filling_[index].rate != active.rate) {
      active.left = left(active);
      active.counted = now();
      active.rate = filling_[index].rate;
      plan_end(index);
    }
  }
}

}  // namespace weft::flow
