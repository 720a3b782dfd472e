#include "sw/formats/translate_files.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <string>

#include "model/core/errors.hpp"
#include "model/mmu/page.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/table.hpp"

namespace weft::formats {
namespace {

/// A simulated memory takes a whole block for one word, so this holds it to about 1 GiB.
constexpr std::size_t kBlockBytes = 512;
constexpr std::size_t kMaxBlocks = std::size_t{1} << 21U;

bool is_write(std::string_view access) {
  const std::string typed = folded(access);
  if (typed == "r" || typed == "load") {
    return false;
  }
  if (typed == "w" || typed == "store") {
    return true;
  }
  return parse_choice("access", access, std::array<std::string_view, 2>{"read", "write"}) == 1;
}

}  // namespace

std::vector<Access> read_requests(const TextFile& file, Warnings& warnings) {
  const std::array columns{Column{{"address", "addr", "npa"}, Column::Holds::kWord},
                           Column{{"access", "op", "rw", "type"}}};
  std::vector<Access> accesses;
  read_table(file, columns, warnings, [&](const Row& row) {
    const NetworkAddress address(
        parse_word("address", row.cells[0], mmu::kNetworkAddressBits, row.notation));
    accesses.push_back({address, is_write(row.cells[1])});
  });
  return accesses;
}

MemoryWords read_memory(const TextFile& file, Warnings& warnings) {
  const std::array columns{Column{{"address", "addr", "spa"}, Column::Holds::kWord},
                           Column{{"value", "data", "pte"}, Column::Holds::kWord}};
  MemoryWords words;
  boost::unordered_flat_set<std::uint64_t> blocks;
  read_table(file, columns, warnings, [&](const Row& row) {
    const SystemAddress address(
        parse_word("address", row.cells[0], mmu::kSystemAddressBits, row.notation));
    if (address.value() % sizeof(std::uint64_t) != 0) {
      refuse("address", row.cells[0], "a multiple of 8");
    }
    blocks.insert(address.value() / kBlockBytes);
    if (blocks.size() > kMaxBlocks) {
      throw BadInput(
          fmt::format("the words are too scattered; allowed: up to {} blocks of {} bytes",
                      kMaxBlocks, kBlockBytes));
    }
    const std::uint64_t value = parse_word("value", row.cells[1], 64, row.notation);
    // Addresses mostly count up.
    const std::uint64_t first = words.try_emplace(words.end(), address, value)->second;
    if (first != value) {
      throw BadInput(
          fmt::format("address {:#x} gets {:#x} here and {:#x} above; allowed: one value",
                      address.value(), value, first));
    }
  });
  return words;
}

}  // namespace weft::formats
