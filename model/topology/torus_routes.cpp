#include "model/topology/torus_routes.hpp"

#include <fmt/format.h>

namespace weft::torus {

using collective::Way;

Routes::Routes(Shape shape, const Links& links, bool dateline)
    : shape_(std::move(shape)), dateline_(dateline) {
  for (std::uint32_t dimension = 0; dimension < shape_.dimensions(); ++dimension) {
    if (shape_.length(dimension) > 1) {
      const auto& [up, down] = links[dimension];
      ports_.push_back({dimension, false, up, down.latency});
      ports_.push_back({dimension, true, down, up.latency});
    }
  }
  for (std::uint32_t node = 0; node < shape_.nodes(); ++node) {
    for (const Port& port : ports_) {
      ends_.push_back(shape_.moved(node, port.dimension, port.down ? -1 : 1));
    }
  }
}

/// The shortest way is up if both are as long.
Routes::Leg Routes::leg(Route route, std::uint32_t port_up) const {
  const std::uint32_t dimension = ports_[port_up].dimension;
  const std::uint32_t length = shape_.length(dimension);
  const std::uint32_t hops_up = (shape_.coordinate(route.destination, dimension) + length -
                                 shape_.coordinate(route.source, dimension)) %
                                length;
  const bool down = route.way == Way::kShortest ? 2 * hops_up > length : route.way == Way::kDown;
  return down && hops_up > 0 ? Leg{port_up + 1, length - hops_up} : Leg{port_up, hops_up};
}

Routes::Hop Routes::next(Route route, std::uint32_t node) const {
  for (std::uint32_t port_up = 0;; port_up += 2) {
    const std::uint32_t dimension = ports_[port_up].dimension;
    const std::uint32_t here = shape_.coordinate(node, dimension);
    if (here != shape_.coordinate(route.destination, dimension)) {
      const std::uint32_t port = leg(route, port_up).port;
      const std::uint32_t start = shape_.coordinate(route.source, dimension);
      const bool crossed = ports_[port].down ? here == 0 || here > start
                                             : here == shape_.length(dimension) - 1 || here < start;
      return {link(node, port), dateline_ && crossed ? 1U : 0U};
    }
  }
}

std::uint32_t Routes::last_port(Route route) const {
  std::uint32_t last = 0;
  for (std::uint32_t port_up = 0; port_up < ports_.size(); port_up += 2) {
    if (const auto [port, hops] = leg(route, port_up); hops > 0) {
      last = port;
    }
  }
  return last;
}

Picoseconds Routes::latency(Route route) const {
  Picoseconds total;
  for (std::uint32_t port_up = 0; port_up < ports_.size(); port_up += 2) {
    const auto [port, hops] = leg(route, port_up);
    total += ports_[port].link.latency * hops;
  }
  return total;
}

std::string Routes::name(Hop hop) const {
  return fmt::format("channel {} of the link {} from node {} to node {}", hop.channel,
                     ports_[port_of(hop.link)].down ? "down" : "up", hop.link / ports_.size(),
                     end_of(hop.link));
}

}  // namespace weft::torus
