#include "model/mmu/golden/l2.hpp"

#include <algorithm>

namespace weft::mmu::golden {

L2::L2(const Config& config)
    : ways_(config.l2_ways),
      entries_(config.l2_entries),
      most_recent_(config.l2_entries / config.l2_ways) {}

std::size_t L2::set_of(Page page, PageSize size) const {
  const std::size_t sets = most_recent_.size();
  return sets == 1 ? 0 : fold(page.number(size) ^ page.context(), sets);
}

std::span<Translation> L2::ways_of(std::size_t set) {
  return std::span(entries_).subspan(set * ways_, ways_);
}

const Translation* L2::probe(Page page, PageSize size) {
  const std::size_t set = set_of(page, size);
  const auto ways = ways_of(set);
  const auto hit = std::ranges::find_if(
      ways, [page](const Translation& entry) { return entry.block.contains(page); });
  if (hit == ways.end()) {
    return nullptr;
  }
  most_recent_[set] = static_cast<std::uint8_t>(hit - ways.begin());
  return &*hit;
}

void L2::store(Page page, PageSize size, const Translation& translation) {
  const std::size_t set = set_of(page, size);
  const auto ways = ways_of(set);
  auto way = std::ranges::find_if(
      ways, [&](const Translation& entry) { return entry.block.overlaps(translation.block); });
  if (way == ways.end()) {
    way = std::ranges::find_if(ways, [](const Translation& entry) { return entry.block.empty(); });
  }
  if (way == ways.end()) {
    way = ways.begin() + (most_recent_[set] + 1U) % ways_;
  }
  *way = translation;
  most_recent_[set] = static_cast<std::uint8_t>(way - ways.begin());
  present_ |= size_bit(size);
}

void L2::drop(const Block& scope) {
  for (Translation& entry : entries_) {
    if (entry.block.overlaps(scope)) {
      entry.block = Block();
    }
  }
}

}  // namespace weft::mmu::golden
