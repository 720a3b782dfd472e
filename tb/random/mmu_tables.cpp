#include "tb/random/mmu_tables.hpp"

namespace weft::tb {
namespace {

using mmu::PageSize;

constexpr std::uint64_t kGroupBytes = 128;
constexpr std::uint64_t kNapot = std::uint64_t{1} << 63U;

/// What bits 20:14 of a table's address stand for.
struct Style {
  unsigned level;
  PageSize usual;
  bool hostile;

  static Style of(std::uint64_t address) {
    return {static_cast<unsigned>((address >> 14U) % 8 % 5),
            mmu::kPageSizes[(address >> 17U) % 8 % 6], (address >> 20U) % 2 != 0};
  }

  [[nodiscard]] std::uint64_t random_table(Rng& rng, unsigned spa_bits) const {
    const std::uint64_t style = level + 8 * static_cast<unsigned>(usual) + (hostile ? 64 : 0);
    return (rng.bits(spa_bits) & ~std::uint64_t{0x1f'cfff}) | style << 14U;
  }

  [[nodiscard]] unsigned leaf_percent() const {
    const unsigned usual_level = usual <= PageSize::k64KiB ? 0 : static_cast<unsigned>(usual) - 1;
    if (level == 0) {
      return 100;
    }
    if (level <= usual_level) {
      return 80;
    }
    return hostile ? 20 : 3;
  }
};

std::uint64_t pointer_to(Rng& rng, std::uint64_t table) {
  const std::uint64_t ignored_bits = rng.next() & 0x320;
  return (table >> 12U << 10U) | ignored_bits | 1U;
}

std::uint64_t good_leaf(Rng& rng, unsigned offset_bits, unsigned spa_bits) {
  const std::uint64_t page = rng.bits(spa_bits) >> offset_bits << offset_bits;
  const std::uint64_t write_and_dirty = rng.percent(85) ? 0x84 : rng.next() & 0x84;
  return page >> 2U | write_and_dirty | (rng.next() & 0x328) | 0x53;
}

TableWord spoil(Rng& rng, std::uint64_t good, std::uint64_t address, unsigned spa_bits) {
  const auto flip = [&](unsigned low, unsigned high) {
    return TableWord{good ^ std::uint64_t{1} << rng.between(low, high)};
  };
  switch (rng.below(spa_bits < mmu::kSystemAddressBits ? 13 : 10)) {
    case 0:
      return {0};
    case 1:
      return {rng.next()};
    case 2:
      return {good, /*bus_error=*/true};
    case 3:
      return {pointer_to(rng, address)};  // A cycle.
    case 4:
      return {(good & ~std::uint64_t{0xe}) | rng.below(8) << 1U};  // Any of R, W and X.
    case 5:
      return flip(54, 63);
    case 6:
      return flip(10, rng.one_of({13U, 18U, 45U}));
    case 7:
      return {good ^ kNapot};
    case 8:
    case 9:
      return flip(0, 7);
    default:  // It points beyond the SPAs.
      return flip(spa_bits - 2, rng.one_of({spa_bits - 2, 53U}));
  }
}

}  // namespace

TableRoot RandomTables::random_root(Rng& rng, mmu::TableMode mode, PageSize usual) const {
  const Style style{mmu::root_level(mode), usual, rng.percent(20)};
  return {mode, SystemAddress(style.random_table(rng, spa_bits_) & ~std::uint64_t{0x3fff})};
}

const std::vector<Cycle>& RandomTables::changes_at(SystemAddress address) const {
  static const std::vector<Cycle> none;
  const auto found = changes_.find(address.value() / kGroupBytes);
  return found == changes_.end() ? none : found->second;
}

TableWord RandomTables::read(SystemAddress address) const {
  return word(address, changes_at(address).size());
}

std::vector<SystemAddress> RandomTables::path(const TableRoot& root, NetworkAddress address) const {
  std::vector<SystemAddress> entries;
  SystemAddress table = root.address;
  for (unsigned level = mmu::root_level(root.mode);; --level) {
    const std::uint64_t index =
        (address.value() >> (12 + 9 * level)) % (entries.empty() ? 2048 : 512);
    entries.push_back(table + Bytes(8 * index));
    const std::uint64_t entry = read(entries.back()).data;
    if (level == 0 || entry % 16 != 1) {
      return entries;
    }
    table = SystemAddress(entry >> 10U << 12U);
  }
}

void RandomTables::change(Cycle now, SystemAddress address) {
  changes_[address.value() / kGroupBytes].push_back(now);
}

TableWord RandomTables::word(SystemAddress address, std::size_t version) const {
  const Style style = Style::of(address.value());
  const unsigned bad_percent = style.hostile ? 25 : 2;
  Rng group(Rng(seed_ ^ address.value() / kGroupBytes).next() + version);

  if (style.level == 0 && group.percent(style.usual == PageSize::k64KiB ? 85 : 8)) {
    const std::uint64_t good = good_leaf(group, 16, spa_bits_) | kNapot | 8U << 10U;
    return group.percent(bad_percent) ? spoil(group, good, address.value(), spa_bits_)
                                      : TableWord{good};
  }

  Rng rng(group.next() + address.value());
  const std::uint64_t good =
      rng.percent(style.leaf_percent())
          ? good_leaf(rng, 12 + 9 * style.level, spa_bits_)
          : pointer_to(rng, Style{style.level - 1, style.usual, style.hostile}.random_table(
                                rng, spa_bits_));
  TableWord word =
      rng.percent(bad_percent) ? spoil(rng, good, address.value(), spa_bits_) : TableWord{good};
  // A Svnapot leaf on its own would translate its neighbours differently cold and warm.
  if ((word.data & kNapot) != 0 && (word.data >> 10U) % 16 == 8) {
    word.data ^= 1U << 10U;
  }
  return word;
}

}  // namespace weft::tb
