#include "model/replay/player.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>
#include <string>

#include "model/core/errors.hpp"

namespace weft::replay {
namespace {

using Kind = workloads::TraceNode::Kind;

constexpr std::size_t kMostWaitsShown = 8;
constexpr std::size_t kLongestNameNoted = 200;

}  // namespace

Player::Player(const Plan& plan, const Stage& stage, Turns turns)
    : plan_(plan),
      events_(stage.events),
      journal_(stage.journal),
      transfers_(plan, stage, std::bind_front(&Player::share_done, this)),
      progress_(plan.exchanges().size()),
      queues_(plan.groups().size()) {
  for (std::uint32_t gpu = 0; gpu < plan.gpus(); ++gpu) {
    const workloads::Trace& trace = plan.trace(gpu);
    const std::span first_calls = plan.graph(gpu).first_in_streams();
    ranks_.push_back({.awaited = std::vector<std::uint32_t>(trace.nodes.size()),
                      .streams = Streams(trace, turns),
                      .next_calls = {first_calls.begin(), first_calls.end()}});
    std::ranges::transform(trace.nodes, ranks_[gpu].awaited.begin(),
                           &workloads::TraceNode::dependencies);
  }
}

void Player::start_at(Picoseconds time) {
  events_.at(time, [this] {
    for (Party party; party.gpu < static_cast<std::uint16_t>(ranks_.size()); ++party.gpu) {
      for (party.node = 0; party.node < ranks_[party.gpu].awaited.size(); ++party.node) {
        if (ranks_[party.gpu].awaited[party.node] == 0) {
          make_ready(party);
        }
      }
    }
  });
}

void Player::make_ready(Party party) {
  const std::vector<workloads::TraceNode>& nodes = plan_.trace(party.gpu).nodes;
  if (nodes[party.node].kind != Kind::kCall || nodes[party.node].stream == 0) {
    join_stream(party);
    return;
  }
  Rank& rank = ranks_[party.gpu];
  for (std::uint32_t& next = rank.next_calls[nodes[party.node].stream];
       next != Graph::kNone && rank.awaited[next] == 0;
       next = plan_.graph(party.gpu).next_in_stream(nodes[next].call)) {
    join_stream({party.gpu, next});
  }
}

void Player::join_stream(Party party) {
  if (ranks_[party.gpu].streams.join(party.node)) {
    start(party);
  }
}

/// The node completes in a later event, however little time it takes.
void Player::start(Party party) {
  switch (plan_.trace(party.gpu).nodes[party.node].kind) {
    case Kind::kHost:
      work(party, Activity::kHost);
      break;
    case Kind::kCompute:
      work(party, Activity::kCompute);
      break;
    case Kind::kBlindCall:
      work(party, Activity::kCommunication);
      break;
    case Kind::kCall:
      if (journal_ != nullptr) {
        ranks_[party.gpu].calls[party.node] = events_.now();
      }
      if (const std::uint32_t exchange = plan_.exchange_of(party);
          plan_.exchanges()[exchange].is_message()) {
        reach_message(party, exchange);
      } else {
        reach_collective(party, exchange);
      }
  }
}

void Player::work(Party party, Activity activity) {
  const Picoseconds end = events_.now() + plan_.trace(party.gpu).nodes[party.node].duration;
  ledger(party).begin(activity, events_.now());
  events_.at(end, [this, gpu = party.gpu, activity, node = party.node] {
    complete({gpu, node}, activity);
  });
}

void Player::reach_message(Party party, std::uint32_t exchange) {
  const std::vector<Party>& parties = plan_.exchanges()[exchange].parties;
  Progress& progress = progress_[exchange];
  ++progress.arrived;
  if (party.gpu == parties[0].gpu) {
    progress.started = true;
    transfers_.start(exchange);
    if (progress.arrived == 2) {
      stop_waiting(parties[1]);
    }
  } else if (progress.landed) {
    events_.at(events_.now(), [this, party] { complete(party, Activity::kCommunication); });
  }
  ledger(party).begin(progress.started ? Activity::kCommunication : Activity::kWaiting,
                      events_.now());
}

void Player::reach_collective(Party party, std::uint32_t exchange) {
  const Exchange& collective = plan_.exchanges()[exchange];
  ledger(party).begin(Activity::kWaiting, events_.now());
  if (++progress_[exchange].arrived == collective.parties.size()) {
    queues_[collective.group].push_back(exchange);
    if (queues_[collective.group].size() == 1) {
      start_collective(exchange);
    }
  }
}

void Player::start_collective(std::uint32_t exchange) {
  for (const Party party : plan_.exchanges()[exchange].parties) {
    stop_waiting(party);
  }
  transfers_.start(exchange);
}

void Player::stop_waiting(Party party) {
  ledger(party).end(Activity::kWaiting, events_.now());
  ledger(party).begin(Activity::kCommunication, events_.now());
}

void Player::share_done(std::uint32_t exchange, std::uint32_t place) {
  const Exchange& shared = plan_.exchanges()[exchange];
  Progress& progress = progress_[exchange];
  if (shared.is_message()) {
    progress.landed = progress.landed || place == 1;
    if (place == 1 && progress.arrived < 2) {
      return;
    }
  } else if (++progress.done == shared.parties.size()) {
    std::deque<std::uint32_t>& queue = queues_[shared.group];
    queue.pop_front();
    if (!queue.empty()) {
      start_collective(queue.front());
    }
  }
  complete(shared.parties[place], Activity::kCommunication);
}

void Player::note(Party party, Activity activity) {
  const workloads::Trace& trace = plan_.trace(party.gpu);
  const workloads::TraceNode& node = trace.nodes[party.node];
  const auto call = ranks_[party.gpu].calls.extract(party.node);
  const bool on_host = activity == Activity::kHost;
  const std::string_view on_gpu = activity == Activity::kCompute ? "computing" : "in a call";
  journal_->add({on_host ? "host" : "GPU", party.gpu}, on_host ? "host work" : on_gpu,
                call ? call.mapped() : events_.now() - node.duration, events_.now(),
                trace.names[node.name].substr(0, kLongestNameNoted));
}

void Player::complete(Party party, Activity activity) {
  if (journal_ != nullptr) {
    note(party, activity);
  }
  Rank& rank = ranks_[party.gpu];
  rank.ledger.end(activity, events_.now());
  rank.awaited[party.node] = kDone;
  ++nodes_done_;
  if (const std::optional<std::uint32_t> next = rank.streams.leave(party.node)) {
    start({party.gpu, *next});
  }
  for (const std::uint32_t next : plan_.graph(party.gpu).successors(party.node)) {
    if (--rank.awaited[next] == 0) {
      make_ready({party.gpu, next});
    }
  }
}

std::vector<Ledger> Player::finish() const {
  std::vector<Ledger> ledgers;
  for (Party party; party.gpu < static_cast<std::uint16_t>(ranks_.size()); ++party.gpu) {
    const Rank& rank = ranks_[party.gpu];
    for (party.node = 0; party.node < rank.awaited.size(); ++party.node) {
      if (rank.awaited[party.node] != kDone) {
        report_deadlock(party);
      }
    }
    ledgers.push_back(rank.ledger);
  }
  return ledgers;
}

bool Player::reached(Party party) const {
  const std::uint32_t awaited = ranks_[party.gpu].awaited[party.node];
  return awaited == kDone ||
         (awaited == 0 && ranks_[party.gpu].streams.holder(party.node) == party.node);
}

/// The call that was reached and never ended, and behind which this unfinished node waits.
Party Player::blocking_call(Party party) const {
  const Rank& rank = ranks_[party.gpu];
  const workloads::Trace& trace = plan_.trace(party.gpu);
  while (!reached(party)) {
    if (rank.awaited[party.node] == 0) {
      party.node =
          rank.streams.holder(party.node).value_or(rank.next_calls[trace.nodes[party.node].stream]);
    } else {
      party.node =
          *std::ranges::find_if(trace.dependencies_of(party.node),
                                [&](std::uint32_t node) { return rank.awaited[node] != kDone; });
    }
  }
  return party;
}

/// Follows who waits for whom until the chain closes.
void Player::report_deadlock(Party stuck) const {
  std::vector<std::string> waits;
  std::set<std::pair<std::uint16_t, std::uint32_t>> seen;
  for (Party call = blocking_call(stuck); seen.emplace(call.gpu, call.node).second;) {
    const std::vector<Party>& parties = plan_.exchanges()[plan_.exchange_of(call)].parties;
    const auto late = std::ranges::find_if(parties, [&](Party each) { return !reached(each); });
    if (late == parties.end()) {
      waits.push_back(plan_.origin(call) + " waits for the fabric");
      break;
    }
    const Party waiting = std::exchange(call, blocking_call(*late));
    if (seen.size() <= kMostWaitsShown) {
      waits.push_back(fmt::format(
          "{} waits for {}, which {} node {}", plan_.origin(waiting), plan_.origin(*late),
          ranks_[late->gpu].awaited[late->node] == 0 ? "cannot have its stream before the end of"
                                                     : "depends on",
          plan_.trace(call.gpu).nodes[call.node].id));
    }
  }
  if (seen.size() > waits.size()) {
    waits.push_back(fmt::format("({} more)", seen.size() - waits.size()));
  }
  throw CheckFailed(fmt::format("deadlock:\n  {}", fmt::join(waits, "\n  ")));
}

}  // namespace weft::replay
