// Cheap random numbers that are the same with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace weft::tb {

/// SplitMix64. Every seed is good, so it also serves as a hash. Draw at most once in an
/// expression whose order of evaluation is not fixed.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    state_ += 0x9e37'79b9'7f4a'7c15;
    std::uint64_t z = state_;
    z = (z ^ (z >> 30U)) * 0xbf58'476d'1ce4'e5b9;
    z = (z ^ (z >> 27U)) * 0x94d0'49bb'1331'11eb;
    return z ^ (z >> 31U);
  }

  std::uint32_t word() { return static_cast<std::uint32_t>(next()); }
  /// `count` is below 64.
  std::uint64_t bits(unsigned count) { return next() & ((std::uint64_t{1} << count) - 1); }
  /// `limit` is from 1 to 2^32.
  unsigned below(std::uint64_t limit) { return static_cast<unsigned>((word() * limit) >> 32U); }
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  /// From 1 to 2^`max_bits`, with every order of magnitude as likely as the others.
  unsigned magnitude(unsigned max_bits) {
    return 1 + static_cast<unsigned>(bits(between(0, max_bits)));
  }

  template <typename Range>
  auto& among(Range& range) {
    return std::data(range)[below(std::size(range))];
  }
  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return among(values);
  }

 private:
  std::uint64_t state_;
};

}  // namespace weft::tb
