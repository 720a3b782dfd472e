#include "model/topology/torus_routes.hpp"

#include <fmt/format.h>
#include "model/core/draws.hpp"
#include "model/core/errors.hpp"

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

void Routes::fail(std::uint32_t count, std::uint64_t seed) {
  std::vector<std::uint32_t> rings;
  for (std::uint32_t number = 0; count > 0 && number < links(); number += 2) {
    if (shape_.coordinate(number / static_cast<std::uint32_t>(ports_.size()),
                          ports_[port_of(number)].dimension) == 0) {
      rings.push_back(number);
    }
  }
  if (count > rings.size()) {
    throw BadInput(fmt::format(
        "fail is {}, which cuts a ring of the torus {} in two; allowed: at most {}, one in each",
        count, shape_.name(), rings.size()));
  }
  Draws draws(seed, kFailureStream);
  for (std::size_t chosen = 0; chosen < count; ++chosen) {
    std::swap(rings[chosen], rings[chosen + draws.below(rings.size() - chosen)]);
    failed_[rings[chosen]] = draws.below(shape_.length(ports_[port_of(rings[chosen])].dimension));
  }
}

/// The shortest way is up if both are as long.
Routes::Leg Routes::leg(Route route, std::uint32_t port_up) const {
  const std::uint32_t dimension = ports_[port_up].dimension;
  const std::uint32_t length = shape_.length(dimension);
  const std::uint32_t hops_up = (shape_.coordinate(route.destination, dimension) + length -
                                 shape_.coordinate(route.source, dimension)) %
                                length;
  bool down = route.way == Way::kShortest ? 2 * hops_up > length : route.way == Way::kDown;
  if (!failed_.empty()) {
    const std::uint32_t start = shape_.coordinate(route.source, dimension);
    std::uint32_t ring = shape_.moved(route.source, dimension, -std::int64_t{start});
    for (std::uint32_t done = 0; done < dimension; ++done) {
      ring = shape_.moved(
          ring, done,
          std::int64_t{shape_.coordinate(route.destination, done)} - shape_.coordinate(ring, done));
    }
    if (const auto failed = failed_.find(link(ring, port_up)); failed != failed_.end()) {
      down = (failed->second + length - start) % length < hops_up;
    }
  }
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
