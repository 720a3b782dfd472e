// Which stations have what to do in each of the next cycles.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "model/core/units.hpp"
#include "model/mmu/port.hpp"

namespace weft::mmu::golden {

/// A booking is never withdrawn, so a station may be called when it has nothing to do.
class Calendar {
 public:
  /// How far beyond the next cycle a booking may be.
  static constexpr Cycles kReach{62};

  struct alignas(16) Day {
    StationMask lookups = 0;
    StationMask offers = 0;     ///< A response is offered from the next cycle.
    StationMask miss_work = 0;  ///< Asking, a fill, a fence or the drain.
  };

  void book(StationMask Day::*work, Cycle cycle, StationMask station) {
    days_[slot(cycle)].*work |= station;
    booked_ |= std::uint64_t{1} << slot(cycle);
  }

  Day take(Cycle now) {
    booked_ &= ~(std::uint64_t{1} << slot(now));
    return std::exchange(days_[slot(now)], Day{});
  }

  [[nodiscard]] Cycle next_after(Cycle now) const {
    if (booked_ == 0) {
      return kNever;
    }
    return now + Cycles(std::countr_zero(std::rotr(booked_, static_cast<int>(slot(now)))));
  }

 private:
  static constexpr unsigned kDays = 64;
  static constexpr unsigned slot(Cycle cycle) { return cycle.value() % kDays; }

  std::array<Day, kDays> days_{};
  std::uint64_t booked_ = 0;
};

}  // namespace weft::mmu::golden
