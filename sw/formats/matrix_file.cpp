#include "sw/formats/matrix_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "sw/formats/grid.hpp"
#include "sw/formats/matrix_forms.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {

ocs::Demand parse_matrix(const std::string& name, std::string bytes, Warnings& warnings,
                         std::string_view encoding) {
  if (const std::optional<ocs::Demand> array = read_npy(name, bytes)) {
    return *array;
  }
  const TextFile file(name, std::move(bytes), Punctuation::kPlain, encoding);
  if (folded(trimmed(file.text()).substr(0, 16)).find("%matrixmarket") != std::string::npos) {
    file.fail_at(0,
                 "found a Matrix Market file; allowed: a square table, or rows under the header "
                 "src,dst,bytes; numpy.savetxt can write what scipy.io.mmread gives");
  }
  std::optional<ocs::Demand> demand = read_pairs(file, warnings);
  demand = demand ? demand : read_list(file, warnings);
  return demand ? *demand : demand_in(file, split_grid(file, warnings), warnings);
}

ocs::Demand read_matrix(const std::filesystem::path& path, const Inputs& inputs,
                        Warnings& warnings) {
  return parse_matrix(path.string(), inputs.bytes(path), warnings, inputs.encoding());
}

std::string to_csv(const ocs::Demand& demand) {
  std::string text;
  for (std::size_t input = 0; input < demand.ports(); ++input) {
    const auto row = demand.entries().subspan(input * demand.ports(), demand.ports());
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

}  // namespace weft::formats
