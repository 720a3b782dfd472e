#include "model/cluster/runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>
#include <string>

#include "model/core/errors.hpp"

namespace weft::cluster {
namespace {

using Kind = workload::TraceNode::Kind;

constexpr std::size_t kMostWaitsShown = 8;
constexpr std::size_t kLongestNameNoted = 200;

}  // namespace

Runner::Runner(Cluster& cluster, const Job& job, Picoseconds origin,
               std::function<void()> on_finished)
    : job_(job),
      workload_(job.workload),
      events_(cluster.events()),
      journal_(cluster.kernel.journal()),
      origin_(origin),
      on_finished_(std::move(on_finished)),
      duration_(workload_.duration),
      result_{.name = job.name,
              .gpus = job.gpus,
              .start = job.start,
              .ranks = std::vector<Ledger>(workload_.players())},
      exchanges_(cluster, job, result_, std::bind_front(&Runner::share_done, this)),
      queues_(workload_.groups) {
  for (std::uint32_t rank = 0; rank < workload_.players(); ++rank) {
    ranks_.push_back({.streams = Streams(workload_.trace(rank), workload_.turns)});
  }
  events_.at(origin + job.start, [this] { begin_iteration(); });
}

void Runner::begin_iteration() {
  iteration_start_ = events_.now();
  exchanges_.transport().begin_iteration();
  nodes_left_ = workload_.nodes();
  progress_.assign(workload_.exchanges.size(), {});
  for (std::uint32_t rank = 0; rank < ranks_.size(); ++rank) {
    const std::vector<workload::TraceNode>& nodes = workload_.trace(rank).nodes;
    const std::span first_calls = workload_.graph(rank).first_in_streams();
    ranks_[rank].next_calls.assign(first_calls.begin(), first_calls.end());
    ranks_[rank].awaited.resize(nodes.size());
    std::ranges::transform(nodes, ranks_[rank].awaited.begin(), &workload::TraceNode::dependencies);
  }
  if (nodes_left_ == 0) {
    end_nodes();
  }
  for (Party party; party.rank < ranks_.size(); ++party.rank) {
    for (party.node = 0; party.node < ranks_[party.rank].awaited.size(); ++party.node) {
      if (workload_.trace(party.rank).nodes[party.node].dependencies == 0) {
        make_ready(party);
      }
    }
  }
}

void Runner::end_nodes() {
  if (workload_.epilogue) {
    exchanges_.start(*workload_.epilogue);
  } else {
    end_iteration();
  }
}

workload::Parallelism Runner::kind_of(Party party) const {
  const workload::Trace& trace = workload_.trace(party.rank);
  return trace.nodes[party.node].kind == Kind::kCall ? trace.call_of(party.node).kind
                                                     : workload::Parallelism();
}

void Runner::end_iteration() {
  exchanges_.transport().end_iteration();
  result_.iterations.push_back(events_.now() - iteration_start_);
  result_.end = events_.now() - origin_;
  if (result_.iterations.size() < workload_.iterations) {
    events_.at(events_.now(), [this] { begin_iteration(); });
    return;
  }
  for (const Ledger& rank : result_.ranks) {
    result_.compute += Picoseconds(rank.spent(Activity::kCompute).value() / ranks_.size());
  }
  if (workload_.in_step()) {
    on_finished_();
  } else {  // The check of the last collective's outputs is still to come in this instant.
    events_.at(events_.now(), on_finished_);
  }
}

void Runner::make_ready(Party party) {
  const std::vector<workload::TraceNode>& nodes = workload_.trace(party.rank).nodes;
  if (nodes[party.node].kind != Kind::kCall || nodes[party.node].stream == 0) {
    join_stream(party);
    return;
  }
  Rank& rank = ranks_[party.rank];
  for (std::uint32_t& next = rank.next_calls[nodes[party.node].stream];
       next != workload::Graph::kNone && rank.awaited[next] == 0;
       next = workload_.graph(party.rank).next_in_stream(nodes[next].call)) {
    join_stream({party.rank, next});
  }
}

void Runner::join_stream(Party party) {
  if (ranks_[party.rank].streams.join(party.node)) {
    start(party);
  }
}

/// The node completes in a later event, however little time it takes.
void Runner::start(Party party) {
  if (journal_ != nullptr) {
    ranks_[party.rank].open[party.node] = events_.now();
  }
  switch (workload_.trace(party.rank).nodes[party.node].kind) {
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
      if (const std::uint32_t exchange = workload_.exchange_of(party);
          workload_.exchanges[exchange].is_message()) {
        reach_message(party, exchange);
      } else {
        reach_collective(party, exchange);
      }
  }
}

void Runner::work(Party party, Activity activity) {
  Picoseconds end = events_.now();
  ledger(party).begin(activity, end);
  // Time passes here if `duration_` reads a block's register.
  end += duration_ ? duration_(party.node, static_cast<std::uint32_t>(result_.iterations.size()))
                   : workload_.trace(party.rank).nodes[party.node].duration;
  // The capture is narrow, so that the event needs no allocation.
  const std::uint32_t packed = party.rank * kActivities + static_cast<std::uint32_t>(activity);
  events_.at(std::max(end, events_.now()), [this, packed, node = party.node] {
    complete({packed / kActivities, node}, static_cast<Activity>(packed % kActivities));
  });
}

void Runner::reach_message(Party party, std::uint32_t exchange) {
  const std::vector<Party>& parties = workload_.exchanges[exchange].parties;
  Progress& progress = progress_[exchange];
  ++progress.arrived;
  if (party.rank == parties[0].rank) {
    progress.started = true;
    exchanges_.start(exchange);
    if (progress.arrived == 2) {
      stop_waiting(parties[1]);
    }
  } else if (progress.landed) {
    events_.at(events_.now(), [this, party] { complete(party, Activity::kCommunication); });
  }
  ledger(party).begin(progress.started ? Activity::kCommunication : Activity::kWaiting,
                      events_.now(), kind_of(party));
}

void Runner::reach_collective(Party party, std::uint32_t exchange) {
  const workload::Exchange& collective = workload_.exchanges[exchange];
  ledger(party).begin(Activity::kWaiting, events_.now());
  if (++progress_[exchange].arrived == collective.parties.size()) {
    queues_[collective.group].push_back(exchange);
    if (queues_[collective.group].size() == 1) {
      start_collective(exchange);
    }
  }
}

void Runner::start_collective(std::uint32_t exchange) {
  for (const Party party : workload_.exchanges[exchange].parties) {
    stop_waiting(party);
  }
  exchanges_.start(exchange);
}

void Runner::stop_waiting(Party party) {
  ledger(party).end(Activity::kWaiting, events_.now());
  ledger(party).begin(Activity::kCommunication, events_.now(), kind_of(party));
}

void Runner::share_done(std::uint32_t exchange, std::uint32_t place) {
  if (exchange == workload_.epilogue) {
    end_iteration();
    return;
  }
  const workload::Exchange& shared = workload_.exchanges[exchange];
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

void Runner::note(Party party, Activity activity) {
  const Picoseconds from = ranks_[party.rank].open.extract(party.node).mapped();
  if (workload_.in_step()) {
    if (job_.track && events_.now() > from) {
      journal_->add(*job_.track, workload_.activities[party.node], from, events_.now());
    }
    return;
  }
  const workload::Trace& trace = workload_.trace(party.rank);
  const workload::TraceNode& node = trace.nodes[party.node];
  if (workload_.fold > 0) {
    std::optional<Picoseconds>& pass = ranks_[party.rank].pass;
    if (activity == Activity::kCompute) {
      pass = pass.value_or(from);
    }
    if (node.ends != workload::Pass::kNone) {
      journal_->add({job_.track ? job_.track->name + ", stage" : "stage", party.rank},
                    workload::kPassNames.at(static_cast<std::size_t>(node.ends)),
                    std::exchange(pass, {}).value_or(from), events_.now());
    }
    return;
  }
  const bool on_host = activity == Activity::kHost;
  const std::string_view on_gpu = activity == Activity::kCompute ? "computing" : "in a call";
  journal_->add({on_host ? "host" : "GPU", job_.gpu_of(party.rank)}, on_host ? "host work" : on_gpu,
                from, events_.now(), trace.names[node.name].substr(0, kLongestNameNoted));
}

void Runner::complete(Party party, Activity activity) {
  if (journal_ != nullptr) {
    note(party, activity);
  }
  Rank& rank = ranks_[party.rank];
  ledger(party).end(activity, events_.now(), kind_of(party));
  rank.awaited[party.node] = kDone;
  ++nodes_done_;
  if (const std::optional<std::uint32_t> next = rank.streams.leave(party.node)) {
    start({party.rank, *next});
  }
  for (const std::uint32_t next : workload_.graph(party.rank).successors(party.node)) {
    if (--rank.awaited[next] == 0) {
      make_ready({party.rank, next});
    }
  }
  if (--nodes_left_ == 0) {
    end_nodes();
  }
}

void Runner::check_finished() const {
  for (Party party; party.rank < ranks_.size(); ++party.rank) {
    const Rank& rank = ranks_[party.rank];
    for (party.node = 0; party.node < rank.awaited.size(); ++party.node) {
      if (rank.awaited[party.node] != kDone) {
        report_deadlock(party);
      }
    }
  }
}

bool Runner::reached(Party party) const {
  const std::uint32_t awaited = ranks_[party.rank].awaited[party.node];
  return awaited == kDone ||
         (awaited == 0 && ranks_[party.rank].streams.holder(party.node) == party.node);
}

/// The call that was reached and never ended, and behind which this unfinished node waits.
Runner::Party Runner::blocking_call(Party party) const {
  const Rank& rank = ranks_[party.rank];
  const workload::Trace& trace = workload_.trace(party.rank);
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
void Runner::report_deadlock(Party stuck) const {
  std::vector<std::string> waits;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  for (Party call = blocking_call(stuck); seen.emplace(call.rank, call.node).second;) {
    const std::vector<Party>& parties = workload_.exchanges[workload_.exchange_of(call)].parties;
    const auto late = std::ranges::find_if(parties, [&](Party each) { return !reached(each); });
    if (late == parties.end()) {
      waits.push_back(workload_.origin(call) + " waits for the fabric");
      break;
    }
    const Party waiting = std::exchange(call, blocking_call(*late));
    if (seen.size() <= kMostWaitsShown) {
      waits.push_back(fmt::format(
          "{} waits for {}, which {} node {}", workload_.origin(waiting), workload_.origin(*late),
          ranks_[late->rank].awaited[late->node] == 0 ? "cannot have its stream before the end of"
                                                      : "depends on",
          workload_.trace(call.rank).nodes[call.node].id));
    }
  }
  if (seen.size() > waits.size()) {
    waits.push_back(fmt::format("({} more)", seen.size() - waits.size()));
  }
  throw CheckFailed(fmt::format("deadlock:\n  {}", fmt::join(waits, "\n  ")));
}

}  // namespace weft::cluster
