// An AXI4 manager. Its write addresses and its data run ahead of each other freely.
#pragma once

#include <deque>

#include "tb/random/rng.hpp"
#include "tests/mmu_axi/memory.hpp"

namespace weft::mmu_axi {

class Manager {
 public:
  explicit Manager(std::uint64_t seed) : rng_(seed) {}

  void drive(Link& link) {
    for (const Direction direction : kDirections) {
      offer(link.address[direction], addresses[direction], rng_.percent(habits.idle));
      link.reply[direction].ready = !rng_.percent(habits.stall);
    }
    offer(link.data, beats, rng_.percent(habits.idle));
  }

  /// Call it when the cycle is over.
  static void retire(Link& link) {
    for (Channel<Burst>& address : link.address) {
      address.valid = address.valid && !address.ready;
    }
    link.data.valid = link.data.valid && !link.data.ready;
  }

  Habits habits;
  /// Not yet offered.
  std::array<std::deque<Burst>, 2> addresses;
  std::deque<Beat> beats;

 private:
  template <typename Payload>
  static void offer(Channel<Payload>& channel, std::deque<Payload>& queue, bool idles) {
    if (!channel.valid && !queue.empty() && !idles) {
      channel.valid = true;
      channel.payload = queue.front();
      queue.pop_front();
    }
  }

  tb::Rng rng_;
};

}  // namespace weft::mmu_axi
