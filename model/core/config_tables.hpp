// What every block does with its tables of named configurations and of parameters.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"

namespace weft {

/// Throws `BadInput`, listing the names, if there is none of this one.
template <typename Named>
const auto& find_config(std::span<const Named> configs, std::string_view name) {
  std::string known;
  for (const Named& named : configs) {
    if (named.name == name) {
      return named.config;
    }
    known.append(known.empty() ? "" : ", ").append(named.name);
  }
  throw BadInput("there is no configuration '" + std::string(name) + "'; allowed: " + known);
}

/// Throws `BadInput` for the first parameter out of its range, as the setting `block`.name.
template <typename Parameter, typename Config>
void check_parameters(const std::string& block, std::span<const Parameter> parameters,
                      const Config& config) {
  for (const Parameter& parameter : parameters) {
    check_range(block + "." + std::string(parameter.setting), config.*parameter.member,
                {parameter.min, parameter.max});
  }
}

}  // namespace weft
