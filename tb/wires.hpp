// Reads and writes one element of a Verilated packed array, whatever C++ type holds the array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace weft::tb {

template <unsigned Width>
inline constexpr std::uint64_t kLowBits = (std::uint64_t{1} << Width) - 1;

/// Element `index` of an array of `Width`-bit elements. An array wider than 64 bits is held as
/// 32-bit words, lowest first.
template <unsigned Width, typename Wires>
std::uint64_t element(const Wires& wires, unsigned index) {
  static_assert(Width < 64);
  const unsigned low = index * Width;
  if constexpr (std::is_integral_v<Wires>) {
    return (std::uint64_t{wires} >> low) & kLowBits<Width>;
  } else {
    std::size_t word = low / 32;
    std::uint64_t value = wires[word] >> (low % 32);
    for (unsigned have = 32 - low % 32; have < Width; have += 32) {
      value |= std::uint64_t{wires[++word]} << have;
    }
    return value & kLowBits<Width>;
  }
}

/// Sets that element to the low `Width` bits of `value`.
template <unsigned Width, typename Wires>
void set_element(Wires& wires, unsigned index, std::uint64_t value) {
  const unsigned low = index * Width;
  const std::uint64_t flips = element<Width>(wires, index) ^ (value & kLowBits<Width>);
  if constexpr (std::is_integral_v<Wires>) {
    wires ^= static_cast<Wires>(flips << low);
  } else {
    std::size_t word = low / 32;
    wires[word] ^= static_cast<std::uint32_t>(flips << (low % 32));
    for (unsigned done = 32 - low % 32; done < Width; done += 32) {
      wires[++word] ^= static_cast<std::uint32_t>(flips >> done);
    }
  }
}

}  // namespace weft::tb
