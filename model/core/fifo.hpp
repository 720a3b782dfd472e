// A bounded queue that never allocates after it is made.
#pragma once

#include <bit>
#include <vector>

namespace weft {

/// The caller pushes only while there is room, and pops only what is there.
template <typename Item>
class Fifo {
 public:
  /// Holds the smallest power of two that is at least `places`.
  explicit Fifo(unsigned places)
      : items_(std::bit_ceil(places)), last_(std::bit_ceil(places) - 1) {}

  [[nodiscard]] unsigned size() const { return pushed_ - popped_; }
  [[nodiscard]] bool empty() const { return pushed_ == popped_; }
  [[nodiscard]] bool full() const { return size() > last_; }

  [[nodiscard]] Item& front() { return items_[popped_ & last_]; }
  [[nodiscard]] const Item& front() const { return items_[popped_ & last_]; }
  /// Counts from the front.
  [[nodiscard]] const Item& operator[](unsigned index) const {
    return items_[(popped_ + index) & last_];
  }

  /// Returns the new place, for the caller to fill.
  Item& push() { return items_[pushed_++ & last_]; }
  void push(const Item& item) { push() = item; }
  void pop() { ++popped_; }

 private:
  std::vector<Item> items_;
  unsigned last_;
  unsigned pushed_ = 0;
  unsigned popped_ = 0;
};

}  // namespace weft
