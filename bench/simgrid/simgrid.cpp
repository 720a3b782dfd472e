#include <simgrid/s4u.hpp>
#include <string>

#include "bench/simgrid/traffic.hpp"

namespace weft::peer {

namespace sg = simgrid::s4u;

double run_simgrid(const Traffic& traffic) {
  std::string words[] = {"simgrid", "--log=root.threshold:warning", "--cfg=network/model:CM02",
                         "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:0"};
  std::vector<char*> arguments;
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  const sg::Engine engine(&count, arguments.data());

  sg::NetZone* star = sg::create_star_zone("star");
  std::vector<sg::Host*> hosts;
  for (std::size_t n = 0; n < traffic.by_host.size(); ++n) {
    const std::string name = std::to_string(n);
    hosts.push_back(star->create_host(name, 1e9));
    const sg::Link* link = star->create_split_duplex_link(name, kLinkBytesPerSecond)->seal();
    star->add_route(hosts.back()->get_netpoint(), nullptr, nullptr, nullptr,
                    {{link, sg::LinkInRoute::Direction::UP}}, true);
  }
  star->seal();

  for (std::size_t n = 0; n < hosts.size(); ++n) {
    sg::Actor::create("sender", hosts[n], [&, n] {
      for (std::uint32_t round = 0; round < traffic.rounds; ++round) {
        std::vector<sg::CommPtr> sent;
        for (const auto& [to, bytes] : traffic.by_host[n]) {
          sent.push_back(sg::Comm::sendto_async(hosts[n], hosts[to], bytes));
        }
        sg::Comm::wait_all(sent);
      }
    });
  }
  engine.run();
  return sg::Engine::get_clock();
}

}  // namespace weft::peer
