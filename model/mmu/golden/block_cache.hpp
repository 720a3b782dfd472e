// A fully associative cache with tree pseudo-LRU replacement: an L1, or a walk cache.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include "model/mmu/golden/translation.hpp"

namespace weft::mmu::golden {

/// A `Value` has a member `block`. No two stored blocks overlap.
///
/// The tree is not stored. A node points away from the half that was touched last, so the time of
/// each entry's last touch says where all of them point, and a touch costs one store.
template <typename Value>
class BlockCache {
 public:
  struct Entry {
    Value value;
    Cycle touched;
  };

  explicit BlockCache(unsigned entries) : entries_(entries) {}

  [[nodiscard]] Entry& first() { return entries_.front(); }

  [[nodiscard]] Entry* find(Page page) {
    const auto found = std::ranges::find_if(
        entries_, [page](const Entry& entry) { return entry.value.block.contains(page); });
    return found == entries_.end() ? nullptr : &*found;
  }

  void drop(const Block& scope) {
    for (Entry& entry : entries_) {
      if (entry.value.block.overlaps(scope)) {
        entry.value.block = Block();
      }
    }
  }

  /// Takes the place of all that overlaps it. A cache is touched at most once in a cycle.
  void store(const Value& value, Cycle now) {
    drop(value.block);
    const auto empty = std::ranges::find_if(
        entries_, [](const Entry& entry) { return entry.value.block.empty(); });
    (empty != entries_.end() ? *empty : victim()) = {value, now};
  }

 private:
  [[nodiscard]] Cycle last_touch(std::size_t first, std::size_t count) const {
    Cycle last;
    for (std::size_t i = first; i < std::min(first + count, entries_.size()); ++i) {
      last = std::max(last, entries_[i].touched);
    }
    return last;
  }

  Entry& victim() {
    std::size_t lower = 0;
    for (std::size_t half = std::bit_ceil(entries_.size()) / 2; half != 0; half /= 2) {
      const std::size_t upper = lower + half;
      if (upper < entries_.size() && last_touch(lower, half) > last_touch(upper, half)) {
        lower = upper;
      }
    }
    return entries_[lower];
  }

  std::vector<Entry> entries_;
};

}  // namespace weft::mmu::golden
