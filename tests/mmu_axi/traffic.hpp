// Random bursts of every kind on a rig, and a host that changes the tables under them.
#pragma once

#include "tests/mmu_axi/rig.hpp"

namespace weft::mmu_axi {

class Traffic {
 public:
  /// Maps the pages and the sources. From then on each of the rig's cycles may submit a burst.
  explicit Traffic(Rig& rig);
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;
  ~Traffic() { rig_.in_each_cycle = nullptr; }

  /// Draws how every manager and memory behaves, and the mix of bursts.
  void change_habits();
  /// One action of the host: an invalidation, a mapping, prefetches, or reading something back.
  void act();
  /// Gives a page of the context another target or none, and returns it.
  std::uint64_t change_page(unsigned context);
  /// New habits and actions for about this many cycles.
  void run(std::uint64_t cycles);
  /// Stops submitting, waits for every answer, and compares the memory with the scoreboard's.
  void finish();

  unsigned invalidations = 0;
  /// The longest burst that is drawn.
  unsigned most_beats = 256;

 private:
  void submit(unsigned station, Direction direction);
  [[nodiscard]] std::uint64_t draw_page(unsigned context, bool may_fault);
  [[nodiscard]] Target draw_target();
  [[nodiscard]] Habits draw_habits();

  Rig& rig_;
  tb::Rng rng_;
  unsigned ids_ = 1;
  unsigned pages_ = 1;
  unsigned length_bits_ = 0;
  unsigned bad_percent_ = 0;
};

}  // namespace weft::mmu_axi
