// The shared, set-associative TLB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/mmu/config.hpp"
#include "model/mmu/golden/translation.hpp"

namespace weft::mmu::golden {

/// Bit n stands for `PageSize` n.
using SizeMask = unsigned;

constexpr SizeMask size_bit(PageSize size) { return 1U << static_cast<unsigned>(size); }

class L2 {
 public:
  explicit L2(const Config& config);

  [[nodiscard]] SizeMask present() const { return present_; }

  /// Looks in the set that a page of `size` would be in. A hit becomes its most recent.
  const Translation* probe(Page page, PageSize size);
  /// `translation` is for the page of `size` that contains `page`.
  void store(Page page, PageSize size, const Translation& translation);
  void drop(const Block& scope);
  void forget_sizes() { present_ = 0; }

 private:
  [[nodiscard]] std::size_t set_of(Page page, PageSize size) const;
  [[nodiscard]] std::span<Translation> ways_of(std::size_t set);

  unsigned ways_;
  std::vector<Translation> entries_;
  std::vector<std::uint8_t> most_recent_;
  SizeMask present_ = 0;
};

}  // namespace weft::mmu::golden
