#include "sw/formats/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/formats/grammar.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kMostHeadComments = 1000;
constexpr std::size_t kLongestSample = 1U << 16U;
constexpr std::size_t kLongestLabel = 64;

constexpr auto kDigit = x3::char_('0', '9');
constexpr auto kRestOfLine = *~x3::char_('\n') >> -x3::lit('\n');

/// A spreadsheet's #N/A or #VALUE! is a cell.
bool starts_with_comment(std::string_view text) {
  const auto error = x3::lit("N/A") | "VALUE!" | "REF!" | "DIV/0!" | "NUM!" | "NAME?" | "NULL!";
  return text.starts_with("//") || (text.starts_with('#') && !starts_as(text.substr(1), error));
}

/// Whether this is the #0 of a label such as GPU #0: a cell follows it, or one like it came before.
bool starts_with_numeral(std::string_view text, char separator, const Cells& before) {
  const auto next_cell = *(x3::char_ - separator - '\n') >> separator;
  return separator != ' ' && starts_as(text, '#' >> kDigit) &&
         (starts_as(text.substr(0, kLongestLabel), next_cell) ||
          (!before.empty() && before.back().find('#') != std::string_view::npos));
}

/// A row ends with its line, unless that is inside quotes. A quote that no other closes at the end
/// of a cell is text. Making the grammar takes longer than a row does.
auto row_into(Cells& cells, char separator) {
  const bool spaced = separator == ' ';
  const auto blank = x3::lit(' ') | x3::lit(separator == '\t' ? ' ' : '\t');
  const auto comment = where([&cells, separator](std::string_view rest) {
    return starts_with_comment(rest) && !starts_with_numeral(rest, separator, cells);
  });
  const auto row_end = x3::lit('\n') | x3::eoi | comment;
  const auto between =
      (x3::eps(spaced) >> +blank >> !row_end) | (x3::eps(!spaced) >> *blank >> separator >> *blank);
  const auto plain_end = x3::lit(separator) | '\n' | (blank >> (x3::eps(spaced) | comment));
  const auto quoted = '"' >> *(~x3::char_('"') | "\"\"") >> '"' >> &(between | (*blank >> row_end));
  const auto cell = on(quoted | comment | *(x3::char_ - plain_end), [&](std::string_view own) {
    own = trimmed(own);
    const bool in_quotes =
        own.size() > 1 && own[0] == own.back() && (own[0] == '"' || own[0] == '\'');
    cells.push_back(in_quotes ? trimmed(own.substr(1, own.size() - 2)) : own);
  });
  const auto room = where([&](std::string_view) { return cells.size() <= kMaxCellsInARow; });
  const auto start = on(*blank, [&](std::string_view) { cells.clear(); });
  return start >> (cell % (room >> between)) >> kRestOfLine;
}

/// Among names, what follows a # at once may be a row.
bool may_be_a_row(const Cells& cells, char separator) {
  const auto numbers = std::count_if(cells.begin() + 1, cells.end(), looks_numeric);
  return numbers > 0 && (separator != ' ' || 3 * numbers >= std::ssize(cells));
}

}  // namespace

Head head_of(std::string_view text) {
  Head head;
  while (!text.empty() && head.lines.size() < kMostTitleLines) {
    const std::string_view line = take_line(text).substr(0, kLongestSample);
    std::string_view content = trimmed(line);
    if (!content.empty() && !starts_with_comment(content)) {
      head.lines.push_back(line);
    } else if (head.lines.empty() && take(content, +(x3::lit('#') | '/'))) {
      head.comments.resize(std::min(head.comments.size(), kMostHeadComments));
      head.comments.push_back(content);
    }
  }
  return head;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string shown_line(std::string_view text) { return shown(trimmed(take_line(text))); }

Cells split(std::string_view line, char separator) {
  Cells cells;
  take(line, row_into(cells, separator));
  cells.resize(filled_width(cells));
  return cells;
}

std::size_t filled_width(const Cells& cells) {
  return cells.rend() - std::find_if_not(cells.rbegin(), cells.rend(),
                                         [](std::string_view cell) { return cell.empty(); });
}

void for_each_row(const TextFile& file, std::string_view part, char separator, Warnings& warnings,
                  const std::function<void(std::string_view start, const Cells&)>& on_row) {
  const bool named = std::ranges::none_of(head_of(part).lines, [&](std::string_view line) {
    const Cells cells = split(line, separator);
    return !cells.empty() && looks_numeric(cells[0]);
  });
  bool warned = false;
  Cells cells;
  const auto row = row_into(cells, separator);
  while (!part.empty()) {
    const std::string_view start = part;
    std::string_view content = part;
    take(content, *(x3::lit(' ') | '\t'));
    if (!starts_with_comment(content)) {
      take(part, row);
    } else {
      std::string_view after_mark = take_line(content).substr(1);
      part = content;
      if (!named || !starts_as(after_mark, ~x3::char_(" \t#/"))) {
        continue;
      }
      take(after_mark, row);
      if (!may_be_a_row(cells, separator)) {
        continue;
      }
      if (!starts_as(cells[0], +kDigit >> x3::eoi)) {
        if (!std::exchange(warned, true)) {
          warnings.add(file.at(file.offset_of(start),
                               fmt::format("{} and any line like it are taken for comments; put a "
                                           "name that starts with # in "
                                           "quotes, or a blank after a comment's #",
                                           shown_line(start))));
        }
        continue;
      }
      cells[0] = {cells[0].data() - 1, cells[0].size() + 1};
    }
    if (cells.size() > kMaxCellsInARow) {
      file.fail_at(start,
                   fmt::format("the row has too many cells; allowed: up to {}", kMaxCellsInARow));
    }
    if (!is_decoration(cells)) {
      on_row(start, cells);
    }
  }
}

void refuse_width(const TextFile& file, std::string_view row, std::size_t found, std::size_t width,
                  std::string_view reason) {
  file.fail_at(row, fmt::format("the row {} has {} cell{}; allowed: {}, {}", shown_line(row), found,
                                found == 1 ? "" : "s", width, reason));
}

Notation notation_of(char separator) {
  if (separator == ';') {
    return Notation::kDecimalComma;
  }
  return separator == ',' ? Notation::kDecimalPoint : Notation::kUnknown;
}

bool looks_numeric(std::string_view cell) {
  take(cell, *(x3::lit('+') | '-' | '.'));
  cell = cell.substr(0, cell.find("/s"));  // A rate's unit.
  return starts_as(cell, kDigit >> *(x3::char_ - ':' - '/') >> x3::eoi) &&
         std::ranges::count(cell, '-') < 2;
}

bool has_unit(std::string_view number) {
  return !number.empty() && number.back() > '9' && !starts_as(number, x3::lit("0x") | "0X");
}

bool is_decoration(const Cells& cells) {
  // Markdown's rule may be as short as |-|:-|.
  const std::size_t shortest = !cells.empty() && cells[0].empty() && cells.back().empty() ? 1 : 3;
  const auto is_rule = [&](std::string_view cell) {
    return cell.empty() ||
           (cell.size() >= shortest && cell.find_first_not_of("-=:+ ") == cell.npos);
  };
  return std::ranges::all_of(cells, is_rule) || cells[0].starts_with("```");
}

bool is_one_of(std::string_view cell, std::string_view words) {
  return fmt::format(" {} ", words).find(' ' + folded(cell) + ' ') != std::string::npos;
}

bool is_word(std::string_view label) {
  return label.size() > 1 && label.find_first_of("0123456789") == std::string_view::npos;
}

}  // namespace weft::formats
