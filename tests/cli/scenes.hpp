// The small runs on which every setting is tried.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace weft::cli {

using Names = std::vector<std::string>;

struct Reason {
  std::string why;
  Names settings;
};

/// A small run, on which the settings are changed one at a time.
struct Scene {
  std::string name;
  std::string command;
  /// For the settings that it reads, and whose change leaves its result as it is.
  std::vector<Reason> reasons;
  /// If there is one, only the names that match are changed: another scene has the rest.
  std::string only = ".*";
};

inline std::ostream& operator<<(std::ostream& out, const Scene& scene) { return out << scene.name; }

/// For the commands with a model. The scenes of `collective` have the blocks and the networks.
inline constexpr const char* kBeyondACollective =
    "gpu\\..*|warm\\..*|tenants\\..*|buffers\\..*|(?!seed|fail|encoding|config|fabric|fidelity)[^.]"
    "*";

const std::vector<Scene>& scenes();

/// For a setting that has no value to start from, or needs a certain one. Empty for the others.
Names chosen_values(const std::string& setting);

}  // namespace weft::cli
