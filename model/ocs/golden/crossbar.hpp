// The two stages between `link_i` and `link_o`. A switch is routed anew only when its grants or its
// data change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/ocs/port.hpp"

namespace weft::ocs::golden {

class Crossbar {
 public:
  Crossbar(const Config& config, Outputs& outputs)
      : out_(outputs),
        link_mask_(~0U >> (32 - config.link_bits)),
        planes_(config.crossbar != 0 ? config.switches : 0) {
    for (std::vector<std::uint32_t>& links : out_.links) {
      std::ranges::fill(links, 0);
    }
  }

  /// These switches, a bit each, have other grants from the next cycle.
  void reconfigure(std::uint64_t switches) {
    for (unsigned index = 0; switches != 0 && index < planes_.size(); ++index, switches >>= 1U) {
      if ((switches & 1U) != 0) {
        planes_[index].reconfigured = unsettled_ = true;
      }
    }
  }

  /// Must see the grants of this cycle.
  void step(const Links& links) {
    if (!unsettled_ && !any_lit_) {
      return;
    }
    unsettled_ = any_lit_ = false;
    for (unsigned index = 0; index < planes_.size(); ++index) {
      Plane& plane = planes_[index];
      const Permutation& destinations = out_.switches[index].destinations;
      if (plane.in_flight) {
        out_.links[index] = plane.routed;
      }
      plane.in_flight = plane.reconfigured || (plane.lit && links[index] != plane.taken);
      plane.reconfigured = false;
      if (plane.in_flight) {
        route(plane, links[index], destinations);
      }
      unsettled_ = unsettled_ || plane.in_flight;
      any_lit_ = any_lit_ || plane.lit;
    }
  }

  [[nodiscard]] Cycle next_event(Cycle now) const { return unsettled_ ? now + Cycles(1) : kNever; }

 private:
  struct Plane {
    std::vector<std::uint32_t> taken;
    std::vector<std::uint32_t> routed;
    bool lit = false;  ///< Some input has a grant.
    bool reconfigured = false;
    bool in_flight = false;  ///< The outputs have yet to get `routed`.
  };

  void route(Plane& plane, const std::vector<std::uint32_t>& words,
             const Permutation& destinations) const {
    plane.taken = words;
    plane.lit = false;
    plane.routed.assign(destinations.size(), 0);
    for (unsigned input = 0; input < destinations.size(); ++input) {
      if (destinations[input] != kNoOutput) {
        plane.routed[destinations[input]] = words[input] & link_mask_;
        plane.lit = true;
      }
    }
  }

  Outputs& out_;
  std::uint32_t link_mask_;
  std::vector<Plane> planes_;  ///< None if the block has no crossbar.
  bool unsettled_ = false;
  bool any_lit_ = false;
};

}  // namespace weft::ocs::golden
