#include <functional>

#include "bench/simgrid/traffic.hpp"
#include "model/transport/flow/network.hpp"

namespace weft::peer {

double run_weft(const Traffic& traffic) {
  const auto hosts = static_cast<std::uint32_t>(traffic.by_host.size());
  topology::LinkSettings links;
  links.shape = "leaf-spine";
  links.link_rate = BitsPerSecond(std::llround(8 * kLinkBytesPerSecond));
  links.round_trip = Picoseconds(2'000'000);
  links.hosts_per_leaf = hosts / 2;
  links.routing = topology::Routing::kSpray;
  const topology::Topology topology(links, {.count = hosts});

  Timeline blocks;
  Kernel kernel(blocks);
  flow::Solver solver(kernel);
  flow::Network network(links, topology, {.period = Picoseconds(1000)}, 0, solver, kernel.events());

  std::vector<std::uint32_t> rounds(hosts);
  std::vector<std::size_t> under_way(hosts);
  const std::function<void(std::uint32_t)> send = [&](std::uint32_t host) {
    under_way[host] = traffic.by_host[host].size();
    for (const auto& [to, bytes] : traffic.by_host[host]) {
      network.send({.route = {host, to}, .size = Bytes(bytes), .on_landed = [&, host] {
                      if (--under_way[host] == 0 && ++rounds[host] < traffic.rounds) {
                        send(host);
                      }
                    }});
    }
  };
  for (std::uint32_t host = 0; host < hosts; ++host) {
    send(host);
  }
  while (network.busy()) {
    kernel.step();
  }
  return real(kernel.now()) / 1e12;
}

}  // namespace weft::peer
