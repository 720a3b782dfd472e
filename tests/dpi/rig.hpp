// Runs a block's random stimulus on the C interface's model.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tb/dpi/weft_dpi.h"

namespace weft::dpi_test {

using Model = std::unique_ptr<weft_model, decltype(&weft_model_free)>;
using Checker = std::unique_ptr<weft_checker, decltype(&weft_checker_free)>;

/// Each port's elements, just before an edge.
using Values = std::map<std::string, std::vector<std::uint64_t>, std::less<>>;

Model new_model(const std::string& block, const std::string& parameters);
std::vector<weft_port> ports_of(const Model& model);

/// Sees each cycle, and says whether to go on.
using Watch = std::function<bool(const Values&)>;

/// Drives the C++ port of the golden model for `cycles`, and gives the same inputs to the C
/// interface. Throws if an output differs.
void run_both(const std::string& block, const std::string& config, std::uint64_t seed,
              std::uint64_t cycles, const Watch& watch = {});

}  // namespace weft::dpi_test
