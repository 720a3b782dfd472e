// A machine: a TOML file of settings, which apply unless the user gives others.
#pragma once

#include "sw/cli/settings.hpp"
#include "sw/formats/entries.hpp"

namespace weft::cli {

inline constexpr std::string_view kDefaultMachine = "dgx-h100";

formats::Names machine_names();

/// Of one of those names or of a file, with the file's name. Throws `BadInput`.
std::pair<std::string, std::vector<formats::Entry>> machine_entries(const std::string& machine,
                                                                    const formats::Inputs& inputs);

/// The assignments, and those of their machine that they leave open. It notes the machine's errors
/// in the scenario.
std::vector<Assignment> with_machine(std::span<const Assignment> assignments, Scenario& scenario);

/// As many as fill the racks equally, if that wastes less than half of each.
std::uint32_t usual_gpus_per_rack(std::uint32_t gpus, std::uint32_t rack);

}  // namespace weft::cli
