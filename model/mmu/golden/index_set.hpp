// Sets of MSHRs, walkers or stations, and the two ways of choosing from one.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "model/mmu/port.hpp"

namespace weft::mmu::golden {

/// Calls `visit` with each station of `stations`, lowest first.
template <typename Visit>
inline void for_each_station(StationMask stations, Visit visit) {
  for (; stations != 0; stations &= stations - 1) {
    visit(static_cast<unsigned>(std::countr_zero(stations)));
  }
}

constexpr StationMask all_stations(unsigned count) {
  return ~StationMask{0} >> (kMaxStations - count);
}

/// A set of indices below 256.
class IndexSet {
 public:
  static constexpr unsigned kNone = 256;

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool has(unsigned index) const { return (words_[index / 64] & bit(index)) != 0; }

  void add(unsigned index) {
    size_ += has(index) ? 0 : 1;
    words_[index / 64] |= bit(index);
  }
  void remove(unsigned index) {
    size_ -= has(index) ? 1 : 0;
    words_[index / 64] &= ~bit(index);
  }

  /// The lowest member that `test` accepts, or `kNone`.
  template <typename Test>
  [[nodiscard]] unsigned lowest_where(Test test) const {
    unsigned left = size_;
    for (unsigned word = 0; left != 0; ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1, --left) {
        const unsigned index = word * 64 + static_cast<unsigned>(std::countr_zero(bits));
        if (test(index)) {
          return index;
        }
      }
    }
    return kNone;
  }

  /// Calls `visit` with each member, lowest first. It must leave this set alone.
  template <typename Visit>
  void for_each(Visit visit) const {
    static_cast<void>(lowest_where([&](unsigned index) {
      visit(index);
      return false;
    }));
  }

  [[nodiscard]] unsigned lowest_absent() const {
    unsigned index = 0;
    for (const std::uint64_t word : words_) {
      index += static_cast<unsigned>(std::countr_one(word));
      if (word != ~std::uint64_t{0}) {
        break;
      }
    }
    return index;
  }

 private:
  static constexpr std::uint64_t bit(unsigned index) { return std::uint64_t{1} << (index % 64); }

  std::array<std::uint64_t, kNone / 64> words_{};
  unsigned size_ = 0;
};

/// Candidates that are chosen in turn.
class RoundRobin : public IndexSet {
 public:
  /// Removes and returns the first member after the one taken last. The set is not empty.
  unsigned take() {
    unsigned chosen = lowest_where([this](unsigned index) { return index >= first_; });
    if (chosen == kNone) {
      chosen = lowest_where([](unsigned /*index*/) { return true; });
    }
    remove(chosen);
    first_ = chosen + 1;
    return chosen;
  }

 private:
  unsigned first_ = 0;
};

}  // namespace weft::mmu::golden
