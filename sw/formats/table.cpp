#include "sw/formats/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/cells.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

/// `has_header` looks for one in this many comments.
constexpr std::size_t kMostHeaderComments = 1000;
constexpr std::size_t kAbsent = std::string_view::npos;

/// How the rows are to be read.
struct Layout {
  char separator = ',';
  std::vector<std::size_t> places;  ///< Of each column that was asked for, or `kAbsent`.
  std::size_t width = 0;
  Cells header;
  std::string_view body;
};

/// Whether a row starts with a label. A number is one only where nothing else fits, as in
/// 0,0x1000,read: a decimal before a hexadecimal, in a row that ends with a word.
bool has_label(const Cells& cells) {
  const std::size_t width = filled_width(cells);
  if (width < 2) {
    return false;
  }
  const bool decimal = cells[0].find_first_not_of("0123456789") == std::string_view::npos;
  return !looks_numeric(cells[0]) ||
         (decimal && folded(cells[1]).starts_with("0x") && !looks_numeric(cells[width - 1]));
}

std::string_view uncommented(std::string_view comment) {
  return comment.substr(std::min(comment.find_first_not_of("#/"), comment.size()));
}

class TableReader {
 public:
  TableReader(const TextFile& file, std::span<const Column> columns,
              std::span<const Column> optional)
      : file_(file), columns_(columns), optional_(optional) {}

  void read(const std::function<void(const Row&)>& on_row) const {
    const Layout layout = find_layout();
    if (std::ranges::count(trimmed(layout.body), '\n') >= kMostTableLines) {
      fail(layout.body,
           fmt::format("the table has too many lines; allowed: up to {}", kMostTableLines));
    }
    Row row{std::vector<std::string_view>(columns_.size() + optional_.size()),
            notation_of(layout.separator)};
    Cells cells;
    for (std::string_view rest = layout.body; !rest.empty();) {
      const std::string_view start = rest;
      check_split(file_, start, take_row(rest, layout.separator, cells));
      if (is_decoration(cells) || cells == layout.header) {
        continue;
      }
      if (cells.size() < layout.width || filled_width(cells) > layout.width) {
        refuse_width(file_, start, filled_width(cells), layout.width, "as above");
      }
      std::ranges::transform(layout.places, row.cells.begin(), [&](std::size_t place) {
        return place == kAbsent ? std::string_view() : cells[place];
      });
      try {
        on_row(row);
      } catch (const BadInput& error) {
        fail(start, error.what());
      }
    }
  }

  [[nodiscard]] bool has_header() const {
    std::optional<Layout> in_comment;
    std::size_t lines = 0;
    std::size_t comments = 0;
    for (std::string_view rest = file_.text(); !rest.empty() && lines < kMostTitleLines;) {
      const std::string_view line = trimmed(take_line(rest).substr(0, kLongestSample));
      const bool comment = starts_with_comment(line);
      if (line.empty() || (comment && ++comments > kMostHeaderComments)) {
        continue;
      }
      std::optional<Layout> layout = as_header(comment ? uncommented(line) : line, rest);
      if (layout && layout->separator == ' ' && layout->width > columns_.size() + 2) {
        layout.reset();  // Prose.
      }
      if (comment) {
        in_comment = layout ? layout : in_comment;
      } else {
        if (layout || (lines == 0 && in_comment && fits(line, *in_comment))) {
          return true;
        }
        ++lines;
      }
    }
    return false;
  }

 private:
  static bool fits(std::string_view line, const Layout& layout) {
    return filled_width(split(line, layout.separator)) == layout.width;
  }

  /// Reads down to the header, or to the first row if that comes first and no header follows.
  [[nodiscard]] Layout find_layout() const {
    std::vector<std::string_view> lines;  // Neither blank nor comments.
    std::optional<Layout> in_comment;
    for (std::string_view rest = file_.text(); !rest.empty() && lines.size() < kMostTitleLines;) {
      const std::string_view line = take_line(rest);
      const std::string_view content = trimmed(line);
      if (starts_with_comment(content)) {  // numpy writes its header in a comment.
        if (auto layout = as_header(uncommented(content), rest); layout && lines.empty()) {
          in_comment = std::move(layout);
        }
      } else if (const std::optional<Layout> layout = as_header(line, rest)) {
        refuse_rows_among(lines, *layout);
        return *layout;
      } else if (!content.empty()) {
        lines.push_back(line);
      }
    }
    return without_header(lines, in_comment);
  }

  [[nodiscard]] std::optional<Layout> as_header(std::string_view line,
                                                std::string_view body) const {
    for (const char separator : kSeparators) {
      Layout layout{.separator = separator, .header = split(line, separator), .body = body};
      layout.width = filled_width(layout.header);
      for (const Column& column : columns_) {
        if (const std::optional<std::size_t> place = place_of(column, layout.header)) {
          layout.places.push_back(*place);
        }
      }
      if (layout.places.size() == columns_.size()) {
        for (const Column& column : optional_) {
          layout.places.push_back(place_of(column, layout.header).value_or(kAbsent));
        }
        refuse_repeated_headings(line, layout);
        refuse_misspelt_headings(line, layout);
        return layout;
      }
    }
    return std::nullopt;
  }

  /// The earliest of a column's headings wins, so that `access` is preferred to `type`.
  static std::optional<std::size_t> place_of(const Column& column, const Cells& header) {
    for (const std::string_view heading : column) {
      const auto found = std::ranges::find(header, folded(heading), folded);
      if (found != header.end()) {
        return found - header.begin();
      }
    }
    return std::nullopt;
  }

