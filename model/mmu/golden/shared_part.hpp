// What the stations share: granting, L2 lookups, walks, prefetching and maintenance.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/mmu/golden/l2.hpp"
#include "model/mmu/golden/prefetcher.hpp"
#include "model/mmu/golden/result_queue.hpp"
#include "model/mmu/golden/station.hpp"
#include "model/mmu/golden/walkers.hpp"

namespace weft::mmu::golden {

struct MaintainCommand {
  Fence fence;
  bool everything = false;
  TableRoot root;  ///< For the context that the fence sets, if it does.
};

/// Is stepped before the stations, so it sees their registers as they are at the cycle's start.
class SharedPart {
 public:
  SharedPart(const Config& config, Commons& commons, std::span<Station> stations, Outputs& outputs);

  [[nodiscard]] const Prefetcher& prefetcher() const { return prefetcher_; }
  [[nodiscard]] bool maintain_busy() const { return phase_ != Phase::kIdle; }
  /// Whether it holds nothing at the start of cycle `now`.
  [[nodiscard]] bool empty(Cycle now) const;
  /// Whether no question waits or is being answered, and no line is open.
  [[nodiscard]] bool calm() const;

  /// Commands come before the cycle's `step`.
  void prefetch(Cycle now, const PrefetchCommand& command);
  void maintain(Cycle now, const MaintainCommand& command);

  void step(Cycle now, const Inputs& inputs);

 private:
  /// The steps of maintenance. Each ends in the first cycle from `phase_ends_from_` that allows it.
  enum class Phase : std::uint8_t { kIdle, kSettling, kSweeping, kFlushing };
  enum class Grant : std::uint8_t { kNone, kHint, kMiss };

  struct Lookup {
    Question question;
    Cycle due;
    PageSize probe = PageSize::k4KiB;
    SizeMask probed = 0;
  };

  [[nodiscard]] bool settled() const { return load_ == 0 && !walkers_.any_line_open(); }
  [[nodiscard]] bool prefetch_waiting(Cycle now) const;
  [[nodiscard]] bool hint_waiting(Cycle now) const;
  [[nodiscard]] Grant choose_grant(Cycle now) const;
  void grant(Cycle now);
  Question take_hint(Cycle now);

  [[nodiscard]] Cycle next_lookup() const;
  void look_up(Cycle now);
  void probe_again_or_walk(Cycle now, const TableRoot& root);
  bool choose_next_probe();
  void catch_up_on_probes(Cycle now);
  void finish_walk(Cycle now);
  void reconsider_lookups(Cycle now);

  [[nodiscard]] bool phase_may_end() const;
  void end_phase(Cycle now);
  void invalidate(Cycle now);

  Commons& commons_;
  std::span<Station> stations_;
  Cycles lookup_delay_;
  Cycles sweep_;
  unsigned hint_load_limit_;

  Prefetcher prefetcher_;
  unsigned load_ = 0;
  unsigned streak_ = 0;
  Cycle grants_from_;

  Fifo<Lookup> lookups_;
  Cycle lookups_from_;
  /// The oldest question has probed every size and found no free walker. It would go round its
  /// probes from `lookups_from_`, but none of those cycles is stepped until a walk ends or a beat
  /// of a line comes.
  bool stalled_ = false;
  /// A walk has finished and kept its walker, perhaps after the probe that would now hit.
  bool finished_with_open_line_ = false;

  std::vector<TableRoot> roots_;
  L2 l2_;
  Walkers walkers_;
  ResultQueue results_;

  MaintainCommand command_;
  Phase phase_ = Phase::kIdle;
  Cycle phase_ends_from_ = kNever;
  Cycle grants_held_from_ = kNever;
};

}  // namespace weft::mmu::golden
