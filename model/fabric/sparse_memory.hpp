// A GPU's memory, of which only the parts that were written take room.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "model/core/units.hpp"

namespace weft::fabric {

/// What was never written reads as zero. Accesses may have any length and alignment.
class SparseMemory {
 public:
  void read(SystemAddress address, std::span<std::uint8_t> bytes) const;
  void write(SystemAddress address, std::span<const std::uint8_t> bytes);

  /// 64-bit little-endian words, as page tables hold them.
  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const;
  void write_word(SystemAddress address, std::uint64_t word);

 private:
  /// Small, so that scattered words cost little.
  static constexpr std::size_t kFrameBytes = 512;

  std::unordered_map<std::uint64_t, std::array<std::uint8_t, kFrameBytes>> frames_;
};

}  // namespace weft::fabric
