#include "model/mmu/golden/shared_part.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace weft::mmu::golden {
namespace {

constexpr Cycles kSharedRestart{6};
constexpr unsigned kLongestStreak = 16;

}  // namespace

SharedPart::SharedPart(const Config& config, Commons& commons, std::span<Station> stations,
                       Outputs& outputs)
    : commons_(commons),
      stations_(stations),
      lookup_delay_(config.l2_latency_cycles - 15),
      sweep_(std::max(config.l2_entries / config.l2_ways, config.line_pages) + 5),
      hint_load_limit_(std::max(1U, config.walkers / 2)),
      prefetcher_(config.npa_bits),
      lookups_((config.l2_latency_cycles - 15) / 2 + 2),
      roots_(config.contexts),
      l2_(config),
      walkers_(config, commons.lines, outputs) {}

bool SharedPart::empty(Cycle now) const {
  return calm() && results_.size() == 0 && !prefetcher_.busy(now) && !maintain_busy();
}

bool SharedPart::calm() const {
  return settled() && commons_.misses.full.empty() && commons_.hints.full.empty();
}

void SharedPart::prefetch(Cycle now, const PrefetchCommand& command) {
  prefetcher_.accept(now, command);
  commons_.shared_part_alarm.no_later_than(prefetcher_.next_event());
}

void SharedPart::maintain(Cycle now, const MaintainCommand& command) {
  command_ = command;
  phase_ = Phase::kSettling;
  grants_held_from_ = phase_ends_from_ = now + kOne;
  commons_.shared_part_alarm.no_later_than(phase_ends_from_);
}

// The order is such that each rule reads the state before another rule of this cycle changes it.
void SharedPart::step(Cycle now, const Inputs& inputs) {
  if (now >= phase_ends_from_ && phase_may_end()) {
    end_phase(now);
  }
  if (now >= grants_from_) {
    grant(now);
  }
  prefetcher_.step(now);
  if (walkers_.restarts(now)) {
    lookups_from_ = now + kSharedRestart;
  }
  if (now >= next_lookup()) {
    look_up(now);
  }
  if (walkers_.finishes(now)) {
    finish_walk(now);
  }
  if (walkers_.needs_result_place(now)) {
    walkers_.take_result_place(now);
    catch_up_on_probes(now);
  }
  if (walkers_.step_port(now, inputs)) {
    catch_up_on_probes(now);
    reconsider_lookups(now);
  }
  results_.step(now, stations_);

  const Cycle next = now + kOne;
  const Cycle due = std::min({phase_may_end() ? phase_ends_from_ : kNever,
                              choose_grant(next) != Grant::kNone ? grants_from_ : kNever,
                              prefetcher_.next_event(), next_lookup(), walkers_.next_event(now),
                              results_.next_event()});
  commons_.shared_part_alarm.set(std::max(next, due));
}

// Granting

bool SharedPart::prefetch_waiting(Cycle now) const {
  return prefetcher_.offering() && !commons_.quiesce.quiescing(now);
}

bool SharedPart::hint_waiting(Cycle now) const {
  return !commons_.hints.full.empty() || prefetch_waiting(now);
}

SharedPart::Grant SharedPart::choose_grant(Cycle now) const {
  if (now >= grants_held_from_ || lookups_.full()) {
    return Grant::kNone;
  }
  const bool miss_waiting = !commons_.misses.full.empty();
  if (hint_waiting(now) &&
      (streak_ == kLongestStreak || (!miss_waiting && load_ < hint_load_limit_))) {
    return Grant::kHint;
  }
  return miss_waiting ? Grant::kMiss : Grant::kNone;
}

// The question moves at once, which nothing here can tell from a cycle later: no grant follows.
void SharedPart::grant(Cycle now) {
  const Grant kind = choose_grant(now);
  if (kind == Grant::kNone) {
    return;
  }
  Question question;
  if (kind == Grant::kHint) {
    streak_ = 0;
    question = take_hint(now);
  } else {
    streak_ = hint_waiting(now) ? streak_ + 1 : 0;
    const unsigned station = commons_.misses.full.take();
    stations_[station].granted(now, /*hint=*/false);
    question = commons_.misses.question[station];
  }
  lookups_.push({question, now + lookup_delay_, question.span});
  ++load_;
  grants_from_ = now + Cycles(2);
}

Question SharedPart::take_hint(Cycle now) {
  RoundRobin& waiting = commons_.hints.full;
  const auto prefetcher = static_cast<unsigned>(stations_.size());
  if (prefetch_waiting(now)) {
    waiting.add(prefetcher);
  }
  const unsigned chosen = waiting.take();
  waiting.remove(prefetcher);
  if (chosen == prefetcher) {
    ++commons_.counters[Counter::kPrefetches];
    return prefetcher_.grant(now);
  }
  stations_[chosen].granted(now, /*hint=*/true);
  return commons_.hints.question[chosen];
}

// Lookups

Cycle SharedPart::next_lookup() const {
  return lookups_.empty() || stalled_ ? kNever : std::max(lookups_.front().due, lookups_from_);
}

