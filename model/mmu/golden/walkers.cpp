#include "model/mmu/golden/walkers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::mmu::golden {
namespace {

/// From a walk's start, or from a reply, until the next read joins the queue.
constexpr Cycles kHandling{3};
constexpr Cycles kBetweenFinishes{8};
constexpr Bytes kEntryBytes{8};
constexpr Cycles kOpenAfterLastBeat{2};
constexpr Bytes kLineBytes = page_bytes(PageSize::k4KiB) * kPagesInLine;

/// What a walk for `page` gives if it ends with this entry.
Translation translation_from(const TableEntry& entry, Page page) {
  const Block block(page, entry.size);
  if (entry.kind == TableEntry::Kind::kLeaf) {
    return {block, entry.target.value() - block.base().value(), Status::kOk, entry.writable};
  }
  return Translation::failure(block, entry.kind == TableEntry::Kind::kAccessFault
                                         ? Status::kAccessFault
                                         : Status::kPageFault);
}

}  // namespace

Walkers::Walkers(const Config& config, LineTlb& lines, Outputs& outputs)
    : lines_(lines),
      outputs_(outputs),
      spa_bits_(config.spa_bits),
      walks_(config.walkers),
      caches_{BlockCache<Pointer>(config.walk_cache1_entries),
              BlockCache<Pointer>(config.walk_cache2_entries),
              BlockCache<Pointer>(config.walk_cache3_entries),
              BlockCache<Pointer>(config.walk_cache4_entries)},
      reads_(config.walkers) {
  outputs_.table_reply_ready = true;
}

bool Walkers::join(const Question& question) {
  const Block block(question.page, question.span);
  const unsigned walker = busy_.lowest_where(
      [&](unsigned index) { return block.contains(walks_[index].question.page); });
  if (walker == IndexSet::kNone) {
    return false;
  }
  walks_[walker].question.wants |= question.wants;
  return true;
}

void Walkers::start(Cycle now, const Question& question, const TableRoot& root) {
  const unsigned walker = taken_.lowest_absent();
  taken_.add(walker);
  busy_.add(walker);
  last_start_ = now;
  Walk& walk = walks_[walker];
  walk.question = question;
  for (unsigned level = 1; level < kLevels; ++level) {
    if (auto* const hit = cache(level).find(question.page)) {
      hit->touched = now;
      walk.first_level = walk.level = level - 1;
      queue_read(now + kHandling, walker, hit->value.table, kIndexBits);
      return;
    }
  }
  walk.first_level = walk.level = root_level(root.mode);
  queue_read(now + kHandling, walker, root.address, kRootIndexBits);
}

// Reads are queued ahead of time, but in the order in which they join.
void Walkers::queue_read(Cycle joins, unsigned walker, SystemAddress table, unsigned index_bits) {
  const Walk& walk = walks_[walker];
  const std::uint64_t index =
      walk.question.page.number(level_size(walk.level)) % (1U << index_bits);
  const auto beats = static_cast<std::uint8_t>(reads_line(walk) ? kPagesInLine : 1);
  reads_.push(
      {{table + kEntryBytes * index, static_cast<std::uint16_t>(walker), beats}, joins + kOne});
}

bool Walkers::step_port(Cycle now, const Inputs& inputs) {
  const bool beat_of_line =
      inputs.table_reply_valid && outputs_.table_reply_ready && receive(now, inputs.table_reply);
  if (any_line_closing() && now == closing_.front().last_open) {
    close_line();
  }
  if (now == pointer_handled_) {
    pointer_handled_ = kNever;
  }
  outputs_.table_reply_ready = pointer_handled_ == kNever && takes_place_ == kNever;

  if (outputs_.table_read_valid && inputs.table_read_ready) {
    walks_[outputs_.table_read.id].awaits_reply = true;
    reads_.pop();
  }
  outputs_.table_read_valid = !reads_.empty() && reads_.front().shown <= now;
  if (outputs_.table_read_valid) {
    outputs_.table_read = reads_.front().read;
  }
  return beat_of_line;
}

