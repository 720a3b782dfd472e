#include "model/collective/uneven.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/core/errors.hpp"

namespace weft::collective {
namespace {

double heaviest_line(std::span<const double> square, std::size_t ranks) {
  std::vector<double> lines(2 * ranks);
  for (std::size_t index = 0; index < square.size(); ++index) {
    lines[index / ranks] += square[index];
    lines[ranks + index % ranks] += square[index];
  }
  return lines.empty() ? 0 : std::ranges::max(lines);
}

}  // namespace

std::vector<Bytes> uneven_sizes(std::string_view name, std::span<const double> square,
                                std::optional<Bytes> size) {
  const auto ranks = static_cast<std::size_t>(std::llround(std::sqrt(square.size())));
  const double heaviest = heaviest_line(square, ranks);
  const double wanted = size ? static_cast<double>(size->value()) : heaviest;
  if (wanted > static_cast<double>(kHeaviestUnevenLine.value())) {
    throw BadInput(fmt::format(
        "{}: one GPU sends or receives {:.0f} bytes; allowed: at most {}, so give a smaller size",
        name, wanted, kHeaviestUnevenLine.value()));
  }
  std::vector<Bytes> sizes;
  sizes.reserve(square.size());
  for (const double entry : square) {
    if (!size && entry != std::floor(entry)) {
      throw BadInput(fmt::format(
          "{}: GPU {} has {} bytes for GPU {}; allowed: whole bytes, or a size to scale them to",
          name, sizes.size() / ranks, entry, sizes.size() % ranks));
    }
    sizes.emplace_back(std::llround(size && entry > 0 ? entry / heaviest * wanted : entry));
  }
  return sizes;
}

}  // namespace weft::collective