  void refuse_repeated_headings(std::string_view line, const Layout& layout) const {
    for (const std::size_t place : layout.places) {
      if (place == kAbsent) {
        continue;
      }
      const std::string_view heading = layout.header[place];
      if (std::ranges::count(layout.header, folded(heading), folded) > 1) {
        fail(line, fmt::format("two columns are named {}; allowed: one", shown(heading)));
      }
    }
  }

  /// Passing over such a column would silently leave an optional one at its default.
  void refuse_misspelt_headings(std::string_view line, const Layout& layout) const {
    for (const Column& column : optional_) {
      for (const std::string_view heading : layout.header) {
        const std::string typed = folded(heading);
        const bool is_part = folded(column[0]).find(typed) != std::string::npos;
        const bool is_near =
            typed.starts_with(folded(column.back())) || (!is_part && nearest_name(heading, column));
        if (is_near && !place_of(column, layout.header)) {
          fail(line, fmt::format("there is no column {} (did you mean '{}'?)", shown(heading),
                                 column[0]));
        }
      }
    }
  }

  void refuse_rows_among(std::span<const std::string_view> titles, const Layout& layout) const {
    for (const std::string_view title : titles) {
      const Cells cells = split(title, layout.separator);
      if (filled_width(cells) == layout.width && looks_numeric(cells[layout.places[0]])) {
        fail(title, "found a row above the header; allowed there: titles and comments");
      }
    }
  }

  [[nodiscard]] std::optional<Layout> as_first_row(std::string_view line) const {
    for (const char separator : kSeparators) {
      const Cells cells = split(line, separator);
      const std::size_t width = filled_width(cells);
      const std::size_t labels = width > columns_.size() && has_label(cells) ? 1 : 0;
      if (width == labels + columns_.size() && looks_numeric(cells[labels])) {
        Layout layout{separator, std::vector<std::size_t>(columns_.size()), width};
        std::iota(layout.places.begin(), layout.places.end(), labels);
        layout.body = file_.text().substr(file_.offset_of(line));
        return layout;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Layout without_header(std::span<const std::string_view> lines,
                                      const std::optional<Layout>& in_comment) const {
    if (in_comment && (lines.empty() || fits(lines[0], *in_comment))) {
      return *in_comment;
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (const std::optional<Layout> layout = as_first_row(lines[i])) {
        for (const std::string_view title : lines.first(i)) {
          check_is_title(title, *layout);
        }
        return *layout;
      }
    }
    for (const std::string_view line : lines) {
      for (const char separator : kSeparators) {
        refuse_partial_header(line, split(line, separator), separator);
      }
    }
    refuse_start(lines.empty() ? file_.text().substr(0, 0) : lines[0]);
  }

  /// Above rows that have no header, a line is a title only if it cannot be a header or a row.
  void check_is_title(std::string_view line, const Layout& layout) const {
    const Cells cells = split(line, layout.separator);
    if (cells.empty() || is_decoration(cells)) {
      return;
    }
    refuse_partial_header(line, cells, layout.separator);
    if (filled_width(cells) == layout.width ||
        looks_numeric(cells[std::min(layout.places[0], cells.size() - 1)])) {
      refuse_start(line);
    }
  }

  /// Fails if the cells name, or nearly name, some of the columns.
  void refuse_partial_header(std::string_view line, const Cells& cells, char separator) const {
    const auto named = [&](const Column& column) { return place_of(column, cells).has_value(); };
    const bool is_prose = separator == ' ' && cells.size() > columns_.size() + 1;
    if (is_prose || std::ranges::all_of(columns_, named)) {
      return;
    }
    const Column& missing = *std::ranges::find_if_not(columns_, named);
    const std::string problem = fmt::format("the header has no column '{}'", missing[0]);
    for (const std::string_view cell : cells) {
      if (cells.size() > 1 && nearest_name(cell, std::span(missing).first(1))) {
        fail(line,
             fmt::format("{}; found {} (did you mean '{}'?)", problem, shown(cell), missing[0]));
      }
    }
    if (std::ranges::any_of(columns_, named)) {
      fail(line, fmt::format("{}; found {}; needed: {}", problem, shown(trimmed(line)), names()));
    }
  }

  [[noreturn]] void refuse_start(std::string_view line) const {
    for (const char separator : kSeparators) {
      const Cells cells = split(line, separator);
      if (filled_width(cells) > columns_.size() && looks_numeric(cells[0]) &&
          looks_numeric(cells[1])) {
        fail(line, fmt::format("found {}, whose first number may be an index or the {}; add a "
                               "header that names every column, among them {}",
                               shown(trimmed(line)), columns_[0][0], names()));
      }
    }
    fail(line,
         fmt::format("found {}; allowed: a header that names the columns {}, or a row of "
                     "just those {} cells",
                     line.empty() ? "no table" : shown(trimmed(line)), names(), columns_.size()));
  }

  [[nodiscard]] std::string names() const {
    std::vector<std::string_view> first;
    for (const Column& column : columns_) {
      first.push_back(column[0]);
    }
    return fmt::format("{}", fmt::join(first, ", "));
  }

  [[noreturn]] void fail(std::string_view where, std::string_view message) const {
    file_.fail_at(where, message);
  }

  const TextFile& file_;
  std::span<const Column> columns_;
  std::span<const Column> optional_;
};

}  // namespace

void read_table(const TextFile& file, std::span<const Column> columns,
                const std::function<void(const Row&)>& on_row, std::span<const Column> optional) {
  TableReader(file, columns, optional).read(on_row);
}

bool has_header(const TextFile& file, std::span<const Column> columns) {
  return TableReader(file, columns, {}).has_header();
}

}  // namespace weft::formats
