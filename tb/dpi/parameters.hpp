// Reads a block's sizes from words such as "fpga Stations=2".
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include "model/core/config_tables.hpp"

namespace weft::dpi {

template <typename Config>
void assign(Config& config, std::span<const ConfigParameter<Config>> parameters,
            std::string_view word) {
  std::string names;
  for (const ConfigParameter<Config>& parameter : parameters) {
    if (word.starts_with(std::string(parameter.rtl_name) + '=')) {
      const std::string digits(word.substr(parameter.rtl_name.size() + 1));
      const char* const end = digits.data() + digits.size();
      unsigned& value = config.*parameter.member;
      const auto [stop, error] = std::from_chars(digits.data(), end, value);
      if (error != std::errc() || stop != end || value < parameter.min || value > parameter.max) {
        throw BadInput(fmt::format("{} is '{}'; allowed: {} to {}", parameter.rtl_name, digits,
                                   parameter.min, parameter.max));
      }
      return;
    }
    names.append(names.empty() ? "" : ", ").append(parameter.rtl_name);
  }
  throw BadInput(fmt::format("found '{}'; allowed: NAME=NUMBER, for {}", word, names));
}

/// Without a configuration's name, `text` must set what a configuration's file must. Throws
/// `BadInput`.
template <typename Config>
Config read_parameters(std::string_view text, std::span<const Named<Config>> configs,
                       std::span<const ConfigParameter<Config>> parameters) {
  Config config;
  std::istringstream words{std::string(text)};
  bool first = true;
  for (std::string word; words >> word; first = false) {
    if (first && word.find('=') == std::string::npos) {
      config = find_config(configs, word);
    } else {
      assign(config, parameters, word);
    }
  }
  for (const ConfigParameter<Config>& parameter : parameters) {
    if (config.*parameter.member < parameter.min) {
      throw BadInput(fmt::format("{} is missing; set it, or start with a configuration's name",
                                 parameter.rtl_name));
    }
  }
  validate(config);
  return config;
}

}  // namespace weft::dpi
