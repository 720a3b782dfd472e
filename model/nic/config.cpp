#include "model/nic/config.hpp"

#include <fmt/format.h>

#include <array>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"

namespace weft::nic {
namespace {

constexpr std::array kParameters{
    Parameter{"flows", "Flows", &Config::flows, 2, kMostFlows},
    Parameter{"jobs", "Jobs", &Config::jobs, 1, kMostFlows},
    Parameter{"protocols", "Protocols", &Config::protocols, 1, 127},
};

// The build writes this list from the files in rtl/nic/configs.
constexpr std::array kNamedConfigs{
#include "nic_named_configs.inc"
};

}  // namespace

std::span<const Parameter> parameters() { return kParameters; }

std::span<const NamedConfig> named_configs() { return kNamedConfigs; }

const Config& named_config(std::string_view name) { return find_config(named_configs(), name); }

void validate(const Config& config) {
  check_parameters("nic", parameters(), config);
  check_range("nic.jobs", config.jobs, {1, config.flows});
  if (!config.has(Protocol::kFixed)) {
    throw BadInput(fmt::format(
        "nic.protocols is {}; allowed: an odd mask, because the fixed rate is always built",
        config.protocols));
  }
}

}  // namespace weft::nic
