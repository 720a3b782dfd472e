#include "model/mmu/golden/station.hpp"

#include <algorithm>
#include <variant>

namespace weft::mmu::golden {
namespace {

constexpr Cycles kRestart{5};
constexpr Cycles kTakeToDue{5};
constexpr Cycles kAnswerToFaultReport{3};

}  // namespace

Station::Station(const Config& config, unsigned index, Commons& commons, Outputs& outputs)
    : commons_(commons),
      outputs_(outputs),
      index_(index),
      bit_(StationMask{1} << index),
      booked_early_by_(lookup_delay(config) - std::min(lookup_delay(config), Calendar::kReach)),
      too_wide_(~std::uint64_t{0} << config.npa_bits),
      stream_lines_(config.stream_lines),
      requests_(config.l1_latency_cycles),
      l1_(config.l1_entries),
      mshrs_(config) {
  likely_entry_.fill(&l1_.first());
}

void Station::restart(Cycle now) {
  lookups_from_ = now + kRestart;
  book_lookup(now);
}

void Station::reconsider_lookup(Cycle from) {
  if (lookups_from_ == kNever) {
    lookups_from_ = stalled_since_ + kRestart * ((from - stalled_since_ - kOne) / kRestart + 1);
    book_lookup(from);
  }
}

void Station::resume() { outputs_.request_ready |= requests_.full() ? 0 : bit_; }

void Station::stall(Cycle now) {
  if (commons_.lines.exists() && commons_.lines.changing(now)) {
    restart(now);
  } else {
    stalled_since_ = now;
    lookups_from_ = kNever;
  }
}

/// Books the oldest request's lookup. `from` is this cycle or the next.
void Station::book_lookup(Cycle from) {
  if (!requests_.empty() && lookups_from_ != kNever) {
    const Cycle cycle = std::max({from, requests_.front().due, lookups_from_});
    commons_.calendar.book(&Calendar::Day::lookups, std::min(cycle, from + Calendar::kReach), bit_);
  }
}

void Station::granted(Cycle now, bool hint) {
  if (hint) {
    hint_leaves_ = now + kOne;
    book_miss_work(hint_leaves_);
  } else {
    may_ask_from_ = now + Cycles(2);
    book_miss_work(may_ask_from_);
  }
}

void Station::expect(const Result& result, Cycle arrival) {
  result_ = result;
  result_arrives_ = arrival;
  result_acts_ = arrival + kOne;
  book_miss_work(result_arrives_);
  book_miss_work(result_acts_);
}

void Station::book_miss_work(Cycle cycle) {
  commons_.calendar.book(&Calendar::Day::miss_work, cycle, bit_);
}

// The order is such that each rule reads the state before another rule of this cycle changes it.
void Station::do_miss_work(Cycle now) {
  if (now == result_arrives_) {
    restart(now);
  }
  ask(now);
  look_up(now);
  if (now == hint_leaves_) {
    hint_register_full_ = false;
    reconsider_lookup(now + kOne);
  }
  if (drain_due_ == kNever && mshrs_.any_filled()) {
    mshrs_.take_filled();
    drain_due_ = now + kTakeToDue;
    book_miss_work(drain_due_);
  }
  if (now == result_acts_) {
    std::visit([&](const auto& result) { apply(now, result); }, result_);
  }
  if (drain_is_due(now)) {
    drain(now);
  }
  if ((drain_due_ == kNever && mshrs_.any_filled()) ||
      (may_ask_from_ <= now + kOne && mshrs_.any_due_to_ask())) {
    book_miss_work(now + kOne);
  }
}

void Station::follow_stream(Cycle now, const Request& request, Page page) {
  if (request.translate_only || hint_register_full_ || !answer_path_is_free(now) ||
      commons_.lines.find(now, page) == nullptr) {
    return;
  }
  const std::uint64_t in_line = page.number(PageSize::k4KiB) % kPagesInLine;
  const std::uint64_t ahead = (1 + in_line % stream_lines_) * kPagesInLine - in_line;
  put_hint(now,
           {.page = page.after(ahead, page_bytes(PageSize::k1GiB)), .hint = true, .stream = true});
}

void Station::put_hint(Cycle now, const Question& question) {
  hint_register_full_ = true;
  commons_.hints.question[index_] = question;
  commons_.hints.full.add(index_);
  commons_.shared_part_alarm.no_later_than(now + kOne);
}

bool Station::try_any_case(Cycle now, const Request& request, Page page) {
  if (mshrs_.closed_match(page)) {
    return false;
  }
  L1::Entry*& likely = likely_entry_[request.source % likely_entry_.size()];
  L1::Entry* const hit = likely->value.block.contains(page) ? likely : l1_.find(page);
  if (hit == nullptr && page.context() != kNoContext) {
    return try_miss(now, request, page);
  }
  if (!answer_path_is_free(now)) {
    return false;
  }
  if (hit != nullptr) {
    likely = hit;
    answer_hit(now, request, *hit);
  } else {
    commons_.counters[Counter::kPretranslations] += request.translate_only ? 1 : 0;
    const bool has_context = commons_.context_of[request.source] != kNoContext;
    answer_without_address(now, request, has_context ? Status::kPageFault : Status::kRefused);
  }
  return true;
}

bool Station::try_miss(Cycle now, const Request& request, Page page) {
  if (const unsigned match = mshrs_.match(page); match != MshrFile::kNone) {
    if (!mshrs_.has_parking_place()) {
      return false;
    }
    mshrs_.park(match, request);
    count(request, Counter::kL1Merges);
    return true;
  }

  if (const Translation* held = commons_.lines.find(now, page)) {
    if (!answer_path_is_free(now)) {
      return false;
    }
    count(request, Counter::kL1Hits);
    answer(now, request, *held);
    return true;
  }

  const Question question{page, commons_.merge_size[page.context()], bit_, request.translate_only};
  if (request.translate_only) {
    if (!answer_path_is_free(now) || hint_register_full_) {
      return false;
    }
    put_hint(now, question);
    answer_without_address(now, request, Status::kWarming);
  } else if (!commons_.context_on[page.context()]) {
    if (!answer_path_is_free(now)) {
      return false;
    }
    answer_without_address(now, request, Status::kRefused);
  } else {
    const bool retrying = drain_is_due(now) && !mshrs_.oldest_is_covered();
    if (!mshrs_.has_parking_place() || !mshrs_.any_free() || retrying ||
        (commons_.ordered && mshrs_.any_in_use())) {
      return false;
    }
    mshrs_.park(mshrs_.open(question), request);
    lookups_from_ = now + kRestart;
    book_miss_work(now + kOne);
  }
  count(request, Counter::kL1Misses);
  return true;
}

void Station::ask(Cycle now) {
  if (now == chosen_enters_register_) {
    commons_.misses.question[index_] = chosen_;
    commons_.misses.full.add(index_);
    commons_.shared_part_alarm.no_later_than(now + kOne);
  } else if (now >= may_ask_from_ && mshrs_.any_due_to_ask()) {
    chosen_ = mshrs_.ask();
    chosen_enters_register_ = now + kOne;
    may_ask_from_ = kNever;
    book_miss_work(chosen_enters_register_);
  }
}

void Station::apply(Cycle now, const Translation& translation) {
  if (translation.status == Status::kOk) {
    l1_.store(translation, now);
  }
  mshrs_.fill(translation);
}

void Station::apply(Cycle /*now*/, const Fence& fence) {
  l1_.drop(fence.scope);
  mshrs_.mark_all();
  if (fence.setting) {
    commons_.merge_size[fence.setting->context] = fence.setting->merge_size;
    commons_.context_on[fence.setting->context] = fence.setting->on;
    mshrs_.close_all();
  }
  responses_to_flush_ = responses_.size();
  if (mshrs_.any_marked() || responses_to_flush_ != 0) {
    commons_.flushing |= bit_;
  }
}

void Station::drain(Cycle now) {
  if (!mshrs_.oldest_is_covered()) {
    ++commons_.counters[Counter::kRetries];
    mshrs_.retry();
    drain_due_ = kNever;
  } else if (responses_.full()) {
    return;
  } else {
    const Translation& translation = mshrs_.translation();
    if (translation.status == Status::kOk) {
      answer(now, mshrs_.oldest(), translation);
    } else {
      answer_without_address(now, mshrs_.oldest(), translation.status);
    }
    if (mshrs_.oldest_is_marked()) {
      responses_to_flush_ = responses_.size();
    }
    if (mshrs_.release_oldest()) {
      drain_due_ = kNever;
    } else {
      book_miss_work(now + kOne);
    }
  }
  reconsider_lookup(now + kOne);
}

void Station::answer_without_address(Cycle now, const Request& request, Status status) {
  enqueue(now, request, SystemAddress(), status);
  if (!request.translate_only) {
    Request reported = request;
    reported.address = NetworkAddress(request.address.value() & ~too_wide_);
    commons_.faults.add({now + kAnswerToFaultReport, index_, reported, status});
    commons_.registers_alarm.no_later_than(now + kAnswerToFaultReport);
  }
}

void Station::response_queue_has_room(Cycle from) {
  reconsider_lookup(from);
  if (drain_is_due(from)) {
    book_miss_work(from);
  }
}

void Station::retire_while_flushing(Cycle now) {
  responses_to_flush_ -= responses_to_flush_ != 0 ? 1 : 0;
  if (responses_to_flush_ == 0 && !mshrs_.any_marked()) {
    commons_.flushing &= ~bit_;
    commons_.shared_part_alarm.no_later_than(now + kOne);
  }
}

}  // namespace weft::mmu::golden
