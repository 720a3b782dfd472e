#include "model/ocs/controller/config.hpp"

#include "model/core/limits.hpp"

namespace weft::ocs::controller {

void validate(const Config& config) {
  check_range("Ports", config.ports, {1, kMostRacks});
  check_range("Switches", config.switches, {1, 32});
  check_range("Slots", config.slots, {config.ports, 1024});
  check_range("DemandBits", config.demand_bits, {2, 31});
  check_range("Schedules", config.schedules, {1, 16});
  check_range("CountBits", config.count_bits, {2, 32});
  check_range("AmountBits", config.amount_bits, {1, config.count_bits});
}

}  // namespace weft::ocs::controller
