// A queue that grows as needed. It is quicker than `std::deque`, and takes no memory until used.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft {

template <typename Item>
class Ring {
 public:
  [[nodiscard]] std::uint32_t size() const { return pushed_ - popped_; }
  [[nodiscard]] bool empty() const { return pushed_ == popped_; }
  /// How many items have ever been popped, modulo 2^32.
  [[nodiscard]] std::uint32_t popped() const { return popped_; }

  /// Counted from the front.
  [[nodiscard]] Item& operator[](std::uint32_t place) { return items_[(popped_ + place) & last_]; }
  [[nodiscard]] const Item& operator[](std::uint32_t place) const {
    return items_[(popped_ + place) & last_];
  }
  [[nodiscard]] Item& front() { return (*this)[0]; }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }

  /// Returns the new place, for the caller to fill.
  Item& push() {
    if (size() == last_ + 1) [[unlikely]] {
      grow();
    }
    return items_[pushed_++ & last_];
  }
  void pop() { ++popped_; }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<Item> items(std::max<std::size_t>(2, 2 * items_.size()));
    const auto last = static_cast<std::uint32_t>(items.size() - 1);
    for (std::uint32_t i = popped_; i != pushed_; ++i) {
      items[i & last] = std::move(items_[i & last_]);
    }
    items_ = std::move(items);
    last_ = last;
  }

  std::vector<Item> items_;
  std::uint32_t last_ = ~0U;  ///< One less than the capacity.
  std::uint32_t pushed_ = 0;
  std::uint32_t popped_ = 0;
};

}  // namespace weft
