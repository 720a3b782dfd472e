// The commands that run the NIC rate limiter. Each returns the text for standard output.
#pragma once

#include <string>

#include "sw/cli/commands.hpp"

namespace weft::cli {

std::string pace(const Scenario& scenario, const RunOptions& options);
std::string mlcc(const Scenario& scenario, const RunOptions& options);

}  // namespace weft::cli
