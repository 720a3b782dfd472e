// Turns messages into the solver's flows.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <optional>
#include <tuple>

#include "model/core/ring.hpp"
#include "model/topology/route.hpp"
#include "model/transport/flow/solver.hpp"

namespace weft::flow {

/// What a NIC rate limiter does for one job, as a fluid sees it.
class Sender {
 public:
  /// The shortest remaining phase goes first.
  struct Ranking {
    double reference = 0;  ///< Each halving of the bytes left from this adds a priority.
    Rate patience = 0;     ///< A phase that is slower than this ages.
  };
  /// F = `slope` × r + `intercept`, where r is the share of the phase that has been sent.
  struct Mlcc {
    double slope = 0;
    double intercept = 1;
    std::optional<Bytes> max_bytes;  ///< Else it is learnt.
    Picoseconds gap;                 ///< A longer silence starts a phase.
    double decay = 0;                ///< Of what it has learnt, in each phase.
    bool shares = false;             ///< F is divided among the host's flows.
    std::optional<Ranking> ranking;
  };
  struct Terms {
    Rate cap = kUnlimited;  ///< Of each flow.
    unsigned priority = 0;
    std::optional<Mlcc> mlcc;
  };

  Terms terms;

  void wake(Picoseconds now);
  void rest(Picoseconds now);
  /// The next part of `left`. For each byte of it, the host sends `share`.
  [[nodiscard]] Piece next_piece(Picoseconds now, double left, double share) const;
  void count(double bytes) { sent_ += bytes; }

 private:
  [[nodiscard]] unsigned rank(const Ranking& ranking, Picoseconds now, double sent,
                              double most) const;

  double sent_ = 0;  ///< In this phase.
  double most_ = 0;
  std::uint32_t active_ = 0;
  Picoseconds quiet_since_;
  Picoseconds phase_start_;
};

/// Adds up bytes link by link.
class Loads {
 public:
  void add(LinkIndex link, double bytes);
  /// Of one message.
  void note(double bytes) { largest_ = std::max(largest_, bytes); }

  [[nodiscard]] double largest() const { return largest_; }
  /// Starts again, and returns the loads for each byte of the largest message.
  std::vector<Use> take();

 private:
  std::vector<double> bytes_;
  std::vector<bool> listed_;
  std::vector<LinkIndex> used_;
  double largest_ = 0;
};

/// The messages of one route drain one after the other, as one flow.
class Pipes {
 public:
  struct Message {
    double bytes = 0;
    std::function<void()> on_drained;  ///< It may only add events.
  };
  struct Path {
    std::vector<Use> uses;
    Rate cap = kUnlimited;
    Sender* sender = nullptr;
    double host_share = 1;  ///< What that sends for each byte.
  };

  Pipes(Solver& solver, const EventQueue& events) : solver_(solver), events_(events) {}

  /// `path` is called unless the route is still sending.
  void send(Route route, Message message, const std::function<Path()>& path);
  /// As a flow of its own.
  void send(Message message, Path path) { open(std::move(message), std::move(path), {}); }

 private:
  using Key = std::tuple<std::uint32_t, std::uint32_t, collective::Way, std::uint32_t>;
  struct Pipe {
    Ring<Message> messages;
    double piece = 0;
    Sender* sender = nullptr;
    double host_share = 1;
    std::optional<Key> key;
  };

  void open(Message message, Path path, std::optional<Key> key);
  Piece cut(Pipe& pipe) const;
  std::optional<Piece> on_drained(std::uint32_t number);

  Solver& solver_;
  const EventQueue& events_;
  Pool<Pipe> pipes_;
  boost::unordered_flat_map<Key, std::uint32_t> sending_;
};

/// Returns an action that does `then` when it has been called `count` times.
inline std::function<void()> after(std::size_t count, std::function<void()> then) {
  return [state = std::make_shared<std::pair<std::size_t, std::function<void()>>>(
              count, std::move(then))] {
    if (--state->first == 0) {
      state->second();
    }
  };
}

}  // namespace weft::flow
