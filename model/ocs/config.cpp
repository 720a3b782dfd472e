#include "model/ocs/config.hpp"

#include <array>

#include "model/circuits/problem.hpp"
#include "model/core/limits.hpp"

namespace weft::ocs {
namespace {

constexpr unsigned kMostSlots = 1024;

constexpr std::array kParameters{
    Parameter{"ports", "Ports", &Config::ports, 1, kMostPorts},
    Parameter{"switches", "Switches", &Config::switches, 1, kMostSwitches},
    Parameter{"slots", "Slots", &Config::slots, 1, kMostSlots},
    Parameter{"demand_bits", "DemandBits", &Config::demand_bits, 2, 31},
    Parameter{"link_bits", "LinkBits", &Config::link_bits, 1, 32},
    Parameter{"schedules", "Schedules", &Config::schedules, 1, 16},
    Parameter{"crossbar", "Crossbar", &Config::crossbar, 0, 1},
};

// The build writes this list from the files in rtl/ocs/configs.
constexpr std::array kNamedConfigs{
#include "ocs_named_configs.inc"
};

}  // namespace

std::span<const Parameter> parameters() { return kParameters; }

std::span<const NamedConfig> named_configs() { return kNamedConfigs; }

const Config& named_config(std::string_view name) { return find_config(named_configs(), name); }

void validate(const Config& config) {
  check_parameters("ocs", parameters(), config);
  check_range("ocs.slots", config.slots, {config.ports, kMostSlots});
}

}  // namespace weft::ocs
