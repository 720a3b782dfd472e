#include "sw/formats/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "model/core/errors.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kLongestShown = 60;

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = above;
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool continues_a_character(char byte) { return (static_cast<unsigned>(byte) & 0xc0U) == 0x80U; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  // find_first_not_of would call memchr for each character.
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string result;
  for (const char c : trimmed(text)) {
    if (c != ' ' && c != '-' && c != '_') {
      result += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
  }
  return result;
}

std::string shown(std::string_view text) {
  if (text.empty()) {
    return "empty";
  }
  std::size_t length = std::min(text.size(), kLongestShown);
  while (length > 0 && length < text.size() && continues_a_character(text[length])) {
    --length;
  }
  std::string result;
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    result += std::iscntrl(byte) != 0 ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return fmt::format("'{}{}'", result, length < text.size() ? "..." : "");
}

std::optional<std::string_view> nearest_name(std::string_view text, Names names) {
  const std::string typed = folded(text.substr(0, kLongestShown));
  std::optional<std::string_view> nearest;
  std::size_t least = typed.size();
  for (const std::string_view name : names) {
    const std::string known = folded(name);
    const std::size_t distance = edit_distance(typed, known);
    const bool is_part = typed.size() >= 3 && known.find(typed) != std::string::npos;
    const bool close = is_part || distance <= std::max<std::size_t>(1, known.size() / 3);
    // A part of a name ranks after any misspelling of a whole one.
    const std::size_t rank = is_part ? std::min<std::size_t>(distance, 2) : distance;
    if (close && rank < least) {
      nearest = name;
      least = rank;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view text, Names names) {
  const std::optional<std::string_view> nearest = nearest_name(text, names);
  return nearest ? fmt::format(" (did you mean '{}'?)", *nearest) : "";
}

void refuse(std::string_view what, std::string_view text, std::string_view allowed) {
  throw BadInput(fmt::format("{} is {}; allowed: {}", what, shown(text), allowed));
}

std::size_t parse_choice(std::string_view what, std::string_view text, Names names) {
  const std::string typed = folded(text);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (folded(names[i]) == typed) {
      return i;
    }
  }
  refuse(what, text, fmt::format("{}{}", fmt::join(names, ", "), suggestion(text, names)));
}

}  // namespace weft::formats
