// Splits a table's text into rows of cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace weft::formats {

inline constexpr std::size_t kMaxCellsInARow = 16384;

/// Each cell without its quotes and outer blanks.
using Cells = std::vector<std::string_view>;

enum class SplitResult : std::uint8_t { kOk, kUnclosedQuote, kTextAfterQuote, kTooManyCells };

/// Takes one row off the front of `text`. It ends with its line, unless that is inside quotes. A
/// comment is left out, and a `separator` of ' ' stands for any run of blanks.
SplitResult take_row(std::string_view& text, char separator, Cells& cells);

/// The number of cells up to the last one that is not empty.
std::size_t filled_width(const Cells& cells);

/// Whether `text` starts with # or //. A spreadsheet's #N/A or #VALUE! is a cell, not a comment.
bool starts_with_comment(std::string_view text);

}  // namespace weft::formats
