#include "sw/formats/header.hpp"

#include <algorithm>

#include "sw/formats/names.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kLongestHeading = 64;

/// What follows the first `letters` of the folded heading, without brackets or "in".
std::string_view unit_after(std::string_view heading, std::size_t letters) {
  constexpr std::string_view kAround = " _-/,:()[]";
  std::size_t end = letters;
  while (folded(heading.substr(0, end)).size() < letters) {
    ++end;
  }
  std::string_view unit = heading.substr(end);
  unit.remove_prefix(std::min(unit.find_first_not_of(kAround), unit.size()));
  unit.remove_prefix(unit.size() > 3 && folded(unit.substr(0, 3)) == "in" ? 3 : 0);
  return unit.substr(0, unit.find_last_not_of(kAround) + 1);
}

/// Between blanks, a unit in brackets is no heading of its own.
Cells headings_in(std::string_view line, char separator) {
  Cells headings;
  for (const std::string_view cell : split(line, separator)) {
    if (separator == ' ' && !headings.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      headings.back() = {headings.back().begin(), cell.end()};
    } else {
      headings.push_back(cell);
    }
  }
  return headings;
}

/// `below` is the next line, if there is one.
std::optional<Header> as_header(std::string_view line, std::string_view below, bool in_comment,
                                Columns columns) {
  for (const char separator : kSeparators) {
    Header header{line, separator, headings_in(line, separator)};
    const bool complete = std::ranges::all_of(columns, [&](const Column& column) {
      return header.places.emplace_back(place_of(column, header.headings)) || column.optional;
    });
    const auto has_mark = [](std::string_view cell) {
      return cell.find_first_of(",;") != cell.npos;
    };
    if (!complete || (separator == ' ' && std::ranges::any_of(header.headings, has_mark))) {
      continue;
    }
    const bool fits = below.empty() || split(below, separator).size() == header.headings.size();
    const bool is_prose = separator == ' ' && header.headings.size() > 4 &&
                          (!fits || std::ranges::any_of(header.headings, [](auto word) {
                            return is_one_of(word, "to of for and the");
                          }));
    return is_prose || (in_comment && !fits) ? std::nullopt : std::optional(header);
  }
  return std::nullopt;
}

}  // namespace

bool Column::takes(std::string_view unit) const {
  if (holds == Holds::kText || holds == Holds::kWord) {
    return holds == Holds::kWord && folded(unit) == "hex";
  }
  return unit_factor(unit, holds == Holds::kSize ? Dimension::kSize : Dimension::kRate).has_value();
}

std::optional<Place> place_of(const Column& column, const Cells& headings) {
  std::vector<std::string> typed;
  for (const std::string_view heading : headings) {
    typed.push_back(heading.size() > kLongestHeading ? "" : folded(heading));
  }
  for (const std::string_view name : column.headings) {
    const std::string known = folded(name);
    for (std::size_t cell = 0; cell < typed.size(); ++cell) {
      if (!typed[cell].empty() && typed[cell].starts_with(known)) {
        const std::string_view unit = unit_after(headings[cell], known.size());
        if (typed[cell] == known || (!unit.empty() && column.takes(unit))) {
          return Place{cell, unit};
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<Header> find_header(const Head& head, Columns columns) {
  const auto line = [&](std::size_t i) { return i < head.lines.size() ? head.lines[i] : ""; };
  std::optional<Header> header;
  for (std::size_t i = 0; i < head.lines.size() && !header; ++i) {
    header = as_header(line(i), line(i + 1), false, columns);
  }
  for (std::size_t i = head.comments.size(); i > 0 && !header; --i) {
    header = as_header(head.comments[i - 1], line(0), true, columns);
  }
  return header;
}

}  // namespace weft::formats
