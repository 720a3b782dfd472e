// Finds a table's columns, and their units, by its header.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sw/formats/cells.hpp"

namespace weft::formats {

struct Column {
  enum class Holds : std::uint8_t { kText, kWord, kSize, kRate };

  /// Messages use the first, and an earlier one wins. An empty one stands for a unit alone.
  std::vector<std::string_view> headings;
  Holds holds = Holds::kText;
  /// Such columns come last, and need a header.
  bool optional = false;

  /// That of a word is `hex`.
  [[nodiscard]] bool takes(std::string_view unit) const;
};
using Columns = std::span<const Column>;

struct Place {
  std::size_t cell = 0;
  std::string_view unit;  ///< As in rate (Gbps) or size_MB.
};
std::optional<Place> place_of(const Column& column, const Cells& headings);

struct Header {
  std::string_view line;
  char separator = ',';
  Cells headings;
  std::vector<std::optional<Place>> places;  ///< Of each column.
};

/// The first line that names every column that is needed, or else a comment above the rows that
/// does, as numpy writes it. A sentence is no header.
std::optional<Header> find_header(const Head& head, Columns columns);

}  // namespace weft::formats