void SharedPart::look_up(Cycle now) {
  lookups_from_ = now + kSharedRestart;
  // The last place is kept for a walk.
  if (results_.size() + (walkers_.any_finishing() ? 1 : 0) >= ResultQueue::kPlaces - 1) {
    return;
  }
  const Question& question = lookups_.front().question;
  const TableRoot& root = roots_[question.page.context()];
  const Block smallest(question.page, PageSize::k4KiB);

  if (root.mode == TableMode::kOff) {
    results_.push(now, Translation::failure(smallest, Status::kRefused), question.wants);
  } else if (question.page.address().value() >> address_bits(root.mode) != 0) {
    results_.push(now, Translation::failure(smallest, Status::kPageFault), question.wants);
  } else if (question.stream && commons_.lines.find(now, question.page) != nullptr) {
    // The line is there already.
  } else if (const Translation* hit =
                 question.stream ? nullptr : l2_.probe(question.page, lookups_.front().probe)) {
    results_.push(now, *hit, question.wants);
    commons_.counters[Counter::kL2Hits] += question.hint ? 0 : 1;
  } else if (walkers_.join(question)) {
    commons_.counters[Counter::kL2Merges] += question.hint ? 0 : 1;
  } else {
    probe_again_or_walk(now, root);
    return;
  }
  lookups_.pop();
  --load_;
  lookups_from_ = now + kOne;
}

void SharedPart::probe_again_or_walk(Cycle now, const TableRoot& root) {
  if (!lookups_.front().question.stream && choose_next_probe()) {
    return;
  }
  if (walkers_.any_free()) {
    walkers_.start(now, lookups_.front().question, root);
    lookups_.pop();
  } else {
    // Unless something has changed since this question's first probe, or is about to, the next
    // round would be the same.
    stalled_ = !std::exchange(finished_with_open_line_, false) && !walkers_.any_finishing() &&
               !walkers_.any_line_closing() && !commons_.lines.changing(now);
  }
}

/// Returns false, and starts over, if every size has been probed.
bool SharedPart::choose_next_probe() {
  Lookup& lookup = lookups_.front();
  lookup.probed |= size_bit(lookup.probe);
  const SizeMask left = l2_.present() & ~lookup.probed;
  if (left == 0) {
    lookup.probed = 0;
    lookup.probe = lookup.question.span;
    return false;
  }
  lookup.probe = static_cast<PageSize>(std::countr_zero(left));
  return true;
}

/// Ends a stall, accounting for the probes that were left out up to and including cycle `now`.
void SharedPart::catch_up_on_probes(Cycle now) {
  if (!std::exchange(stalled_, false) || now < lookups_from_) {
    return;
  }
  const std::uint64_t probes = (now - lookups_from_) / kSharedRestart + 1;
  const auto round = std::popcount(l2_.present() | size_bit(lookups_.front().question.span));
  for (std::uint64_t i = 0; i < probes % round; ++i) {
    choose_next_probe();
  }
  lookups_from_ += kSharedRestart * probes;
}

void SharedPart::finish_walk(Cycle now) {
  const FinishedWalk walk = walkers_.finish(now);
  finished_with_open_line_ = walkers_.any_line_open();
  if (walk.translation.status == Status::kOk) {
    l2_.store(walk.question.page, walk.size, walk.translation);
  }
  results_.push(now, walk.translation, walk.question.wants);
  --load_;
  const auto by_reads =
      static_cast<Counter>(static_cast<unsigned>(Counter::kWalksOf1Read) + walk.reads - 1);
  ++commons_.counters[walk.question.hint ? Counter::kWarmWalks : by_reads];
}

/// The line TLB is about to change, which may end a station's stall.
void SharedPart::reconsider_lookups(Cycle now) {
  for (Station& station : stations_) {
    station.reconsider_lookup(now);
  }
}

// Maintenance

bool SharedPart::phase_may_end() const {
  return (phase_ != Phase::kSettling || settled()) &&
         (phase_ != Phase::kFlushing || commons_.flushing == 0);
}

void SharedPart::end_phase(Cycle now) {
  if (phase_ == Phase::kSettling) {
    phase_ = Phase::kSweeping;
    phase_ends_from_ = now + sweep_;
    if (commons_.lines.exists()) {
      commons_.lines.sweep(now);
      reconsider_lookups(now);
    }
  } else if (phase_ == Phase::kSweeping) {
    invalidate(now);
    grants_held_from_ = kNever;
    grants_from_ = now + kOne;
    phase_ = Phase::kFlushing;
    phase_ends_from_ = results_.last_leaves() + Cycles(4);
  } else {
    phase_ = Phase::kIdle;
    phase_ends_from_ = kNever;
  }
}

void SharedPart::invalidate(Cycle now) {
  const Fence& fence = command_.fence;
  l2_.drop(fence.scope);
  walkers_.drop(fence.scope);
  if (command_.everything) {
    l2_.forget_sizes();
  }
  if (fence.setting) {
    roots_[fence.setting->context] = command_.root;
  }
  results_.push(now, fence, all_stations(static_cast<unsigned>(stations_.size())));
}

}  // namespace weft::mmu::golden
