// Finds the Verilated configuration of a block that has the sizes asked for.
#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weft::tb {

template <typename Factory>
using BuiltRtl = std::vector<std::pair<std::string_view, Factory*>>;

/// Null if no RTL of these sizes was built.
template <typename Factory, typename Named, typename Config>
Factory* factory_for(const BuiltRtl<Factory>& built, std::span<const Named> configs,
                     const Config& config) {
  for (const Named& named : configs) {
    for (const auto& [name, factory] : built) {
      if (named.name == name && named.config == config) {
        return factory;
      }
    }
  }
  return nullptr;
}

/// `option` is the CMake option that lists a user's configurations of this block.
template <typename Named, typename Parameter, typename Config>
std::string how_to_build(std::string_view option, std::span<const Named> configs,
                         std::span<const Parameter> parameters, const Config& config) {
  for (const Named& named : configs) {
    if (named.config == config) {
      return fmt::format("this build has no RTL for the configuration '{}'; ./run build adds it",
                         named.name);
    }
  }
  std::string lines;
  for (const Parameter& parameter : parameters) {
    lines += fmt::format(" {}={}", parameter.rtl_name, config.*parameter.member);
  }
  return fmt::format(
      "this build has no RTL of these sizes, though the model takes any; to build it: "
      "printf '%s\\n'{} > mine.cfg && ./run build -D{}=mine.cfg",
      lines, option);
}

}  // namespace weft::tb
