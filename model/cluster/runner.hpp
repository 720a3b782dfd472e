// Plays a job's nodes as their dependencies allow. It is the one runner of every workload.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "model/cluster/exchanges.hpp"
#include "model/cluster/ledger.hpp"
#include "model/cluster/streams.hpp"

namespace weft::cluster {

/// A send starts at once, and its receive ends when the message has landed. A collective starts
/// when all its ranks have reached it and its group is free, and ends on each rank by itself.
/// A node holds its stream until it ends.
class Runner {
 public:
  /// The job's start counts from `origin`, which is not in the past.
  Runner(Cluster& cluster, const Job& job, Picoseconds origin, std::function<void()> on_finished);

  [[nodiscard]] std::uint64_t nodes_done() const { return nodes_done_; }
  /// Of what has happened so far.
  [[nodiscard]] const JobResult& result() const { return result_; }

  /// Call it once the events have run out. Throws `CheckFailed`, saying who waits for whom, unless
  /// all nodes are done.
  void check_finished() const;

 private:
  using Party = workload::Party;

  static constexpr std::uint32_t kDone = ~std::uint32_t{0};

  struct Rank {
    std::vector<std::uint32_t> awaited;  ///< Each node's dependencies that are left, or `kDone`.
    Streams streams;
    std::vector<std::uint32_t> next_calls;      ///< To join each stream.
    std::map<std::uint32_t, Picoseconds> open;  ///< For the journal: since when each node is,
    std::optional<Picoseconds> pass;            ///< and the pass of a pipeline's stage.
  };
  struct Progress {
    std::uint32_t arrived = 0;
    std::uint32_t done = 0;
    bool started = false;
    bool landed = false;  ///< Of a message.
  };

  void begin_iteration();
  void end_nodes();
  void end_iteration();
  void make_ready(Party party);
  void join_stream(Party party);
  void start(Party party);
  void work(Party party, Activity activity);
  void reach_message(Party party, std::uint32_t exchange);
  void reach_collective(Party party, std::uint32_t exchange);
  void start_collective(std::uint32_t exchange);
  void stop_waiting(Party party);
  void share_done(std::uint32_t exchange, std::uint32_t place);
  void complete(Party party, Activity activity);
  void note(Party party, Activity activity);

  [[nodiscard]] Ledger& ledger(Party party) { return result_.ranks[party.rank]; }
  [[nodiscard]] workload::Parallelism kind_of(Party party) const;
  [[nodiscard]] bool reached(Party party) const;
  [[nodiscard]] Party blocking_call(Party party) const;
  [[noreturn]] void report_deadlock(Party stuck) const;

  const Job& job_;
  const workload::Workload& workload_;
  EventQueue& events_;
  Journal* journal_;
  Picoseconds origin_;
  std::function<void()> on_finished_;
  decltype(workload::Workload::duration) duration_;
  JobResult result_;
  Exchanges exchanges_;
  std::vector<Rank> ranks_;
  std::vector<Progress> progress_;                 ///< Of each exchange.
  std::vector<std::deque<std::uint32_t>> queues_;  ///< Of each group: the first is running.
  std::uint64_t nodes_done_ = 0;
  std::uint64_t nodes_left_ = 0;  ///< In this iteration.
  Picoseconds iteration_start_;
};

}  // namespace weft::cluster
