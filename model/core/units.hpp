// Distinct types for quantities, so that one cannot be passed where another is meant.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace weft {

/// An amount of something. Amounts of one kind add, subtract and scale.
template <typename Tag>
class Amount {
 public:
  constexpr Amount() = default;
  constexpr explicit Amount(std::uint64_t value) : value_(value) {}

  [[nodiscard]] constexpr std::uint64_t value() const { return value_; }

  constexpr Amount& operator+=(Amount other) {
    value_ += other.value_;
    return *this;
  }
  constexpr Amount& operator-=(Amount other) {
    value_ -= other.value_;
    return *this;
  }
  friend constexpr Amount operator+(Amount a, Amount b) { return a += b; }
  friend constexpr Amount operator-(Amount a, Amount b) { return a -= b; }
  friend constexpr Amount operator*(Amount a, std::uint64_t n) { return Amount(a.value_ * n); }
  friend constexpr std::uint64_t operator/(Amount a, Amount b) { return a.value_ / b.value_; }
  friend constexpr auto operator<=>(Amount, Amount) = default;

 private:
  std::uint64_t value_ = 0;
};

/// A place on a line. It moves by a `Step`, and two places are a `Step` apart.
template <typename Tag, typename Step>
class Position {
 public:
  constexpr Position() = default;
  constexpr explicit Position(std::uint64_t value) : value_(value) {}

  [[nodiscard]] constexpr std::uint64_t value() const { return value_; }

  constexpr Position& operator+=(Step step) {
    value_ += step.value();
    return *this;
  }
  friend constexpr Position operator+(Position p, Step step) { return p += step; }
  friend constexpr Position operator-(Position p, Step step) {
    return Position(p.value_ - step.value());
  }
  friend constexpr Step operator-(Position a, Position b) { return Step(a.value_ - b.value_); }
  friend constexpr auto operator<=>(Position, Position) = default;

 private:
  std::uint64_t value_ = 0;
};

using Bytes = Amount<struct BytesTag>;
using Cycles = Amount<struct CyclesTag>;
using Picoseconds = Amount<struct PicosecondsTag>;
using BitsPerSecond = Amount<struct BitsPerSecondTag>;
using Hertz = Amount<struct HertzTag>;

/// One cycle of a block's clock. Cycle 0 is the first after reset.
using Cycle = Position<struct CycleTag, Cycles>;
/// A network physical address (NPA): what a remote sender names.
using NetworkAddress = Position<struct NetworkAddressTag, Bytes>;
/// A system physical address (SPA): a place in the receiver's memory.
using SystemAddress = Position<struct SystemAddressTag, Bytes>;

/// Rounded to the nearest picosecond.
constexpr Picoseconds period_of(Hertz clock) {
  return Picoseconds((1'000'000'000'000 + clock.value() / 2) / clock.value());
}

inline constexpr Cycle kNever{std::numeric_limits<std::uint64_t>::max()};

}  // namespace weft
