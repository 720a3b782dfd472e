#include "model/transport/packet/settings.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"

namespace weft::packet {

void validate(const Settings& settings) {
  check_declared(settings);
  const SwitchSettings& switches = settings.switches;
  if (switches.ecn_max > Bytes(0) && *switches.ecn_min > switches.ecn_max) {
    throw BadInput(fmt::format("switch.ecn_min is {}; allowed: at most switch.ecn_max, which is {}",
                               to_text(*switches.ecn_min), to_text(switches.ecn_max)));
  }
}

}  // namespace weft::packet
