// The demand matrix that `weft ocs` reads and writes.
#pragma once

#include <filesystem>
#include <string>

#include "model/circuits/problem.hpp"
#include "model/core/warnings.hpp"
#include "sw/formats/inputs.hpp"

namespace weft::formats {

/// Takes a square table, `src,dst,bytes` rows under a header, a nested list or numpy's .npy, and
/// tells them apart by their content. Gives 1 to `ocs::kMostPorts` ports with entries from 0 to
/// 2^53, or throws `BadInput`, which starts with `name`.
ocs::Demand parse_matrix(const std::string& name, std::string bytes, Warnings& warnings,
                         std::string_view encoding = kDefaultEncoding);

ocs::Demand read_matrix(const std::filesystem::path& path, const Inputs& inputs,
                        Warnings& warnings);

/// `parse_matrix` gives the same matrix back.
std::string to_csv(const ocs::Demand& demand);

}  // namespace weft::formats
