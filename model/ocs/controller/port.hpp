// The OCS controller's ports in C++. The model, the RTL and lockstep all stand behind this
// interface.
#pragma once

#include <algorithm>
#include <bit>
#include <bitset>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/core/axi_lite.hpp"
#include "model/core/block_port.hpp"
#include "model/core/units.hpp"
#include "model/ocs/controller/config.hpp"
#include "model/ocs/port.hpp"

namespace weft::ocs::controller {

/// A bit for each input. Those beyond the configuration's ports are 0.
using InputSet = std::bitset<kMostRacks>;

/// The width of a destination.
constexpr unsigned port_bits(const Config& config) {
  return std::max<unsigned>(1, std::bit_width(config.ports - 1));
}

/// Bytes have joined one of a rack's queues, or left it.
struct Event {
  bool valid = false;
  bool dequeue = false;
  unsigned destination = 0;  ///< Below 2^`port_bits`.
  Bytes bytes;               ///< Below 2^`amount_bits`.
};

/// What an optical switch drives.
struct SwitchStatus {
  bool ready = false;
  bool locked = false;
};

/// A configuration for a switch. It holds after its transfer, until the next is offered.
struct Offer {
  bool valid = false;
  Permutation permutation;  ///< One for each of the configuration's ports.
  InputSet change;          ///< The inputs whose mirrors may move.

  friend bool operator==(const Offer&, const Offer&) = default;
};

/// What the surroundings drive. Values hold until they are changed, and vectors keep their sizes.
struct Inputs {
  /// A cycle that is stepped with this set has no transfer. The next is the contract's cycle 0,
  /// though the caller's count goes on.
  bool reset = false;
  std::vector<Event> events;  ///< One for each port.
  Units ticks;                ///< Below 2^`demand_bits`.
  std::vector<SwitchStatus> switches;
  AxiLiteInputs registers;
};

/// What the block drives.
struct Outputs {
  InputSet event_ready;
  std::vector<Circuits> switches;
  std::vector<Offer> offers;  ///< One for each switch.
  AxiLiteOutputs registers;
  bool interrupt = false;
};

/// One OCS controller, just out of reset. It is never idle, so no cycle may be left out.
class Port : public BlockPort<Inputs, Outputs> {
 public:
  explicit Port(const Config& config) : config_(config) {
    inputs().events.resize(config.ports);
    inputs().switches.resize(config.switches);
    Outputs& out = driven_outputs();
    out.switches.assign(config.switches, {Units(0), Permutation(config.ports, kNoOutput)});
    out.offers.assign(config.switches, {.permutation = Permutation(config.ports)});
  }

  [[nodiscard]] const Config& config() const { return config_; }

 private:
  Config config_;
};

}  // namespace weft::ocs::controller
