// Plays every GPU's nodes as their dependencies allow.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "model/replay/ledger.hpp"
#include "model/replay/plan.hpp"
#include "model/replay/streams.hpp"
#include "model/replay/transfers.hpp"

namespace weft::replay {

/// A send starts at once, and its receive ends when the message has landed. A collective starts
/// when all its ranks have reached it and its group is free, and ends on each rank by itself.
/// A node holds its stream until it ends.
class Player {
 public:
  Player(const Plan& plan, const Stage& stage, Turns turns);

  void start_at(Picoseconds time);

  [[nodiscard]] std::uint64_t nodes_done() const { return nodes_done_; }

  /// Call it once the events have run out. Throws `CheckFailed`, saying who waits for whom, unless
  /// all nodes are done.
  [[nodiscard]] std::vector<Ledger> finish() const;

 private:
  static constexpr std::uint32_t kDone = ~std::uint32_t{0};

  struct Rank {
    std::vector<std::uint32_t> awaited;  ///< Each node's dependencies that are left, or `kDone`.
    Streams streams;
    std::vector<std::uint32_t> next_calls;  ///< To join each stream.
    Ledger ledger;
    std::map<std::uint32_t, Picoseconds> calls;  ///< For the journal: since when each is open.
  };
  struct Progress {
    std::uint16_t arrived = 0;
    std::uint16_t done = 0;
    bool started = false;
    bool landed = false;  ///< Of a message.
  };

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

  [[nodiscard]] Ledger& ledger(Party party) { return ranks_[party.gpu].ledger; }
  [[nodiscard]] bool reached(Party party) const;
  [[nodiscard]] Party blocking_call(Party party) const;
  [[noreturn]] void report_deadlock(Party stuck) const;

  const Plan& plan_;
  EventQueue& events_;
  Journal* journal_;
  Transfers transfers_;
  std::vector<Rank> ranks_;
  std::vector<Progress> progress_;                 ///< Of each exchange.
  std::vector<std::deque<std::uint32_t>> queues_;  ///< Of each group: the first is running.
  std::uint64_t nodes_done_ = 0;
};

}  // namespace weft::replay