/// Returns whether the beat belongs to a line.
bool Walkers::receive(Cycle now, const TableReply& beat) {
  if (beat.id >= walks_.size() || !(walks_[beat.id].awaits_reply || walks_[beat.id].beats != 0)) {
    throw CheckFailed(
        fmt::format("cycle {}: a table reply has ID {}, but no read with that ID is outstanding",
                    now.value(), beat.id));
  }
  Walk& walk = walks_[beat.id];
  const TableEntry entry = beat.error
                               ? TableEntry{TableEntry::Kind::kAccessFault, level_size(walk.level)}
                               : decode_entry(beat.data, walk.level, spa_bits_);
  const bool of_line = reads_line(walk);
  if (of_line) {
    take_beat_of_line(now, beat, entry);
  }
  if (std::exchange(walk.awaits_reply, false)) {
    handle_reply(now, beat.id, entry);
  }
  return of_line;
}

void Walkers::handle_reply(Cycle now, unsigned walker, const TableEntry& entry) {
  Walk& walk = walks_[walker];
  walk.entries[walk.level] = entry;
  if (entry.kind == TableEntry::Kind::kPointer) {
    --walk.level;
    pointer_handled_ = now + kHandling + Cycles(last_start_ == now ? 1 : 0);
    queue_read(pointer_handled_, walker, entry.target, kIndexBits);
  } else {
    replied_ = walker;
    takes_place_ = std::max(now + kHandling, next_place_from_);
  }
}

void Walkers::take_beat_of_line(Cycle now, const TableReply& beat, const TableEntry& entry) {
  Walk& walk = walks_[beat.id];
  if (entry.kind == TableEntry::Kind::kLeaf && entry.size == PageSize::k4KiB) {
    const Page page = walk.question.page.after(walk.beats, kLineBytes);
    lines_.store(now, page, translation_from(entry, page));
  }
  if (!beat.last) {
    if (++walk.beats == kPagesInLine) {
      throw CheckFailed(
          fmt::format("cycle {}: beat {} of the table read with ID {} is not its last", now.value(),
                      kPagesInLine, beat.id));
    }
    open_lines_.add(beat.id);
  } else if (std::exchange(walk.beats, 0) != 0) {
    closing_.push({beat.id, now + kOpenAfterLastBeat});
  }
}

void Walkers::close_line() {
  const unsigned walker = closing_.front().walker;
  closing_.pop();
  open_lines_.remove(walker);
  if (!busy_.has(walker)) {
    taken_.remove(walker);
  }
}

void Walkers::take_result_place(Cycle now) {
  takes_place_ = kNever;
  next_place_from_ = now + kBetweenFinishes;
  restart_ = now + Cycles(2);
  finish_ = now + Cycles(4);
  finishing_ = replied_;
}

FinishedWalk Walkers::finish(Cycle now) {
  finish_ = restart_ = kNever;
  busy_.remove(finishing_);
  if (!open_lines_.has(finishing_)) {
    taken_.remove(finishing_);
  }
  const Walk& walk = walks_[finishing_];
  const Page page = walk.question.page;
  const TableEntry& last = walk.entries[walk.level];
  if (last.kind == TableEntry::Kind::kLeaf) {
    for (unsigned level = walk.first_level; level > walk.level; --level) {
      cache(level).store({Block(page, level_size(level)), walk.entries[level].target}, now);
    }
  }
  return {walk.question, translation_from(last, page), last.size,
          walk.first_level - walk.level + 1};
}

void Walkers::drop(const Block& scope) {
  for (BlockCache<Pointer>& pointers : caches_) {
    pointers.drop(scope);
  }
}

Cycle Walkers::next_event(Cycle now) const {
  const Cycle read = reads_.empty() || outputs_.table_read_valid ? kNever : reads_.front().shown;
  const Cycle line = any_line_closing() ? closing_.front().last_open : kNever;
  return std::min(
      {read, line, pointer_handled_, takes_place_, now < restart_ ? restart_ : kNever, finish_});
}

}  // namespace weft::mmu::golden
