// A model of Corundum's transmit engine and of the host's queues, as a scheduler sees them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "tb/random/rng.hpp"

namespace weft::corundum {

struct Request {
  unsigned queue = 0;
  unsigned tag = 0;
  unsigned dest = 0;

  bool operator==(const Request&) const = default;
};

struct Status {
  unsigned tag = 0;
  unsigned length = 0;  ///< 0 if the queue was empty.
};

struct Sizes {
  unsigned smallest = 1514;
  unsigned largest = 1514;
};

/// Times are in cycles.
struct EngineSettings {
  unsigned line_bytes = 64;   ///< In a cycle.
  unsigned fetch = 200;       ///< For a descriptor and its data.
  unsigned completion = 100;  ///< From the line to the status.
  unsigned lateness = 0;      ///< Any status takes up to this much longer, so they overtake.
  unsigned stall_percent = 0;
};

/// A request looks its queue up. If that is empty the status comes at once. Otherwise the packet is
/// fetched, waits for the line and is sent, and the status comes after its completion is written.
class Engine {
 public:
  struct Queue {
    std::uint64_t waiting = 0;
    Sizes sizes;
    std::uint64_t requests = 0;
    std::uint64_t packets = 0;  ///< Taken from the queue.
    std::uint64_t bytes = 0;
  };

  struct Packet {
    unsigned queue = 0;
    unsigned length = 0;
  };

  /// What Ethernet adds to a packet: the preamble, the checksum and the gap.
  static constexpr unsigned kOverhead = 24;

  Engine(unsigned queue_count, const EngineSettings& settings, std::uint64_t seed)
      : queues(queue_count), settings_(settings), rng_(seed) {}

  /// Like Corundum's, it takes a request in every other cycle at most.
  [[nodiscard]] bool ready(std::uint64_t now) {
    return now > last_taken_ + 1 && lookups_.size() + statuses_.size() < kOperations &&
           !rng_.percent(settings_.stall_percent);
  }

  void take(std::uint64_t now, const Request& request) {
    last_taken_ = now;
    lookups_.emplace_back(now + kLookup, request);
    ++queues.at(request.queue).requests;
  }

  /// Returns the packet that leaves its queue in this cycle.
  std::optional<Packet> look_up(std::uint64_t now) {
    if (lookups_.empty() || lookups_.front().first > now) {
      return std::nullopt;
    }
    const Request request = lookups_.front().second;
    lookups_.pop_front();
    Queue& queue = queues.at(request.queue);
    const unsigned late = rng_.between(0, settings_.lateness);
    if (queue.waiting == 0) {
      statuses_.emplace(now + late, Status{request.tag, 0});
      return std::nullopt;
    }
    const unsigned length = rng_.between(queue.sizes.smallest, queue.sizes.largest);
    --queue.waiting;
    ++queue.packets;
    queue.bytes += length;
    const std::uint64_t fetched = (now + settings_.fetch) * settings_.line_bytes;
    line_idle_ += fetched - std::min(fetched, line_free_);
    line_free_ = std::max(line_free_, fetched) + length + kOverhead;
    statuses_.emplace(line_free_ / settings_.line_bytes + settings_.completion + late,
                      Status{request.tag, length});
    return Packet{request.queue, length};
  }

  std::optional<Status> status(std::uint64_t now) {
    if (statuses_.empty() || statuses_.begin()->first > now) {
      return std::nullopt;
    }
    return statuses_.extract(statuses_.begin()).mapped();
  }

  /// The bytes that the line could have carried, before its last packet, and did not.
  [[nodiscard]] std::uint64_t line_idle() const { return line_idle_; }
  [[nodiscard]] bool idle() const { return lookups_.empty() && statuses_.empty(); }

  std::vector<Queue> queues;

 private:
  static constexpr unsigned kOperations = 32;
  static constexpr unsigned kLookup = 6;

  EngineSettings settings_;
  tb::Rng rng_;
  std::uint64_t last_taken_ = 0;
  std::uint64_t line_free_ = 0;  ///< In the time of a byte.
  std::uint64_t line_idle_ = 0;
  std::deque<std::pair<std::uint64_t, Request>> lookups_;
  std::multimap<std::uint64_t, Status> statuses_;
};

}  // namespace weft::corundum
