// Splits a table's text into rows of cells.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "model/core/warnings.hpp"
#include "sw/formats/number.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

inline constexpr std::size_t kMaxCellsInARow = 16384;
/// The header or the first row must be among this many lines that are neither blank nor comments.
inline constexpr std::size_t kMostTitleLines = 100;
/// In the order in which they are tried. A blank stands for any run of blanks.
inline constexpr std::string_view kSeparators = "\t;,| ";

/// Each cell without its quotes and outer blanks.
using Cells = std::vector<std::string_view>;

/// The lines that tell how a text is laid out. A very long one is cut short.
struct Head {
  std::vector<std::string_view> comments;  ///< The last ones above `lines`, without their marks.
  std::vector<std::string_view> lines;     ///< The first that are neither blank nor comments.
};
Head head_of(std::string_view text);

std::string_view take_line(std::string_view& text);
/// For a message.
std::string shown_line(std::string_view text);

/// Up to the last cell that is not empty.
Cells split(std::string_view line, char separator);
std::size_t filled_width(const Cells& cells);

/// Gives each row of this part of the file that is not blank, a rule or a comment, and its start.
/// Where rows start with names, #1 is a name. Throws `BadInput` past `kMaxCellsInARow`.
void for_each_row(const TextFile& file, std::string_view part, char separator, Warnings& warnings,
                  const std::function<void(std::string_view start, const Cells&)>& on_row);

[[noreturn]] void refuse_width(const TextFile& file, std::string_view row, std::size_t found,
                               std::size_t width, std::string_view reason);

Notation notation_of(char separator);

/// Also true of a damaged number, such as -5 or 0x1g, but not of a date.
bool looks_numeric(std::string_view cell);
bool has_unit(std::string_view number);

/// A blank row, a rule such as ---|--- or a Markdown fence.
bool is_decoration(const Cells& cells);

/// `words` are folded, with blanks between them.
bool is_one_of(std::string_view cell, std::string_view words);
/// In English. Sums are known by their values too.
inline bool is_word_for_total(std::string_view label) {
  return is_one_of(label, "total total: totals grandtotal sum all");
}
/// Whether a label is a word, rather than one of a series such as a, 7 or gpu2.
bool is_word(std::string_view label);

}  // namespace weft::formats
