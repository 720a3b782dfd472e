// Holds a scheduler's requests to the rules of docs/blocks/nic-corundum.md.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "model/core/errors.hpp"
#include "tests/corundum/engine.hpp"

namespace weft::corundum {

inline constexpr unsigned kQueues = 512;
inline constexpr unsigned kTags = 24;
inline constexpr double kPeriodNs = 6.4;
/// Requests that are decided, and that the engine has not taken.
inline constexpr unsigned kDecided = 5;

constexpr double bytes_in(unsigned mbps, std::uint64_t cycles) {
  return mbps * kPeriodNs * static_cast<double>(cycles) / 8000;
}

/// What a queue may send at once beyond its rate, without the packets that it has asked for.
constexpr unsigned burst_bytes(unsigned mbps) { return 4096 + mbps; }

inline void check(bool holds, std::string_view rule) {
  if (!holds) {
    throw CheckFailed(fmt::format("the scheduler broke the rule: {}", rule));
  }
}

/// Each function throws `CheckFailed` when a rule is broken.
class Checker {
 public:
  explicit Checker(unsigned mtu) : mtu_(mtu) {}

  void set_enabled(unsigned queue, bool enabled) {
    queues_.at(queue).enabled = enabled;
    queues_.at(queue).may_follow = kDecided;
  }

  void set_rate(std::uint64_t now, unsigned queue, unsigned mbps) {
    Queue& state = queues_.at(queue);
    pay(now, state);
    state.mbps = mbps;
    state.burst = std::max(state.burst, burst_bytes(mbps));
  }

  void see_offer(const std::optional<Request>& offer, bool ready) {
    check(!waiting_ || offer == waiting_, "a request stays until it is taken");
    waiting_ = ready ? std::nullopt : offer;
    if (offer && ready) {
      Queue& state = queues_.at(offer->queue);
      check(offer->tag < kTags && in_flight_.emplace(offer->tag, offer->queue).second,
            "a request has a free tag");
      check(state.enabled || state.may_follow-- > 0, "a disabled queue gets no request");
      state.most_in_flight = std::max(state.most_in_flight, ++state.in_flight);
    }
  }

  void see_packet(std::uint64_t now, const Engine::Packet& packet) {
    Queue& state = queues_.at(packet.queue);
    pay(now, state);
    if (state.mbps != 0) {
      state.excess += packet.length;
      check(state.excess <= state.burst + (state.most_in_flight + kDecided) * mtu_,
            "a queue keeps to its rate");
    }
  }

  void see_status(const Status& status) {
    --queues_.at(in_flight_.extract(status.tag).mapped()).in_flight;
  }

 private:
  struct Queue {
    bool enabled = false;
    int may_follow = 0;
    unsigned mbps = 0;
    unsigned burst = 0;
    unsigned in_flight = 0;
    unsigned most_in_flight = 0;
    double excess = 0;  ///< Of bytes over the rate, in the worst span that ends at `paid`.
    std::uint64_t paid = 0;
  };

  static void pay(std::uint64_t now, Queue& state) {
    state.excess = std::max(0.0, state.excess - bytes_in(state.mbps, now - state.paid));
    state.paid = now;
  }

  unsigned mtu_;
  std::vector<Queue> queues_{kQueues};
  std::map<unsigned, unsigned> in_flight_;  ///< The queue of each tag.
  std::optional<Request> waiting_;
};

}  // namespace weft::corundum
