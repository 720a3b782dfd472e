#include "sw/formats/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

/// Whether a row starts with a label. A number is one only where nothing else fits, as in
/// 0,0x1000,read: a decimal before a hexadecimal, in a row that ends with a word.
bool has_label(const Cells& cells) {
  const bool decimal = cells[0].find_first_not_of("0123456789") == std::string_view::npos;
  return !looks_numeric(cells[0]) ||
         (decimal && folded(cells[1]).starts_with("0x") && !looks_numeric(cells.back()));
}

class TableReader {
 public:
  TableReader(const TextFile& file, Columns columns, Warnings& warnings)
      : file_(file),
        columns_(columns),
        needed_(columns.begin(), std::ranges::find_if(columns, &Column::optional)),
        warnings_(warnings),
        head_(head_of(file.text())),
        with_units_(columns.size()) {
    if (const std::optional<Header> header = find_header(head_, columns)) {
      take_header(*header);
    } else {
      take_first_row();
    }
  }

  void read(const std::function<void(const Row&)>& on_row) {
    if (std::ranges::count(trimmed(body_), '\n') >= kMostTableLines) {
      file_.fail_at(
          body_, fmt::format("the table has too many lines; allowed: up to {}", kMostTableLines));
    }
    row_ = {Cells(columns_.size()), notation_of(header_.separator)};
    const bool labelled = !is_read(0);
    for_each_row(file_, body_, header_.separator, warnings_, [&](auto start, const Cells& cells) {
      if (cells.size() < width_ || filled_width(cells) > width_) {
        refuse_width(file_, start, filled_width(cells), width_, "as above");
      }
      if (std::ranges::equal(std::span(cells).first(width_), header_.headings)) {
        return;
      }
      row_.start = start;
      row_.label = labelled ? cells[0] : "";
      try {
        fill_row(cells);
        on_row(row_);
      } catch (const BadInput& error) {
        file_.fail_at(start, error.what());
      }
    });
  }

 private:
  /// It gives each row's unit to the first of `owners` that takes it.
  struct UnitColumn {
    std::size_t cell = 0;
    std::vector<std::size_t> owners;
  };

  /// A cell's own unit comes first, then that of a column of units, and then its heading's.
  void fill_row(const Cells& cells) {
    for (std::size_t i = 0; i < header_.places.size(); ++i) {
      row_.cells[i] = header_.places[i] ? cells[header_.places[i]->cell] : "";
    }
    for (const UnitColumn& units : unit_columns_) {
      const std::string_view unit = cells[units.cell];
      const auto owner = std::ranges::find_if(units.owners, [&](std::size_t i) {
        return unit.empty()
                   ? has_unit(row_.cells[i]) || row_.cells[i].empty() || row_.cells[i] == "0"
                   : columns_[i].takes(unit);
      });
      if (owner == units.owners.end()) {
        refuse(header_.headings[units.cell], unit,
               fmt::format("a unit of {}", columns_[units.owners[0]].headings[0]));
      }
      add_unit(*owner, unit);
    }
    for (std::size_t i = 0; i < header_.places.size(); ++i) {
      add_unit(i, header_.places[i].value_or(Place()).unit);
    }
  }

  void add_unit(std::size_t column, std::string_view unit) {
    std::string_view& cell = row_.cells[column];
    if (unit.empty() || cell.empty()) {
      return;
    }
    if (columns_[column].holds != Column::Holds::kWord) {
      cell = has_unit(cell) ? cell : with_units_[column] = fmt::format("{} {}", cell, unit);
    } else if (!folded(cell).starts_with("0x")) {
      cell = with_units_[column] = fmt::format("0x{}", cell);
    }
  }

  [[nodiscard]] bool is_read(std::size_t cell) const {
    return std::ranges::any_of(header_.places,
                               [&](auto place) { return place && place->cell == cell; });
  }

  void start_below(std::string_view line) {
    body_ = file_.text().substr(file_.offset_of(line));
    take_line(body_);
  }

  void take_header(const Header& header) {
    header_ = header;
    width_ = header.headings.size();
    start_below(header.line);
    for (const std::string_view title : head_.lines) {
      const Cells cells = split(title, header.separator);
      if (title.data() < header.line.data() && cells.size() == width_ &&
          looks_numeric(cells[header.places[0]->cell])) {
        file_.fail_at(title, "found a row above the header; allowed there: titles and comments");
      }
    }
    std::vector<std::string> unread;
    for (std::size_t cell = 0; cell < width_; ++cell) {
      const std::string_view heading = header.headings[cell];
      if (is_read(cell)) {
        if (std::ranges::count(header.headings, folded(heading), folded) > 1) {
          file_.fail_at(header.line,
                        fmt::format("two columns are named {}; allowed: one", shown(heading)));
        }
      } else if (!take_unit_column(cell) && (cell > 0 || !heading.empty())) {  // Or else an index.
        refuse_misspelt(heading);
        unread.push_back(heading.empty() ? fmt::format("number {}", cell + 1) : shown(heading));
      }
    }
    if (!unread.empty()) {
      warnings_.add(file_.at(file_.offset_of(header.line),
                             fmt::format("the column{} {} {} not read; a column may be {}",
                                         unread.size() > 1 ? "s" : "", fmt::join(unread, ", "),
                                         unread.size() > 1 ? "are" : "is", names(columns_))));
    }
  }

