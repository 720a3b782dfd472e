#include "sw/formats/matrix_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "sw/formats/matrix_forms.hpp"

namespace weft::formats {

ocs::Demand parse_matrix(const std::string& name, std::string bytes, std::string_view encoding) {
  if (is_npy(bytes)) {
    return read_npy(name, bytes);
  }
  const TextFile file(name, std::move(bytes), Punctuation::kPlain, encoding);
  if (is_pairs(file)) {
    return read_pairs(file);
  }
  return is_list(file) ? read_list(file) : read_grid(file);
}

ocs::Demand read_matrix(const std::filesystem::path& path, const Inputs& inputs) {
  return parse_matrix(path.string(), inputs.bytes(path), inputs.encoding());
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
