// The sizes of an OCS controller: run-time values in the model, parameters in the RTL.
#pragma once

namespace weft::ocs::controller {

inline constexpr unsigned kMostRacks = 128;

struct Config {
  unsigned ports = 0;
  unsigned switches = 0;
  unsigned slots = 0;        ///< On each switch, in one schedule. At least `ports`.
  unsigned demand_bits = 0;  ///< Of an entry, a duration and delta.
  unsigned schedules = 0;    ///< The tables in which schedules are kept.
  unsigned amount_bits = 0;  ///< Of an event's bytes. At most `count_bits`.
  unsigned count_bits = 0;   ///< Of a backlog.

  friend bool operator==(const Config&, const Config&) = default;
};

/// Throws `BadInput`, naming the parameter and what is allowed, unless the block can be built.
void validate(const Config& config);

}  // namespace weft::ocs::controller
