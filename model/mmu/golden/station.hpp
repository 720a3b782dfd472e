// One station: its input queue, L1, MSHRs, drain and response queue.
#pragma once

#include <algorithm>
#include <array>

#include "model/mmu/config.hpp"
#include "model/mmu/golden/block_cache.hpp"
#include "model/mmu/golden/commons.hpp"
#include "model/mmu/golden/fifo.hpp"
#include "model/mmu/golden/mshr_file.hpp"

namespace weft::mmu::golden {

/// Within a cycle the calls come in the order of their declarations. What every hit goes through
/// is defined in this header, so that it is compiled into the model's loop.
class Station {
 public:
  Station(const Config& config, unsigned index, Commons& commons, Outputs& outputs);

  /// A restart from outside.
  void restart(Cycle now);
  /// Something that a lookup needs may be there from cycle `from`.
  void reconsider_lookup(Cycle from);
  /// The question in the hint register, or else in the miss register, is granted in this cycle.
  void granted(Cycle now, bool hint);
  /// Results come at least 8 cycles apart.
  void expect(const Result& result, Cycle arrival);

  /// The calendar's `miss_work`, with this cycle's lookup in its place among it.
  void do_miss_work(Cycle now);
  /// The calendar's `lookups`.
  void look_up(Cycle now);
  /// A request is transferred.
  void accept(Cycle now, const Request& request);
  /// A response is transferred.
  void retire(Cycle now);
  /// The same, once more, if the station is flushing.
  void retire_while_flushing(Cycle now);
  /// The calendar's `offers`.
  void offer();

 private:
  using L1 = BlockCache<Translation>;

  struct Queued {
    Request request;
    Cycle due;
  };
  struct Answered {
    Response response;
    Cycle shown;  ///< It is offered from the cycle after.
  };

  static constexpr Cycles kRestart{5};
  static constexpr Cycles kAnswerToLastHiddenCycle{3};

  void plan_lookup(Cycle now, Cycle cycle);
  void plan_next_lookup(Cycle now);
  [[nodiscard]] bool answer_path_is_free(Cycle now) const;
  [[nodiscard]] bool drain_is_due(Cycle now) const { return now >= drain_due_; }
  bool try_any_case(Cycle now, const Request& request, Page page);
  bool try_miss(Cycle now, const Request& request, Page page);
  void answer_hit(Cycle now, const Request& request, L1::Entry& entry);
  void count(const Request& request, Counter if_demand);
  void answer(Cycle now, const Request& request, const Translation& translation);
  void answer_without_address(Cycle now, const Request& request, Status status);
  void enqueue(Cycle now, const Request& request, SystemAddress address, Status status);
  void response_queue_has_room(Cycle from);
  void ask(Cycle now);
  void apply(Cycle now, const Translation& translation);
  void apply(Cycle now, const Fence& fence);
  void drain(Cycle now);
  void book_miss_work(Cycle cycle);

  Commons& commons_;
  Outputs& outputs_;
  unsigned index_;
  StationMask bit_;
  Cycles lookup_delay_;

  Fifo<Queued> requests_;
  Fifo<Answered> responses_{8};
  /// `kNever` while the input queue is empty or the lookup is stalled.
  Cycle next_lookup_ = kNever;
  /// The first cycle in which the last lookup and the last restart allow another lookup.
  Cycle lookups_from_;
  /// The oldest request's needs were not met. It would be looked up in `lookups_from_` and every
  /// fifth cycle after, but none of those cycles is stepped until something changes.
  bool stalled_ = false;

  L1 l1_;
  /// The entry that a source hit last, which saves most searches. Several sources share a slot.
  std::array<L1::Entry*, 128> likely_entry_{};
  MshrFile mshrs_;

  Cycle may_ask_from_;
  Cycle chosen_enters_register_ = kNever;
  Question chosen_;
  bool hint_register_full_ = false;
  Cycle hint_leaves_ = kNever;
  Result result_;
  Cycle result_arrives_ = kNever;
  Cycle result_acts_ = kNever;
  /// `kNever` while the drain is free.
  Cycle drain_due_ = kNever;
  /// While flushing: how many of the oldest responses must still be transferred.
  unsigned responses_to_flush_ = 0;
};

inline void Station::plan_lookup(Cycle now, Cycle cycle) {
  next_lookup_ = cycle;
  commons_.calendar.book(&Calendar::Day::lookups, std::min(cycle, now + Calendar::kReach), bit_);
}

inline void Station::plan_next_lookup(Cycle now) {
  if (requests_.empty()) {
    next_lookup_ = kNever;
  } else {
    plan_lookup(now, std::max(requests_.front().due, lookups_from_));
  }
}

inline bool Station::answer_path_is_free(Cycle now) const {
  return !responses_.full() && !(mshrs_.any_in_use() && (drain_is_due(now) || commons_.ordered));
}

inline void Station::look_up(Cycle now) {
  if (now != next_lookup_) [[unlikely]] {
    if (next_lookup_ != kNever) {
      plan_lookup(now, next_lookup_);
    }
    return;
  }
  const Request& request = requests_.front().request;
  const Page page(request.address, commons_.context_of[request.source]);
  L1::Entry& likely = *likely_entry_[request.source % likely_entry_.size()];
  lookups_from_ = now + Cycles(1);
  if (likely.value.block.contains(page) && !mshrs_.any_in_use() && !responses_.full()) [[likely]] {
    answer_hit(now, request, likely);
  } else if (!try_any_case(now, request, page)) {
    stalled_ = true;
    lookups_from_ = now + kRestart;
    next_lookup_ = kNever;
    return;
  }
  requests_.pop();
  outputs_.request_ready |= bit_;
  plan_next_lookup(now);
}

inline void Station::count(const Request& request, Counter if_demand) {
  ++commons_.counters[request.translate_only ? Counter::kPretranslations : if_demand];
}

inline void Station::answer_hit(Cycle now, const Request& request, L1::Entry& entry) {
  entry.touched = now;
  count(request, Counter::kL1Hits);
  answer(now, request, entry.value);
}

/// The translation's status is OK.
inline void Station::answer(Cycle now, const Request& request, const Translation& translation) {
  if (!translation.writable && request.write) [[unlikely]] {
    answer_without_address(now, request, Status::kPageFault);
  } else {
    enqueue(now, request, SystemAddress(request.address.value() + translation.shift), Status::kOk);
  }
}

inline void Station::enqueue(Cycle now, const Request& request, SystemAddress address,
                             Status status) {
  const Cycle shown = now + kAnswerToLastHiddenCycle;
  responses_.push({{address, request.source, request.tag, request.channel, status}, shown});
  commons_.calendar.book(&Calendar::Day::offers, shown, bit_);
}

inline void Station::accept(Cycle now, const Request& request) {
  const bool first = requests_.empty();
  requests_.push({request, now + lookup_delay_});
  if (requests_.full()) [[unlikely]] {
    outputs_.request_ready &= ~bit_;
  }
  if (first) {
    plan_next_lookup(now);
  }
}

inline void Station::retire(Cycle now) {
  if (responses_.full()) [[unlikely]] {
    response_queue_has_room(now + Cycles(1));
  }
  responses_.pop();
  // A response that is shown in this very cycle or later is still in the calendar.
  if (!responses_.empty() && responses_.front().shown < now) {
    offer();
  }
}

inline void Station::offer() {
  outputs_.response[index_] = responses_.front().response;
  outputs_.response_valid |= bit_;
}

}  // namespace weft::mmu::golden
