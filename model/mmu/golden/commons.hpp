// The state that the stations, the shared part and the registers have in common.
#pragma once

#include <algorithm>
#include <array>

#include "model/mmu/config.hpp"
#include "model/mmu/counters.hpp"
#include "model/mmu/golden/calendar.hpp"
#include "model/mmu/golden/fault_latch.hpp"
#include "model/mmu/golden/index_set.hpp"
#include "model/mmu/golden/line_tlb.hpp"
#include "model/mmu/golden/quiesce.hpp"
#include "model/mmu/golden/translation.hpp"

namespace weft::mmu::golden {

inline constexpr Cycles kOne{1};

/// One register for each station, holding a question until it is granted.
struct QuestionRegisters {
  RoundRobin full;
  std::array<Question, kMaxStations> question;
};

/// The next cycle in which a part must be stepped. Stepping it sooner is harmless.
class Alarm {
 public:
  [[nodiscard]] Cycle cycle() const { return cycle_; }
  void set(Cycle cycle) { cycle_ = cycle; }
  void no_later_than(Cycle cycle) { cycle_ = std::min(cycle_, cycle); }

 private:
  Cycle cycle_;
};

struct Commons {
  explicit Commons(const Config& config) : lines(config.line_pages) { context_of.fill(kNoContext); }

  Calendar calendar;
  Alarm shared_part_alarm;
  Alarm registers_alarm;

  bool ordered = false;
  StationMask answering = 0;  ///< In this cycle.
  StationMask flushing = 0;
  Counters counters;
  std::array<ContextId, kSources> context_of;
  std::array<PageSize, kMaxContexts> merge_size{};
  std::array<bool, kMaxContexts> context_on{};

  QuestionRegisters misses;
  QuestionRegisters hints;
  FaultLatch faults;
  LineTlb lines;
  Quiesce quiesce;
};

}  // namespace weft::mmu::golden
