// Random doorbells, feedback and back-pressure for a NIC rate limiter.
#pragma once

#include <cstdint>
#include <deque>

#include "tb/random/nic_host.hpp"

namespace weft::tb {

/// Most feedback answers the grants, in order; the rest is made up.
class NicTraffic {
 public:
  NicTraffic(std::uint64_t seed, RandomNicHost& host, const NicScoreboard& scoreboard)
      : rng_(seed), host_(host), scoreboard_(scoreboard) {}

  void new_phase();
  /// Rings no more, and takes every grant.
  void wind_down();
  /// Rings for a few bytes at a time, and takes a grant with this chance in 1,024.
  void trickle(unsigned ready);
  /// Acknowledges all that the flow has in flight, if nothing else waits to be acknowledged.
  void free_window(std::uint16_t flow);

  [[nodiscard]] bool offering() const { return doorbell_waits_ || feedback_waits_; }
  [[nodiscard]] bool done() const { return !offering() && in_flight_.empty(); }
  [[nodiscard]] std::uint64_t grants() const { return grants_; }

  /// Drives one cycle, and takes the transfers that it will have.
  void drive(const nic::Outputs& out, nic::Inputs& in);

 private:
  /// Chances in a cycle or for an event, in 1/1024.
  struct Chances {
    unsigned doorbell = 0;
    unsigned answer = 0;
    unsigned invention = 0;
    unsigned ready = 0;
    unsigned same_flow = 0;
    unsigned wild = 0;
    unsigned mark = 0;
    unsigned trouble = 0;
    unsigned crumb = 0;
    unsigned crowd = 0;  ///< The flow is any of the first `crowd_`, open or not.
    unsigned huge = 0;   ///< So many bytes that a few arrivals add up to 2^32, or to 2^35.
  };
  struct Sent {
    std::uint16_t flow;
    std::uint32_t bytes;
  };

  void flood();
  bool happens(unsigned chance) { return chance != 0 && rng_.below(1024) < chance; }
  std::uint16_t some_flow();
  std::uint32_t some_bytes(std::uint16_t flow, unsigned packet_bits);
  nic::Feedback feedback_for(Sent sent);

  Rng rng_;
  RandomNicHost& host_;
  const NicScoreboard& scoreboard_;
  Chances chances_;
  unsigned message_bits_ = 0;
  unsigned crowd_ = 1;
  unsigned lag_ = 0;  ///< So many grants stay unanswered for longer.
  unsigned stalled_cycles_ = 0;
  std::deque<Sent> in_flight_;
  std::uint16_t last_flow_ = 0;
  bool doorbell_waits_ = false;
  bool feedback_waits_ = false;
  std::uint64_t grants_ = 0;
};

}  // namespace weft::tb
