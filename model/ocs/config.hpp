// The sizes of an OCS scheduler: run-time values in the model, parameters in the RTL.
#pragma once

#include <span>
#include <string_view>

#include "model/core/config_tables.hpp"

namespace weft::ocs {

struct Config {
  unsigned ports = 0;
  unsigned switches = 0;
  unsigned slots = 0;        ///< On each switch, in one schedule. At least `ports`.
  unsigned demand_bits = 0;  ///< Of an entry, a duration and delta.
  unsigned link_bits = 0;    ///< What one circuit of the crossbar carries in a cycle.
  unsigned schedules = 1;    ///< The tables in which schedules are kept.
  unsigned crossbar = 1;     ///< With 0, no data passes through the block.

  friend bool operator==(const Config&, const Config&) = default;
};

using Parameter = ConfigParameter<Config>;
using NamedConfig = Named<Config>;

std::span<const Parameter> parameters();

/// `tiny`, `fpga`, `paper`, `board`, and any that the build added.
std::span<const NamedConfig> named_configs();

/// Throws `BadInput` if there is none of that name.
const Config& named_config(std::string_view name);

/// Throws `BadInput`, naming the setting and what is allowed, unless the block can be built.
void validate(const Config& config);

}  // namespace weft::ocs
