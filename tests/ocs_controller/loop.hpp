// A closed loop of racks, a controller and optical switches, with a host that has the driver.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "model/core/axi_lite_master.hpp"
#include "sw/driver/ocs_controller_driver.hpp"
#include "tb/random/rng.hpp"
#include "tests/ocs_controller/optical_switch.hpp"
#include "tests/ocs_controller/racks.hpp"

namespace weft::controller_test {

/// Bursts of 1 to twice `mean` bytes, less one, which come at random.
struct Source {
  unsigned input = 0;
  std::vector<unsigned> destinations;  ///< Each burst is for any one of them.
  double circuits = 0;                 ///< The mean rate, in what one circuit carries.
  Bytes mean{1};
};

/// Each of the first `ports` racks sends to all of the others alike.
std::vector<Source> all_to_all(unsigned ports, double circuits, Bytes mean);

/// Every cycle is checked, also those that a call of the driver takes. A fault throws
/// `CheckFailed`.
class Loop {
 public:
  struct Plan {
    driver::OcsFabric fabric;
    Bytes buffer;  ///< Of each pair.
    OpticalSwitch::Habits habits;
    unsigned tick_period = 1;  ///< In cycles.
    std::uint64_t seed = 1;
  };

  /// The controller has been set up, and does not yet follow the queues.
  Loop(std::unique_ptr<Port> port, const Plan& plan);

  void set_sources(std::vector<Source> sources) { sources_ = std::move(sources); }
  void run(Cycles length);
  /// Ends the arrivals, and runs until every byte has been received.
  void drain(Cycles limit);

  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] const Outputs& out() const { return port_->outputs(); }
  [[nodiscard]] driver::OcsControllerDriver& host() { return host_; }
  [[nodiscard]] Racks& racks() { return racks_; }
  [[nodiscard]] OpticalSwitch& optics(unsigned index) { return planes_[index].optics; }

 private:
  struct InFlight {
    Cycle passes;
    Chunk chunk;
  };
  /// A switch and the fibres that lead to it.
  struct Plane {
    OpticalSwitch optics;
    std::deque<InFlight> fibres;
  };

  [[nodiscard]] std::vector<Plane> make_planes();
  void step();
  void arrive();
  void send(Plane& plane, const Permutation& destinations);

  std::unique_ptr<Port> port_;
  Plan plan_;
  tb::Rng rng_;
  Cycle now_;
  std::vector<Source> sources_;
  Racks racks_;
  std::vector<Plane> planes_;
  AxiLiteMaster bus_;
  driver::OcsControllerDriver host_;
};

}  // namespace weft::controller_test
