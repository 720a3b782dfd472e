// Works on a chunk's bytes in slices, which stay in the cache.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>

namespace weft::cluster {

inline constexpr std::size_t kSliceBytes = 8192;

/// Gives `work` each slice's offset, and room for its bytes.
template <typename Work>
void for_each_slice(std::size_t size, Work work) {
  static thread_local std::array<std::uint8_t, kSliceBytes> room;
  for (std::size_t at = 0; at < size; at += kSliceBytes) {
    work(at, std::span(room).first(std::min(kSliceBytes, size - at)));
  }
}

/// Modulo 256.
inline void add_bytes(std::span<const std::uint8_t> operand, std::uint8_t* sum) {
  std::transform(operand.begin(), operand.end(), sum, sum, std::plus<std::uint8_t>());
}

}  // namespace weft::cluster
