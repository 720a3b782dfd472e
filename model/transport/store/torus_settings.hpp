// Everything that a torus assumes at packet fidelity. docs/reference/torus.md explains each value.
#pragma once

#include "model/collective/program.hpp"
#include "model/core/limits.hpp"
#include "model/core/units.hpp"
#include "model/topology/torus_links.hpp"
#include "model/topology/torus_routes.hpp"
#include "model/topology/torus_shape.hpp"
#include "model/transport/store/settings.hpp"

namespace weft::store {

/// With a failed link each message is routed hop by hop, at any fidelity.
inline constexpr std::uint32_t kMostNodesWithFailures = 4096;
inline constexpr Range kStepOverheadRange{Picoseconds(0), Picoseconds(1'000'000'000)};
/// Other than 0, it must also hold a burst.
inline constexpr Range kTorusBufferRange{Bytes(0), Bytes(1U << 30U)};

struct TorusSettings {
  torus::Shape shape;
  torus::Links links = torus::Links(shape.dimensions());
  /// torus.step_overhead: from a message's last byte landing until software may use it.
  Picoseconds step_overhead{1'500'000};
  /// torus.buffer_size: of each virtual channel of each link. 0 fits it to the link's round trip.
  Bytes buffer_size;
  std::uint32_t failed_links = 0;
  std::uint64_t seed = 0;  ///< Picks them.
  /// Not a setting: tests turn it off to show that the torus then deadlocks.
  bool dateline = true;

  [[nodiscard]] torus::Routes routes() const {
    torus::Routes all(shape, links, dateline);
    all.fail(failed_links, seed);
    return all;
  }
  /// The buffer at the far end of such a link, for each virtual channel.
  [[nodiscard]] Bytes buffer(std::uint32_t dimension, bool down, Bytes burst_size) const;
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const TorusSettings& settings, const RackSettings& pod, std::uint32_t ranks);

}  // namespace weft::store
