// A GPU's memory, of which only the parts that were written take room.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/core/units.hpp"

namespace weft::store {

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
  static constexpr std::size_t kFramesInPage = 8;
  static constexpr std::size_t kPageBytes = kFramesInPage * kFrameBytes;
  static constexpr std::size_t kSlabBytes = 16 * kPageBytes;
  /// Null for a frame that was never written.
  using Page = std::array<std::uint8_t*, kFramesInPage>;

  std::uint8_t* new_frame();

  boost::unordered_flat_map<std::uint64_t, Page> pages_;
  /// Frames are cut from these in turn, so what is written in order is copied in one piece.
  std::vector<std::unique_ptr<std::array<std::uint8_t, kSlabBytes>>> slabs_;
  std::size_t slab_used_ = kSlabBytes;
};

}  // namespace weft::store
