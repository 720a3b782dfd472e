// A bounded queue that never allocates after it is made.
#pragma once

#include <array>
#include <bit>
#include <type_traits>
#include <vector>

namespace weft {

/// The caller pushes only while there is room, and pops only what is there. It holds the
/// smallest power of two that is at least its places, which are faster as a template argument.
template <typename Item, unsigned kFixedPlaces = 0>
class Fifo {
 public:
  Fifo() requires(kFixedPlaces != 0) = default;
  explicit Fifo(unsigned places) requires(kFixedPlaces == 0)
      : items_(std::bit_ceil(places)), last_(std::bit_ceil(places) - 1) {}

  [[nodiscard]] unsigned size() const { return pushed_ - popped_; }
  [[nodiscard]] bool empty() const { return pushed_ == popped_; }
  [[nodiscard]] bool full() const { return size() > last(); }

  [[nodiscard]] Item& front() { return items_[popped_ & last()]; }
  [[nodiscard]] const Item& front() const { return items_[popped_ & last()]; }
  /// Counts from the front.
  [[nodiscard]] const Item& operator[](unsigned index) const {
    return items_[(popped_ + index) & last()];
  }

  /// Returns the new place, for the caller to fill.
  Item& push() { return items_[pushed_++ & last()]; }
  void push(const Item& item) { push() = item; }
  void pop() { ++popped_; }

 private:
  [[nodiscard]] unsigned last() const {
    return kFixedPlaces != 0 ? std::bit_ceil(kFixedPlaces) - 1 : last_;
  }

  std::conditional_t<kFixedPlaces != 0, std::array<Item, std::bit_ceil(kFixedPlaces)>,
                     std::vector<Item>>
      items_{};
  unsigned last_ = 0;
  unsigned pushed_ = 0;
  unsigned popped_ = 0;
};

}  // namespace weft
