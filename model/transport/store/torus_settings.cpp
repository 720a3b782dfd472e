#include "model/transport/store/torus_settings.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/transport/store/burst.hpp"

namespace weft::store {

Bytes TorusSettings::buffer(std::uint32_t dimension, bool down, Bytes burst_size) const {
  if (buffer_size != Bytes(0)) {
    return buffer_size;
  }
  // Room is in use while a burst goes out, while it goes on, and while its credit comes back.
  // Twice that leaves as much again for bursts that wait their turn.
  const auto& [up_link, down_link] = links[dimension];
  const Picoseconds round_trip = up_link.latency + down_link.latency;
  const Picoseconds burst_time = Pace((down ? down_link : up_link).rate)(burst_size);
  return burst_size * (2 * (round_trip / burst_time + 2));
}

void validate(const TorusSettings& settings, const RackSettings& pod, std::uint32_t ranks) {
  const torus::Shape& shape = settings.shape;
  if (settings.failed_links > 0) {
    check_range("the number of nodes of a torus with failed links", shape.nodes(),
                {1, kMostNodesWithFailures});
    static_cast<void>(settings.routes());
  }
  if (shape.nodes() != ranks) {
    throw BadInput(
        fmt::format("the torus {} has {} nodes; allowed: {}, one for each rank of the program",
                    shape.name(), shape.nodes(), ranks));
  }
  check_range("the number of dimensions with links", settings.links.size(),
              {shape.dimensions(), shape.dimensions()});
  for (const auto& both_ways : settings.links) {
    for (const torus::Link& link : both_ways) {
      check_range("a torus link's rate", link.rate, kLinkRateRange);
      check_range("a torus link's latency", link.latency, kLatencyRange);
    }
  }
  check_range("torus.step_overhead", settings.step_overhead, kStepOverheadRange);
  if (settings.buffer_size != Bytes(0) &&
      (settings.buffer_size < pod.burst_size || settings.buffer_size > kTorusBufferRange.max)) {
    throw BadInput(fmt::format("torus.buffer_size is {}; allowed: 0, or pod.burst_size ({}) to {}",
                               to_text(settings.buffer_size), to_text(pod.burst_size),
                               to_text(kTorusBufferRange.max)));
  }
}

}  // namespace weft::store
