// A target gives its input to a reader, which may refuse it with one line of `BadInput`. All else
// is a finding, and so is a value that does not write and read back.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>

#include "model/core/errors.hpp"

namespace weft::fuzz {

using Input = const std::string&;
using Targets = std::map<std::string, void (*)(Input)>;

Targets format_targets();
Targets run_targets();

/// For the readers that take only a path. run.sh gives each process a TMPDIR of its own.
inline std::filesystem::path saved(const std::filesystem::path& name, Input bytes) {
  std::filesystem::path path = std::filesystem::temp_directory_path() / "weft-fuzz" / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

inline void require(bool holds, const std::string& what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

void may_refuse(const auto& read) {
  try {
    read();
  } catch (const BadInput& error) {
    const std::string message = error.what();
    require(!message.empty() && message.size() < 2000 && message.find('\n') == std::string::npos,
            message);
  }
}

}  // namespace weft::fuzz
