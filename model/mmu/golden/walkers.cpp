#include "model/mmu/golden/walkers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::mmu::golden {
namespace {

/// From a walk's start, or from a reply, until the next read joins the queue.
constexpr Cycles kHandling{3};
constexpr Cycles kBetweenFinishes{8};
constexpr Bytes kEntryBytes{8};

}  // namespace

Walkers::Walkers(const Config& config, Outputs& outputs)
    : outputs_(outputs),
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
  const unsigned walker = busy_.lowest_absent();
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
  reads_.push({{table + kEntryBytes * index, static_cast<std::uint16_t>(walker)}, joins + kOne});
}

void Walkers::step_port(Cycle now, const Inputs& inputs) {
  if (inputs.table_reply_valid && outputs_.table_reply_ready) {
    receive(now, inputs.table_reply);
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
}

void Walkers::receive(Cycle now, const TableReply& reply) {
  if (reply.id >= walks_.size() || !walks_[reply.id].awaits_reply) {
    throw CheckFailed(
        fmt::format("cycle {}: a table reply has ID {}, but no read with that ID is outstanding",
                    now.value(), reply.id));
  }
  Walk& walk = walks_[reply.id];
  walk.awaits_reply = false;
  walk.bus_error = reply.error;
  const TableEntry& entry = walk.entries[walk.level] =
      decode_entry(reply.error ? 0 : reply.data, walk.level);
  if (entry.kind == TableEntry::Kind::kPointer) {
    --walk.level;
    pointer_handled_ = now + kHandling + Cycles(last_start_ == now ? 1 : 0);
    queue_read(pointer_handled_, reply.id, entry.target, kIndexBits);
  } else {
    replied_ = reply.id;
    takes_place_ = std::max(now + kHandling, next_place_from_);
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
  const Walk& walk = walks_[finishing_];
  const Page page = walk.question.page;
  const TableEntry& last = walk.entries[walk.level];
  const Block block(page, last.size);

  auto translation =
      Translation::failure(block, walk.bus_error ? Status::kAccessFault : Status::kPageFault);
  if (last.kind == TableEntry::Kind::kLeaf) {
    translation = {block, last.target.value() - block.base().value(), Status::kOk, last.writable};
    for (unsigned level = walk.first_level; level > walk.level; --level) {
      cache(level).store({Block(page, level_size(level)), walk.entries[level].target}, now);
    }
  }
  return {walk.question, translation, last.size, walk.first_level - walk.level + 1};
}

void Walkers::drop(const Block& scope) {
  for (BlockCache<Pointer>& pointers : caches_) {
    pointers.drop(scope);
  }
}

Cycle Walkers::next_event(Cycle now) const {
  const Cycle read = reads_.empty() || outputs_.table_read_valid ? kNever : reads_.front().shown;
  return std::min(
      {read, pointer_handled_, takes_place_, now < restart_ ? restart_ : kNever, finish_});
}

}  // namespace weft::mmu::golden
