// A matrix as a row for each pair of ports.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "model/core/errors.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/table.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kLongestName = 256;

using Columns = std::array<Column, 3>;

/// Headings that no port would have.
Columns plain_columns() {
  return {Column{"src", "source", "from", "sender", "src_rank", "src_id", "src_port", "src_gpu",
                 "src_node", "src_host", "source_rank", "source_id", "from_rank", "send_rank"},
          Column{"dst",         "dest",      "destination",      "to",
                 "receiver",    "target",    "dst_rank",         "dst_id",
                 "dst_port",    "dst_gpu",   "dst_node",         "dst_host",
                 "dest_rank",   "dest_id",   "destination_rank", "destination_id",
                 "target_rank", "target_id", "to_rank",          "recv_rank"},
          Column{"bytes", "demand", "size", "weight", "value", "nbytes", "num_bytes", "size_bytes",
                 "total_bytes", "volume", "traffic", "count", "tokens"}};
}

/// Also those that count only in a header of just the three columns.
Columns columns() {
  Columns all = plain_columns();
  all[0].insert(all[0].end(), {"i", "row", "input", "in", "tx"});
  all[1].insert(all[1].end(), {"j", "col", "column", "output", "out", "rx"});
  return all;
}

bool is_one_of(std::string_view cell, const Column& column) {
  return std::ranges::count(column, folded(cell), folded) > 0;
}

/// An empty heading, as above pandas' index, does not count.
bool names_just_the_columns(std::string_view line, const Columns& all) {
  return std::ranges::any_of(kSeparators, [&](char separator) {
    Cells cells = split(line, separator);
    std::erase(cells, "");
    return cells.size() == all.size() && std::ranges::all_of(all, [&](const Column& column) {
             return std::ranges::any_of(cells, [&](auto cell) { return is_one_of(cell, column); });
           });
  });
}

/// The column that a heading resembles, or `all.size()`.
std::size_t resembled_column(std::string_view heading, const Columns& all) {
  const std::array<Column, 3> stems{Column{"src", "source", "send", "from", "origin"},
                                    Column{"dst", "dest", "recv", "receiv", "target"},
                                    Column{"byte", "size"}};
  const std::string name = folded(heading);
  const auto is_in_name = [&](std::string_view stem) { return name.find(stem) != name.npos; };
  for (std::size_t which = 0; which < all.size(); ++which) {
    if (is_one_of(heading, all.at(which)) || std::ranges::any_of(stems.at(which), is_in_name) ||
        (name.size() > 3 && nearest_name(name, std::span(all.at(which)).first(1)))) {
      return which;
    }
  }
  return all.size();
}

/// Sorts as people do, with gpu9 before gpu10: each run of digits gets its length put first.
std::string sort_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    if (digits > 0) {
      key += fmt::format("{:03}", digits);
    }
    key += name.substr(0, std::max<std::size_t>(digits, 1));
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return folded(key);  // Last, so that n1-11 and n11-1 stay two ports.
}

/// Gives each port a place while the file is read, and its number at the end.
class Ports {
 public:
  unsigned place_of(std::string_view what, std::string_view cell, Notation notation) {
    const bool numbered = cell.empty() || is_entry(cell);
    if (numbered) {
      const auto port =
          static_cast<unsigned>(parse_count(what, cell, 0, ocs::kMostPorts - 1, notation));
      if (!named_.empty()) {
        refuse(what, cell, "a name, as the ports before it have");
      }
      numbered_ = std::max(numbered_, port + 1);
      return port;
    }
    if (numbered_ > 0) {
      refuse(what, cell, "a number, as the ports before it have");
    }
    if (cell.size() > kLongestName) {
      refuse(what, cell, fmt::format("a name of up to {} bytes", kLongestName));
    }
    const unsigned place =
        named_.try_emplace(sort_key(cell), static_cast<unsigned>(named_.size())).first->second;
    if (place == ocs::kMostPorts) {
      throw BadInput(fmt::format("{} is one port too many; allowed: 1 to {} ports", shown(cell),
                                 ocs::kMostPorts));
    }
    return place;
  }

  /// The place of each port, by its number.
  [[nodiscard]] std::vector<unsigned> places() const {
    std::vector<unsigned> places;
    places.reserve(numbered_);
    for (unsigned port = 0; port < numbered_; ++port) {
      places.push_back(port);
    }
    for (const auto& [key, place] : named_) {
      places.push_back(place);
    }
    return places;
  }

 private:
  unsigned numbered_ = 0;
  std::map<std::string, unsigned> named_;
};

}  // namespace

/// Two columns are enough, so that a misspelt third is reported and not read as a 3x3 matrix.
bool is_pairs(const TextFile& file) {
  if (const Columns plain = plain_columns(); has_header(file, std::span(plain).first(2))) {
    return true;
  }
  const Columns all = columns();
  std::string_view rest = file.text();
  for (std::size_t lines = 0; lines < kMostTitleLines && !rest.empty(); ++lines) {
    std::string_view line = take_line(rest).substr(0, kLongestName);
    line.remove_prefix(std::min(line.find_first_not_of("#/"), line.size()));
    if (names_just_the_columns(line, all)) {
      return true;
    }
  }
  return false;
}

void refuse_near_pairs(const TextFile& file, const Cells& labels, char separator) {
  // A wider table may have the ports a to j, and a longer title the words "from" and "to".
  const Columns all = labels.size() <= 4 ? columns() : plain_columns();
  std::array<std::size_t, 4> counts{};
  for (const std::string_view label : labels) {
    ++counts.at(resembled_column(label, all));
  }
  const bool has_both_ends = counts[0] > 0 && counts[1] > 0 && counts[0] + counts[1] <= 4;
  const bool has_unlike_three = labels.size() == 3 && std::ranges::max(counts) < 3;
  if (separator == ' ' ? has_both_ends && labels.size() <= 4 : has_both_ends || has_unlike_three) {
    file.fail_at(labels[0],
                 fmt::format("the header {} is ambiguous: it may name ports, or the columns of "
                             "pairs; allowed: src,dst,bytes for pairs, or no header for a matrix",
                             shown(fmt::to_string(fmt::join(labels, ",")))));
  }
}

ocs::Demand read_pairs(const TextFile& file) {
  Ports ports;
  ocs::Demand sums(ocs::kMostPorts);
  read_table(file, columns(), [&](const Row& row) {
    const unsigned input = ports.place_of("src", row.cells[0], row.notation);
    double& sum = sums.at(input, ports.place_of("dst", row.cells[1], row.notation));
    const double bytes = parse_entry("bytes", row.cells[2], row.notation);
    if (bytes > static_cast<double>(kLargestEntry) - sum) {
      throw BadInput(fmt::format("the rows from {} to {} add up to more than 2^53; allowed: {}",
                                 shown(row.cells[0]), shown(row.cells[1]), kAllowedEntry));
    }
    sum += bytes;
  });
  const std::vector<unsigned> places = ports.places();
  if (places.empty()) {
    file.fail_at(0, "the table has no rows; allowed: one or more under its header");
  }
  ocs::Demand demand(static_cast<unsigned>(places.size()));
  for (unsigned input = 0; input < demand.ports(); ++input) {
    for (unsigned output = 0; output < demand.ports(); ++output) {
      demand.at(input, output) = sums.at(places[input], places[output]);
    }
  }
  return demand;
}

}  // namespace weft::formats
