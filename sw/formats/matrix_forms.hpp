// The forms that a matrix file may have, and what their readers share. All throw `BadInput`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/circuits/problem.hpp"
#include "sw/formats/cells.hpp"

namespace weft::formats {

// These give nothing for a file of another form.
std::optional<ocs::Demand> read_npy(std::string_view name, std::string_view bytes);
std::optional<ocs::Demand> read_pairs(const TextFile& file, Warnings& warnings);
std::optional<ocs::Demand> read_list(const TextFile& file, Warnings& warnings);

/// Throws if a square table's column labels look like a header of pairs.
void refuse_near_pairs(const TextFile& file, const Cells& labels, char separator);

/// Up to here a double holds every whole number.
inline constexpr std::uint64_t kLargestEntry = std::uint64_t{1} << 53U;
inline constexpr std::string_view kAllowedEntry = "a number from 0 to 2^53";

/// A number, or a size such as 1.5MiB.
double parse_entry(std::string_view what, std::string_view text, Notation notation);

/// Whether this is meant as an entry rather than as a name, as -1 and NaN are.
bool is_entry(std::string_view text);
/// An entry with digits. NA may also be a name.
inline bool is_number(std::string_view text) { return looks_numeric(text) && is_entry(text); }

/// The first word that is a unit of data, other than bytes, with no number before it; or nothing.
std::string_view unit_named_in(std::string_view text);
/// The "(MB)" of "rack 1 (MB)", or nothing.
inline std::string_view brackets_of(std::string_view label) {
  return label.substr(std::min(label.find_last_of("(["), label.size()));
}
/// For a matrix with no units, about a part of the file such as its titles.
void warn_of_unit(const TextFile& file, std::string_view part, Warnings& warnings);
/// The same for the titles above a table, and for the comments from its first row on.
void warn_of_units_around(const TextFile& file, std::string_view first_row, Warnings& warnings);

/// Equal for two spellings of a port, such as 1 and 1.0e+00, or GPU_9 and gpu9. Sorts as people do.
std::string key_of(std::string_view label);
std::optional<std::uint64_t> number_of(std::string_view label);

/// These keep sums from being scheduled as a port. `labels` are the ports', or none.
void refuse_named_totals(const TextFile& file, const Cells& labels);
void check_sums(const TextFile& file, const ocs::Demand& demand, const Cells& labels,
                Warnings& warnings);

/// For a message: "the demand from 2 to 0".
std::string entry_name(std::size_t input, std::size_t output);
/// Why a matrix cannot have this shape; empty if it can.
std::string shape_problem(std::uint64_t rows, std::uint64_t columns);
/// For a reader that stops counting at the limit. `what` is "rows" or "columns".
std::string too_many(std::string_view what);

}  // namespace weft::formats
