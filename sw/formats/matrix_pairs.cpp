// A matrix as a row for each pair of ports.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "model/core/errors.hpp"
#include "sw/formats/grammar.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/table.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kLongestName = 256;

using PairColumns = std::array<Column, 3>;

/// Headings that no port would have, and perhaps those that count only in a header of just three.
PairColumns columns(bool with_short_headings) {
  PairColumns all{{{{"src", "source", "from", "sender", "src_rank", "src_id", "src_port", "src_gpu",
                     "src_node", "src_host", "source_rank", "source_id", "from_rank", "send_rank"}},
                   {{"dst",         "dest",      "destination",      "to",
                     "receiver",    "target",    "dst_rank",         "dst_id",
                     "dst_port",    "dst_gpu",   "dst_node",         "dst_host",
                     "dest_rank",   "dest_id",   "destination_rank", "destination_id",
                     "target_rank", "target_id", "to_rank",          "recv_rank"}},
                   {{"bytes", "demand", "size", "weight", "value", "nbytes", "num_bytes",
                     "size_bytes", "total_bytes", "volume", "traffic", "", "count", "tokens"},
                    Column::Holds::kSize}}};
  if (with_short_headings) {
    all[0].headings.insert(all[0].headings.end(), {"i", "row", "input", "in", "tx"});
    all[1].headings.insert(all[1].headings.end(), {"j", "col", "column", "output", "out", "rx"});
  }
  return all;
}

/// Two columns are enough, so that a misspelt third is reported and not read as a 3x3 matrix.
std::optional<Header> header_of_pairs(const TextFile& file) {
  const Head head = head_of(file.text());
  const PairColumns plain = columns(false);
  if (std::optional<Header> header = find_header(head, std::span(plain).first(2))) {
    return header;
  }
  const std::optional<Header> header = find_header(head, columns(true));
  // An empty heading, as above pandas' index, does not count.
  return header && std::ssize(header->headings) - std::ranges::count(header->headings, "") == 3
             ? header
             : std::nullopt;
}

/// The column that a heading resembles, or `all.size()`.
std::size_t resembled_column(std::string_view heading, const PairColumns& all) {
  const std::array<Cells, 3> stems{Cells{"src", "source", "send", "from", "origin"},
                                   Cells{"dst", "dest", "recv", "receiv", "target"},
                                   Cells{"byte", "size"}};
  const std::string name = folded(heading);
  const auto is_in_name = [&](std::string_view stem) { return name.find(stem) != name.npos; };
  std::size_t which = 0;
  while (which < all.size() && std::ranges::count(all.at(which).headings, name, folded) == 0 &&
         std::ranges::none_of(stems.at(which), is_in_name) &&
         (name.size() <= 3 || !nearest_name(name, std::span(all.at(which).headings).first(1)))) {
    ++which;
  }
  return name.empty() ? all.size() : which;
}

/// Names that differ only in accents, their case or composition, or punctuation may be one port.
void warn_of_lookalikes(const TextFile& file, const Cells& names, Warnings& warnings) {
  const auto letter =
      x3::char_("a-z0-9") | (x3::char_('\xce', '\xf4') >> +x3::char_('\x80', '\xbf'));
  const auto accent = x3::char_("\xcc\xcd");  // The first byte of a combining one.
  std::map<std::string, std::string_view> seen;
  for (const std::string_view name : names) {
    std::string plain;
    starts_as(key_of(name), *(on(letter >> !accent, [&](auto own) { plain += own; }) | x3::char_));
    if (const auto [other, is_new] = seen.emplace(plain, name); !is_new) {
      warnings.add(
          file.at(file.offset_of(name),
                  fmt::format("{} and {} are read as two ports; if they are one, spell them alike",
                              shown(other->second), shown(name))));
    }
  }
}

/// Gives each port a place while the file is read.
struct Ports {
  unsigned numbered = 0;
  std::map<std::string, unsigned> named;
  Cells names;  ///< By place.

  unsigned place_of(std::string_view what, std::string_view cell, Notation notation) {
    if (cell.empty() || is_entry(cell)) {
      const auto port =
          static_cast<unsigned>(parse_count(what, cell, 0, ocs::kMostPorts - 1, notation));
      if (!named.empty()) {
        refuse(what, cell, "a name, as the ports before it have");
      }
      numbered = std::max(numbered, port + 1);
      return port;
    }
    if (numbered > 0) {
      refuse(what, cell, "a number, as the ports before it have");
    }
    if (cell.size() > kLongestName) {
      refuse(what, cell, fmt::format("a name of up to {} bytes", kLongestName));
    }
    const auto [port, is_new] = named.try_emplace(key_of(cell), names.size());
    if (port->second == ocs::kMostPorts) {
      throw BadInput(fmt::format("{} is one port too many; allowed: 1 to {} ports", shown(cell),
                                 ocs::kMostPorts));
    }
    names.resize(names.size() + (is_new ? 1 : 0), cell);
    return port->second;
  }
};

}  // namespace

void refuse_near_pairs(const TextFile& file, const Cells& labels, char separator) {
  // A wider table may have the ports a to j, and a longer title the words "from" and "to".
  const PairColumns all = columns(labels.size() <= 4);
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

std::optional<ocs::Demand> read_pairs(const TextFile& file, Warnings& warnings) {
  const std::optional<Header> header = header_of_pairs(file);
  if (!header) {
    return std::nullopt;
  }
  Ports ports;
  ocs::Demand sums(ocs::kMostPorts);
  bool any_unit = false;
  std::size_t rows = 0;
  double all = 0;
  std::string_view last_is_sum;  // As in Summe,-,11, which has ports of its own.
  read_table(file, columns(true), warnings, [&](const Row& row) {
    const std::size_t known = ports.names.size();
    const unsigned input = ports.place_of("src", row.cells[0], row.notation);
    double& sum = sums.at(input, ports.place_of("dst", row.cells[1], row.notation));
    const double bytes = parse_entry("bytes", row.cells[2], row.notation);
    if (bytes > static_cast<double>(kLargestEntry) - sum) {
      throw BadInput(fmt::format("the rows from {} to {} add up to more than 2^53; allowed: {}",
                                 shown(row.cells[0]), shown(row.cells[1]), kAllowedEntry));
    }
    const bool apart = ports.names.size() == known + 2 && is_word(row.cells[0]);
    last_is_sum = ++rows > 2 && apart && bytes == all ? row.start : "";
    any_unit = any_unit || has_unit(row.cells[2]);
    sum += bytes;
    all += bytes;
  });
  if (rows == 0) {
    file.fail_at(0, "the table has no rows; allowed: one or more under its header");
  }
  std::vector<unsigned> places(ports.numbered);
  std::iota(places.begin(), places.end(), 0);
  Cells labels;
  for (const auto& [key, place] : ports.named) {
    places.push_back(place);
    labels.push_back(ports.names[place]);
  }
  ocs::Demand demand(static_cast<unsigned>(places.size()));
  for (unsigned input = 0; input < demand.ports(); ++input) {
    for (unsigned output = 0; output < demand.ports(); ++output) {
      demand.at(input, output) = sums.at(places[input], places[output]);
    }
  }
  refuse_named_totals(file, labels);
  warn_of_lookalikes(file, ports.names, warnings);
  check_sums(file, demand, labels, warnings);
  if (!last_is_sum.empty()) {
    warnings.add(file.at(file.offset_of(last_is_sum),
                         "the last row holds the sum of the others, and is read as a pair; leave "
                         "it out if it is a total"));
  }
  if (!any_unit) {
    warn_of_units_around(file, header->line, warnings);
  }
  return demand;
}

}  // namespace weft::formats