  /// `rate_unit` belongs to its column, and `unit` to any, first to the nearest on its left.
  bool take_unit_column(std::size_t cell) {
    const std::string heading = folded(header_.headings[cell]);
    const std::string name = heading.substr(0, heading.rfind("unit"));
    UnitColumn units{cell};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if ((heading == name + "unit" || heading == name + "units") && header_.places[i] &&
          columns_[i].holds >= Column::Holds::kSize &&
          (name.empty() || place_of(columns_[i], {name}))) {
        units.owners.push_back(i);
      }
    }
    // Those on the right wrap around, and come last.
    std::ranges::sort(units.owners, {}, [&](auto i) { return cell - header_.places[i]->cell; });
    if (!units.owners.empty()) {
      unit_columns_.push_back(units);
    }
    return !units.owners.empty();
  }

  /// Passing over such a column would leave an optional one at its default.
  void refuse_misspelt(std::string_view heading) const {
    const std::string typed = folded(heading);
    for (std::size_t i = needed_.size(); i < columns_.size(); ++i) {
      const std::vector<std::string_view>& known = columns_[i].headings;
      const bool is_part = folded(known[0]).find(typed) != std::string::npos;
      if (!header_.places[i] &&
          (typed.starts_with(folded(known.back())) || (!is_part && nearest_name(heading, known)))) {
        file_.fail_at(header_.line, fmt::format("there is no column {} (did you mean '{}'?)",
                                                shown(heading), known[0]));
      }
    }
  }

  void take_first_row() {
    for (std::size_t i = 0; i < head_.lines.size(); ++i) {
      for (const char separator : kSeparators) {
        const Cells cells = split(head_.lines[i], separator);
        const std::size_t labels = cells.size() > needed_.size() && has_label(cells) ? 1 : 0;
        if (cells.size() == labels + needed_.size() && looks_numeric(cells[labels])) {
          header_.separator = separator;
          for (width_ = labels; width_ < cells.size(); ++width_) {
            header_.places.emplace_back(Place{width_});
          }
          body_ = file_.text();
          std::ranges::for_each(std::span(head_.lines).first(i),
                                [&](auto line) { take_title(line); });
          return;
        }
      }
    }
    for (const std::string_view line : head_.lines) {
      std::ranges::for_each(kSeparators, [&](char each) { refuse_partial_header(line, each); });
    }
    refuse_start(head_.lines.empty() ? file_.text().substr(0, 0) : head_.lines[0]);
  }

  /// Above rows that have no header, a line is a title only if it cannot be a header or a row.
  void take_title(std::string_view line) {
    if (const Cells cells = split(line, header_.separator); !is_decoration(cells)) {
      refuse_partial_header(line, header_.separator);
      if (cells.size() == width_ ||
          looks_numeric(cells[std::min(header_.places[0]->cell, cells.size() - 1)])) {
        refuse_start(line);
      }
    }
    start_below(line);
  }

  /// Fails if the line names, or nearly names, some of the columns.
  void refuse_partial_header(std::string_view line, char separator) const {
    const Cells cells = split(line, separator);
    const auto named = [&](const Column& column) { return place_of(column, cells).has_value(); };
    const auto missing = std::ranges::find_if_not(needed_, named);
    if (missing == needed_.end() || (separator == ' ' && cells.size() > needed_.size() + 1)) {
      return;
    }
    const Names name = std::span(missing->headings).first(1);
    const std::string problem = fmt::format("the header has no column '{}'; found ", name[0]);
    for (const std::string_view cell : cells) {
      if (cells.size() > 1 && nearest_name(cell, name)) {
        file_.fail_at(line, problem + shown(cell) + suggestion(cell, name));
      }
    }
    if (std::ranges::any_of(needed_, named)) {
      file_.fail_at(line,
                    fmt::format("{}{}; needed: {}", problem, shown_line(line), names(needed_)));
    }
  }

  [[noreturn]] void refuse_start(std::string_view line) const {
    for (const char separator : kSeparators) {
      const Cells cells = split(line, separator);
      if (cells.size() > needed_.size() && looks_numeric(cells[0]) && looks_numeric(cells[1])) {
        file_.fail_at(line,
                      fmt::format("found {}, whose first number may be an index or the {}; add a "
                                  "header that names every column, among them {}",
                                  shown_line(line), needed_[0].headings[0], names(needed_)));
      }
    }
    file_.fail_at(
        line,
        fmt::format("found {}; allowed: a header that names the columns {}, or a row of "
                    "just those {} cells",
                    line.empty() ? "no table" : shown_line(line), names(needed_), needed_.size()));
  }

  static std::string names(Columns columns) {
    std::string text;
    for (const Column& column : columns) {
      text.append(text.empty() ? "" : ", ").append(column.headings[0]);
    }
    return text;
  }

  const TextFile& file_;
  Columns columns_;
  Columns needed_;
  Warnings& warnings_;
  Head head_;
  Header header_;
  std::size_t width_ = 0;
  std::string_view body_;
  std::vector<UnitColumn> unit_columns_;
  Row row_;
  std::vector<std::string> with_units_;
};

}  // namespace

void read_table(const TextFile& file, Columns columns, Warnings& warnings,
                const std::function<void(const Row&)>& on_row) {
  TableReader(file, columns, warnings).read(on_row);
}

}  // namespace weft::formats
