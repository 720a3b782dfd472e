// The nouns of the timing contract: blocks, translations, questions and fences.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <variant>

#include "model/core/units.hpp"
#include "model/mmu/page.hpp"
#include "model/mmu/port.hpp"

namespace weft::mmu::golden {

using ContextId = std::uint16_t;

inline constexpr ContextId kMaxContexts = 256;
/// What an unmapped source has. No block of any context contains its pages.
inline constexpr ContextId kNoContext = kMaxContexts;

/// The low `bits` bits of an address.
constexpr std::uint64_t low_bits(std::uint64_t address, unsigned bits) {
  return address & ((std::uint64_t{1} << bits) - 1);
}

/// XORs all of `value` into an index below `size`, which is a power of two from 2.
constexpr std::uint64_t fold(std::uint64_t value, std::uint64_t size) {
  std::uint64_t folded = 0;
  for (; value != 0; value >>= std::countr_zero(size)) {
    folded ^= value;
  }
  return folded & (size - 1);
}

/// A 4 KiB page of one context. The context takes the place of the offset, so that one masked
/// comparison checks both.
class Page {
 public:
  static constexpr std::uint64_t kContextBits = 0xfff;

  constexpr Page() = default;
  constexpr Page(NetworkAddress address, ContextId context)
      : key_((address.value() & ~kContextBits) | context) {}

  [[nodiscard]] constexpr std::uint64_t key() const { return key_; }
  [[nodiscard]] constexpr NetworkAddress address() const {
    return NetworkAddress(key_ & ~kContextBits);
  }
  [[nodiscard]] constexpr ContextId context() const {
    return static_cast<ContextId>(key_ & kContextBits);
  }
  /// The number of the page of `size` in which this one lies.
  [[nodiscard]] constexpr std::uint64_t number(PageSize size) const {
    return key_ >> offset_bits(size);
  }
  /// The page that is `pages` further on, wrapping within an aligned block of `within`.
  [[nodiscard]] constexpr Page after(std::uint64_t pages, Bytes within) const {
    const std::uint64_t inside = within.value() - 1;
    const std::uint64_t moved = key_ + (page_bytes(PageSize::k4KiB) * pages).value();
    return {NetworkAddress((key_ & ~inside) | (moved & inside)), context()};
  }

 private:
  std::uint64_t key_ = 0;
};

/// An aligned range of pages in one context. By default it is empty.
class Block {
 public:
  constexpr Block() = default;
  constexpr Block(Page page, PageSize size)
      : Block(page, ~(page_bytes(size).value() - 1) | Page::kContextBits) {}

  /// The two scopes of an invalidation that are wider than any page.
  static constexpr Block everything() { return {Page(), 0}; }
  static constexpr Block whole_context(ContextId context) {
    return {Page(NetworkAddress(), context), Page::kContextBits};
  }

  [[nodiscard]] constexpr bool empty() const { return key_ == kEmptyKey; }
  [[nodiscard]] constexpr bool contains(Page page) const { return (page.key() & mask_) == key_; }
  /// Only `everything` overlaps an empty block.
  [[nodiscard]] constexpr bool overlaps(const Block& other) const {
    return ((key_ ^ other.key_) & mask_ & other.mask_) == 0;
  }
  [[nodiscard]] constexpr NetworkAddress base() const {
    return NetworkAddress(key_ & ~Page::kContextBits);
  }

 private:
  static constexpr std::uint64_t kEmptyKey = Page::kContextBits;

  constexpr Block(Page page, std::uint64_t mask) : key_(page.key() & mask), mask_(mask) {}

  std::uint64_t key_ = kEmptyKey;
  std::uint64_t mask_ = Page::kContextBits;
};

struct Translation {
  Block block;
  std::uint64_t shift = 0;  ///< SPA minus NPA, modulo 2^64.
  Status status = Status::kOk;
  bool writable = false;

  static constexpr Translation failure(Block block, Status status) { return {block, 0, status}; }
};

/// What an MSHR, a hint register or the prefetcher asks of the L2.
struct Question {
  Page page;
  PageSize span = PageSize::k4KiB;
  StationMask wants = 0;
  bool hint = false;
  bool stream = false;  ///< It is a stream hint.
};

/// Tells the stations of an invalidation.
struct Fence {
  struct Setting {
    ContextId context;
    PageSize merge_size;
    bool on;
  };

  Block scope;
  std::optional<Setting> setting;  ///< Present if a context is being set.
};

/// What the shared part sends to stations.
using Result = std::variant<Translation, Fence>;

}  // namespace weft::mmu::golden
