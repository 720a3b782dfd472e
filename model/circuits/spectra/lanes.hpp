// One scan or bid over 64 columns, in each set of instructions.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace weft::ocs::matching {

inline constexpr unsigned kLanes = 64;

/// A bit for each lane.
using Mask = std::uint64_t;

template <typename Label>
struct alignas(64) Lanes : std::array<Label, kLanes> {};

template <typename Label>
struct Columns {
  Lanes<Label> label;
  Lanes<Label> price;
  Lanes<Label> parent;
};

template <typename Label>
struct Scan {
  Label row;
  Label base;
};

struct Scanned {
  Mask improved = 0;
  Mask near = 0;  ///< The price less the new label is at least 0, and below the window.
};

/// A column's gap is its price less its weight.
template <typename Label>
struct Gaps {
  Mask least = 0;  ///< The columns that have the given gap.
  Label next = 0;  ///< The least gap of the others, or the largest label.
};

struct PortableScanner {
  /// A flag in each byte lets the compiler use whatever vectors it has.
  using Flags = std::array<std::uint8_t, kLanes>;

  template <typename Label>
  static Scanned act(Columns<Label>& __restrict columns, const Lanes<Label>& __restrict weights,
                     Scan<Label> scan, Label window) {
    using Unsigned = std::make_unsigned_t<Label>;
    Flags improved;
    Flags near;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Label offer = scan.base + weights[lane];
      const Label better = -Label{offer > columns.label[lane]};
      columns.label[lane] ^= (columns.label[lane] ^ offer) & better;
      columns.parent[lane] ^= (columns.parent[lane] ^ scan.row) & better;
      improved[lane] = better & 1;
      near[lane] = static_cast<Unsigned>(columns.price[lane] - columns.label[lane]) <
                   static_cast<Unsigned>(window);
    }
    return {pack(improved), pack(near)};
  }

  template <typename Label>
  static Label least_gap(const Lanes<Label>& prices, const Lanes<Label>& weights) {
    Label least = std::numeric_limits<Label>::max();
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      least = std::min<Label>(least, prices[lane] - weights[lane]);
    }
    return least;
  }

  /// No gap is below `least`.
  template <typename Label>
  static Gaps<Label> gaps_from(const Lanes<Label>& prices, const Lanes<Label>& weights,
                               Label least) {
    constexpr Label kLargest = std::numeric_limits<Label>::max();
    Flags equal;
    Label next = kLargest;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Label gap = prices[lane] - weights[lane];
      const Label is_least = -Label{gap == least};
      equal[lane] = is_least & 1;
      next = std::min<Label>(next, gap ^ ((gap ^ kLargest) & is_least));
    }
    return {pack(equal), next};
  }

  static Mask pack(const Flags& flags) {
    constexpr Mask kGathersInTopByte = 0x0102'0408'1020'4080;
    Mask mask = 0;
    for (unsigned first = 0; first < kLanes; first += 8) {
      const auto flag = [&](unsigned byte) { return Mask{flags[first + byte]} << (8 * byte); };
      const Mask eight =
          flag(0) | flag(1) | flag(2) | flag(3) | flag(4) | flag(5) | flag(6) | flag(7);
      mask |= (eight * kGathersInTopByte >> 56U) << first;
    }
    return mask;
  }
};

#ifdef __x86_64__

struct Avx2Scanner {
  [[gnu::target("avx2")]] static Scanned act(Columns<std::int32_t>& columns,
                                             const Lanes<std::int32_t>& weights,
                                             Scan<std::int32_t> scan, std::int32_t window) {
    const __m256i base = _mm256_set1_epi32(scan.base);
    const __m256i row = _mm256_set1_epi32(scan.row);
    const __m256i beyond = _mm256_set1_epi32(-window);  // The window is a power of two.
    Scanned scanned;
#pragma GCC unroll 8
    for (unsigned first = 0; first < kLanes; first += 8) {
      const __m256i offer = _mm256_add_epi32(base, load(weights, first));
      const __m256i old = load(columns.label, first);
      const __m256i better = _mm256_cmpgt_epi32(offer, old);
      const __m256i label = _mm256_max_epi32(offer, old);
      store(columns.label, first, label);
      store(columns.parent, first, _mm256_blendv_epi8(load(columns.parent, first), row, better));
      const __m256i slack = _mm256_sub_epi32(load(columns.price, first), label);
      const __m256i near =
          _mm256_cmpeq_epi32(_mm256_and_si256(slack, beyond), _mm256_setzero_si256());
      scanned.improved |= mask_of(better) << first;
      scanned.near |= mask_of(near) << first;
    }
    return scanned;
  }

  [[gnu::target("avx2")]] static std::int32_t least_gap(const Lanes<std::int32_t>& prices,
                                                        const Lanes<std::int32_t>& weights) {
    __m256i least = _mm256_set1_epi32(std::numeric_limits<std::int32_t>::max());
#pragma GCC unroll 8
    for (unsigned first = 0; first < kLanes; first += 8) {
      least = _mm256_min_epi32(least, _mm256_sub_epi32(load(prices, first), load(weights, first)));
    }
    return least_of(least);
  }

  [[gnu::target("avx2")]] static Gaps<std::int32_t> gaps_from(const Lanes<std::int32_t>& prices,
                                                              const Lanes<std::int32_t>& weights,
                                                              std::int32_t least) {
    const __m256i largest = _mm256_set1_epi32(std::numeric_limits<std::int32_t>::max());
    const __m256i wanted = _mm256_set1_epi32(least);
    __m256i next = largest;
    Mask equal = 0;
#pragma GCC unroll 8
    for (unsigned first = 0; first < kLanes; first += 8) {
      const __m256i gap = _mm256_sub_epi32(load(prices, first), load(weights, first));
      const __m256i is_least = _mm256_cmpeq_epi32(gap, wanted);
      next = _mm256_min_epi32(next, _mm256_blendv_epi8(gap, largest, is_least));
      equal |= mask_of(is_least) << first;
    }
    return {equal, least_of(next)};
  }

  [[gnu::target("avx2")]] static std::int32_t least_of(__m256i values) {
    __m128i least =
        _mm_min_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    least = _mm_min_epi32(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(1, 0, 3, 2)));
    least = _mm_min_epi32(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(2, 3, 0, 1)));
    return _mm_cvtsi128_si32(least);
  }
  [[gnu::target("avx2")]] static __m256i load(const Lanes<std::int32_t>& lanes, unsigned first) {
    return _mm256_load_si256(reinterpret_cast<const __m256i*>(&lanes[first]));
  }
  [[gnu::target("avx2")]] static void store(Lanes<std::int32_t>& lanes, unsigned first,
                                            __m256i values) {
    _mm256_store_si256(reinterpret_cast<__m256i*>(&lanes[first]), values);
  }
  [[gnu::target("avx2")]] static Mask mask_of(__m256i flags) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(flags)));
  }
};

#endif

}  // namespace weft::ocs::matching
