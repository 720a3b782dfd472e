#include "model/replay/player.hpp"

#include <fmt/format.h>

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
      turns_(turns),
      transfers_(plan, stage, std::bind_front(&Player::share_done, this)),
      ranks_(plan.gpus()),
      progress_(plan.exchanges().size()),
      queues_(plan.groups().size()) {
  for (std::uint32_t gpu = 0; gpu < plan.gpus(); ++gpu) {
    const workloads::Trace& trace = plan.trace(gpu);
    ranks_[gpu].awaited.resize(trace.nodes.size());
    std::ranges::transform(trace.nodes, ranks_[gpu].awaited.begin(),
                           &workloads::TraceNode::dependencies);
    ranks_[gpu].free.resize(1 + std::max(trace.streams, 1U));
  }
}

void Player::start_at(Picoseconds time) {
  events_.at(time, [this] {
    for (Party party; party.gpu < static_cast<std::uint16_t>(ranks_.size()); ++party.gpu) {
      for (party.node = 0; party.node < ranks_[party.gpu].awaited.size(); ++party.node) {
        if (ranks_[party.gpu].awaited[party.node] == 0) {
          start(party);
        }
      }
    }
  });
}

/// The node completes in a later event, however little time it takes.
void Player::start(Party party) {
  const workloads::TraceNode& node = plan_.trace(party.gpu).nodes[party.node];
  const bool serial = turns_ == Turns::kSerial;
  using Resource = std::optional<std::size_t>;
  switch (node.kind) {
    case Kind::kHost:
      work(party, Activity::kHost, serial ? Resource(0) : Resource());
      break;
    case Kind::kCompute:
      work(party, Activity::kCompute,
           serial || node.stream > 0 ? Resource(serial ? 1 : node.stream) : Resource());
      break;
    case Kind::kBlindCall:
      work(party, Activity::kCommunication, Resource());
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

/// A node that waits for its turn is booked from now, as its resource is busy until then.
void Player::work(Party party, Activity activity, std::optional<std::size_t> resource) {
  Picoseconds unshared;
  Picoseconds& free = resource ? ranks_[party.gpu].free[*resource] : unshared;
  free = std::max(free, events_.now()) + plan_.trace(party.gpu).nodes[party.node].duration;
  ledger(party).begin(activity, events_.now());
  events_.at(free, [this, gpu = party.gpu, activity, node = party.node] {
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
  for (const std::uint32_t next : plan_.graph(party.gpu).successors(party.node)) {
    if (--rank.awaited[next] == 0) {
      start({party.gpu, next});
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
  return awaited == 0 || awaited == kDone;
}

/// The call that was reached and never ended, and on which this unfinished node depends.
Party Player::blocking_call(Party party) const {
  const std::vector<std::uint32_t>& awaited = ranks_[party.gpu].awaited;
  while (!reached(party)) {
    party.node = *std::ranges::find_if(plan_.trace(party.gpu).dependencies_of(party.node),
                                       [&](std::uint32_t node) { return awaited[node] != kDone; });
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
      waits.push_back(fmt::format("{} waits for {}, which depends on node {}",
                                  plan_.origin(waiting), plan_.origin(*late),
                                  plan_.trace(call.gpu).nodes[call.node].id));
    }
  }
  if (seen.size() > waits.size()) {
    waits.push_back(fmt::format("({} more)", seen.size() - waits.size()));
  }
  throw CheckFailed(fmt::format("deadlock:\n  {}", fmt::join(waits, "\n  ")));
}

}  // namespace weft::replay
