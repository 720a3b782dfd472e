// One station: its input queue, L1, MSHRs, drain and response queue.
#pragma once

#include <array>

#include "model/core/fifo.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/golden/block_cache.hpp"
#include "model/mmu/golden/commons.hpp"
#include "model/mmu/golden/mshr_file.hpp"

namespace weft::mmu::golden {

/// Within a cycle the calls come in the order of their declarations. What every hit goes through
/// is defined in this header, so that it is compiled into the model's loop.
class Station {
 public:
  /// From an answer to the step after which its response can be offered.
  static constexpr Cycles kAnswerToOffer{3};

  /// From a request's transfer until it is due to be looked up.
  static Cycles lookup_delay(const Config& config) { return Cycles(config.l1_latency_cycles - 4); }

  Station(const Config& config, unsigned index, Commons& commons, Outputs& outputs);

  /// A restart from outside.
  void restart(Cycle now);
  /// Something that a lookup needs may be there from cycle `from`.
  void reconsider_lookup(Cycle from);
  /// Quiescing ends with this cycle.
  void resume();
  /// The question in the hint register, or else in the miss register, is granted in this cycle.
  void granted(Cycle now, bool hint);
  /// Results come at least 8 cycles apart.
  void expect(const Result& result, Cycle arrival);

  /// The calendar's `miss_work`, with this cycle's lookup in its place among it.
  void do_miss_work(Cycle now);
  /// The calendar's `lookups`.
  void look_up(Cycle now);
  /// A request is transferred. The caller books a lookup, as near to `due` as the calendar reaches.
  void accept(const Request& request, Cycle due);
  /// A response is transferred.
  void retire(Cycle now);
  /// The same, once more, if the station is flushing.
  void retire_while_flushing(Cycle now);
  /// The calendar's `offers`.
  void offer();

 private:
  using L1 = BlockCache<Translation>;

  /// The address bits that number a region of 256 bytes in its page.
  static constexpr std::uint64_t kRegionInPage = 0xf00;

  struct Queued {
    Request request;
    Cycle due;
  };
  struct Answered {
    Response response;
    Cycle cycle;
  };

  void book_lookup(Cycle from);
  [[nodiscard]] bool answer_path_is_free(Cycle now) const;
  [[nodiscard]] bool drain_is_due(Cycle now) const { return now >= drain_due_; }
  void follow_stream(Cycle now, const Request& request, Page page);
  void put_hint(Cycle now, const Question& question);
  void stall(Cycle now);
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
  /// How long before it is due a request's own booking comes.
  Cycles booked_early_by_;
  std::uint64_t too_wide_;  ///< The address bits from `npa_bits` up.
  unsigned stream_lines_;

  Fifo<Queued> requests_;
  Fifo<Answered> responses_{8};
  /// The first cycle in which the last restart allows a lookup, or `kNever` while stalled.
  Cycle lookups_from_;
  /// When the oldest request's needs were not met. It would be looked up again in every fifth
  /// cycle, but none of those is stepped until something changes.
  Cycle stalled_since_;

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

inline bool Station::answer_path_is_free(Cycle now) const {
  return !responses_.full() && !(mshrs_.any_in_use() && (drain_is_due(now) || commons_.ordered));
}

inline void Station::look_up(Cycle now) {
  const Queued& oldest = requests_.front();
  if (requests_.empty() || now < oldest.due || now < lookups_from_) [[unlikely]] {
    book_lookup(now);
    return;
  }
  const Request& request = oldest.request;
  // Without a context, nothing is found for an address that is too wide.
  const bool too_wide = (request.address.value() & too_wide_) != 0;
  const Page page(request.address, too_wide ? kNoContext : commons_.context_of[request.source]);
  if (stream_lines_ != 0 && (request.address.value() & kRegionInPage) == 0) [[unlikely]] {
    follow_stream(now, request, page);
  }
  L1::Entry& likely = *likely_entry_[request.source % likely_entry_.size()];
  if (likely.value.block.contains(page) && !mshrs_.any_in_use() && !responses_.full()) [[likely]] {
    answer_hit(now, request, likely);
  } else if (!try_any_case(now, request, page)) {
    stall(now);
    return;
  }
  requests_.pop();
  outputs_.request_ready |= bit_;
  if (!requests_.empty() && requests_.front().due - booked_early_by_ <= now) [[unlikely]] {
    book_lookup(now + Cycles(1));
  }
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
  responses_.push({{address, request.source, request.tag, request.channel, status}, now});
  commons_.answering |= bit_;
}

inline void Station::accept(const Request& request, Cycle due) {
  Queued& queued = requests_.push();
  queued.request = request;
  queued.due = due;
  if (requests_.full()) [[unlikely]] {
    outputs_.request_ready &= ~bit_;
  }
}

inline void Station::retire(Cycle now) {
  if (responses_.full()) [[unlikely]] {
    response_queue_has_room(now + Cycles(1));
  }
  responses_.pop();
  // An answer that is any younger is still in the calendar.
  if (!responses_.empty() && responses_.front().cycle < now - kAnswerToOffer) {
    offer();
  }
}

inline void Station::offer() {
  outputs_.response[index_] = responses_.front().response;
  outputs_.response_valid |= bit_;
}

}  // namespace weft::mmu::golden
