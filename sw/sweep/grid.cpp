#include "sw/sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::sweep {
namespace {

Varied parse_varied(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    formats::refuse("--vary", text, "KEY=A,B,C, such as mmu.l2_entries=32,64,128");
  }
  Varied varied{std::string(formats::trimmed(text.substr(0, equals)))};
  const char separator = text.find(';') == std::string_view::npos ? ',' : ';';
  text.remove_suffix(text.ends_with(';') ? 1 : 0);
  std::set<std::string_view> seen;
  for (std::size_t start = equals + 1; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    const std::string_view value = formats::trimmed(text.substr(start, end - start));
    if (value.empty() || !seen.insert(value).second) {
      formats::refuse("--vary", text, "values that are neither empty nor repeated");
    }
    varied.values.emplace_back(value);
    start = end + 1;
  }
  return varied;
}

}  // namespace

Grid::Grid(std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    Varied varied = parse_varied(text);
    if (std::ranges::any_of(varied_, [&](const Varied& other) {
          return formats::folded(other.key) == formats::folded(varied.key);
        })) {
      throw BadInput(fmt::format("--vary has {} twice; allowed: one list of values for each key",
                                 formats::shown(varied.key)));
    }
    if (varied.values.size() > kMostPoints / size_) {
      throw BadInput(fmt::format("--vary makes too many points; allowed: up to {}", kMostPoints));
    }
    size_ *= static_cast<Point>(varied.values.size());
    varied_.push_back(std::move(varied));
  }
}

std::vector<std::string> Grid::values_at(Point point) const {
  std::vector<std::string> values(varied_.size());
  for (std::size_t key = varied_.size(); key-- > 0;) {
    const std::vector<std::string>& all = varied_[key].values;
    values[key] = all[point % all.size()];
    point /= static_cast<Point>(all.size());
  }
  return values;
}

std::vector<std::string> Grid::assignments_at(Point point) const {
  std::vector<std::string> texts = values_at(point);
  for (std::size_t key = 0; key < texts.size(); ++key) {
    texts[key].insert(0, varied_[key].key + '=');
  }
  return texts;
}

}  // namespace weft::sweep
