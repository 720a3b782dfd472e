// Numbered places for short-lived objects, so that memory follows what is in flight.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace weft {

/// An item stays at its address and keeps its number until it is taken.
template <typename Item>
class Pool {
 public:
  std::uint32_t add(Item item) {
    if (free_.empty()) {
      items_.push_back(std::move(item));
      return static_cast<std::uint32_t>(items_.size() - 1);
    }
    const std::uint32_t id = free_.back();
    free_.pop_back();
    items_[id] = std::move(item);
    return id;
  }

  Item take(std::uint32_t id) {
    free_.push_back(id);
    return std::move(items_[id]);
  }

  Item& operator[](std::uint32_t id) { return items_[id]; }
  const Item& operator[](std::uint32_t id) const { return items_[id]; }

 private:
  std::deque<Item> items_;
  std::vector<std::uint32_t> free_;
};

}  // namespace weft
