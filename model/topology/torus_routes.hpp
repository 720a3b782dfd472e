// Which links a burst takes across a torus, and on which virtual channels.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <map>
#include "model/topology/route.hpp"
#include "model/topology/torus_links.hpp"
#include "model/topology/torus_shape.hpp"

namespace weft::torus {

inline constexpr unsigned kVirtualChannels = 2;

/// A route finishes each dimension before the next, and keeps one direction in each. It changes to
/// channel 1 on the link that closes the ring, its dateline. It never comes round to that link
/// again, so the channels are always taken in one order, and no cycle of waits can form.
class Routes {
 public:
  /// One of the links that every node has.
  struct Port {
    std::uint32_t dimension;
    bool down;
    Link link;
    Picoseconds latency_back;
  };

  /// Links are numbered by the node that they leave, and then by port.
  struct Hop {
    std::uint32_t link = 0;
    std::uint32_t channel = 0;

    friend bool operator==(const Hop&, const Hop&) = default;
  };

  Routes(Shape shape, const Links& links, bool dateline = true);

  /// Takes that many links down, in both directions and at most one in a ring, as a second would
  /// cut it in two. Routes then go the other way round. Throws `BadInput` if there are fewer rings.
  void fail(std::uint32_t count, std::uint64_t seed);
  [[nodiscard]] bool has_failed_links() const { return !failed_.empty(); }

  /// Up and then down, for each dimension longer than 1.
  [[nodiscard]] const std::vector<Port>& ports() const { return ports_; }
  [[nodiscard]] std::uint32_t links() const { return static_cast<std::uint32_t>(ends_.size()); }
  [[nodiscard]] std::uint32_t link(std::uint32_t node, std::uint32_t port) const {
    return node * static_cast<std::uint32_t>(ports_.size()) + port;
  }
  [[nodiscard]] std::uint32_t port_of(std::uint32_t link) const {
    return link % static_cast<std::uint32_t>(ports_.size());
  }
  /// The node that the link leads to.
  [[nodiscard]] std::uint32_t end_of(std::uint32_t link) const { return ends_[link]; }

  /// From a node of the route that is not its destination.
  [[nodiscard]] Hop next(Route route, std::uint32_t node) const;

  /// Of the route's last link.
  [[nodiscard]] std::uint32_t last_port(Route route) const;

  /// Of all the route's links together.
  [[nodiscard]] Picoseconds latency(Route route) const;

  /// Such as "channel 0 of the link up from node 3 to node 0".
  [[nodiscard]] std::string name(Hop hop) const;

 private:
  /// A route's part in one dimension.
  struct Leg {
    std::uint32_t port;
    std::uint32_t hops;
  };

  [[nodiscard]] Leg leg(Route route, std::uint32_t port_up) const;

  Shape shape_;
  bool dateline_;
  std::vector<Port> ports_;
  std::vector<std::uint32_t> ends_;
  /// By the link up from a ring's first node: the coordinate whose link up has failed.
  std::map<std::uint32_t, std::uint32_t> failed_;
};

}  // namespace weft::torus
