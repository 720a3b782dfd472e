// The calendar, the ring, the draws, the topologies and the settings.

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "model/core/draws.hpp"
#include "model/core/ring.hpp"
#include "model/topology/topology.hpp"
#include "model/transport/packet/calendar.hpp"
#include "model/transport/packet/commons.hpp"
#include "tests/refusal.hpp"

namespace weft::packet {
namespace {

using testing::HasSubstr;
using topology::LinkSettings;

TEST(Calendar, AgreesWithAHeapForNearFarAndSimultaneousEvents) {
  Calendar calendar(Picoseconds(1000), 128);
  std::priority_queue<Event, std::vector<Event>, std::greater<>> heap;
  Draws draws(1, 0);
  for (std::uint32_t subject = 0; subject < 200'000; ++subject) {
    const Picoseconds delay(draws.below(1U << draws.below(15)));
    const auto kind = static_cast<EventKind>(draws.below(7));
    const Event event(calendar.now() + delay, kind, subject, draws.below(3));
    calendar.add(event);
    heap.push(event);
    while (!heap.empty() && draws.below(100) < (subject / 1000 % 2 == 0 ? 45 : 60)) {
      ASSERT_EQ(calendar.next(), heap.top().time());
      if (draws.below(4) == 0) {
        calendar.skip_to(calendar.next());
      }
      ASSERT_EQ(calendar.take().subject(), heap.top().subject());
      heap.pop();
    }
  }
  EXPECT_EQ(Calendar(Picoseconds(1000), 64).next(), kEndOfTime);
}

TEST(Ring, KeepsItsOrderWhileItGrows) {
  Ring<unsigned> ring;
  for (unsigned pushed = 0; pushed < 1000; ++pushed) {
    ring.push() = pushed;
    ASSERT_EQ(ring[ring.size() - 1], pushed);
    if (pushed % 3 == 0) {
      ASSERT_EQ(ring.front(), ring.popped());
      ring.pop();
    }
  }
}

TEST(Draws, ExponentialHasItsMeanAndItsTail) {
  Draws draws(1, 0);
  constexpr int kCount = 100'000;
  double sum = 0;
  double above = 0;
  for (int i = 0; i < kCount; ++i) {
    const double value = draws.exponential();
    sum += value;
    above += value > 1.5 ? 1 : 0;
  }
  EXPECT_NEAR(sum / kCount, 1, 0.01);
  EXPECT_NEAR(above / kCount, std::exp(-1.5), 0.005);
}

std::string path(const Topology& topology, HostIndex from, HostIndex to, std::uint32_t entropy) {
  LinkIndex link = topology.first_link(from, entropy);
  std::string text = topology.name(link);
  while (!topology.ends_at_host(link)) {
    link = topology.next_link(link, to, entropy);
    const std::string name = topology.name(link);
    const std::size_t arrow = name.find(" -> ");
    EXPECT_TRUE(text.ends_with(name.substr(0, arrow))) << text << " is followed by " << name;
    text += name.substr(arrow);
  }
  return text;
}

std::size_t paths(const Topology& topology, HostIndex from, HostIndex to) {
  std::set<std::string> found;
  for (std::uint32_t entropy = 0; entropy < 500; ++entropy) {
    found.insert(path(topology, from, to, entropy));
  }
  return found.size();
}

TEST(Topology, EveryPathEndsAtItsDestination) {
  for (const LinkSettings& settings :
       {LinkSettings{}, LinkSettings{.shape = "ring", .hosts_per_leaf = 4},
        LinkSettings{.shape = "leaf-spine", .hosts_per_leaf = 4, .planes = 2},
        LinkSettings{.shape = "fat-tree", .hosts_per_leaf = 3, .leaves_per_pod = 3}}) {
    constexpr HostIndex kHosts = 23;
    const Topology topology(settings, {kHosts});
    for (HostIndex pair = 0; pair < kHosts * kHosts; ++pair) {
      EXPECT_THAT(path(topology, pair / kHosts, pair % kHosts, pair),
                  testing::EndsWith("> host " + std::to_string(pair % kHosts)));
    }
  }
}

TEST(Topology, ADumbbellHasOneLinkEachWayAndARingGoesOneWay) {
  EXPECT_EQ(path(Topology({}, {4}), 1, 2, 0), "host 1 -> leaf 0 -> leaf 1 -> host 2");
  EXPECT_EQ(path(Topology({.shape = "ring", .hosts_per_leaf = 1}, {3}), 1, 0, 0),
            "host 1 -> leaf 1 -> leaf 2 -> leaf 0 -> host 0");
}

TEST(Topology, TwoPlanesShareALeafsUplinks) {
  const Topology topology({.shape = "leaf-spine", .oversubscription = 2, .planes = 2}, {16});
  EXPECT_EQ(paths(topology, 0, 1), 2);
  EXPECT_EQ(paths(topology, 0, 15), 4);
}

TEST(Topology, AFatTreeAtFourToOneLoadsItsUplinksFourTimes) {
  const Topology topology({.shape = "fat-tree", .oversubscription = 4}, {288});
  EXPECT_EQ(topology.hops(0, 7), 2);
  EXPECT_EQ(topology.hops(0, 8), 4);
  EXPECT_EQ(topology.hops(0, 48), 6);
  EXPECT_EQ(paths(topology, 0, 8), 2);
  EXPECT_EQ(paths(topology, 0, 48), 12);

  topology::LinkLoads loads;
  for (HostIndex host = 0; host < 288; ++host) {
    topology.spread(host, (host + 144) % 288, 1,
                    [&](LinkIndex link, double part) { loads[link] += part; });
  }
  ASSERT_EQ(loads.size(), topology.links());
  for (const auto& [link, load] : loads) {
    EXPECT_NEAR(load, topology.starts_at_host(link) || topology.ends_at_host(link) ? 1 : 4, 1e-9);
  }
}

TEST(Settings, AreRefusedWithWhatIsAllowed) {
  const auto refused = [](const Settings& settings) {
    return refusal([&] {
      validate(settings);
      return Topology(settings.links, {4});
    });
  };
  EXPECT_EQ(refused({}), "accepted");
  EXPECT_EQ(refused({.links = {.packet_size = Bytes(9217)}}),
            "network.packet_size is 9217 bytes; allowed: 64 bytes to 9216 bytes");
  EXPECT_THAT(refused({.links = {.link_rate = BitsPerSecond(1)}}), HasSubstr("network.link_rate"));
  EXPECT_THAT(refused({.links = {.jitter = std::nan("")}}), HasSubstr("network.jitter"));
  EXPECT_THAT(refused({.links = {.round_trip = Picoseconds(1'000'000)}}),
              HasSubstr("at least 1.96608us"));
  EXPECT_THAT(refused({.links = {.planes = 2}}), HasSubstr("except in a leaf-spine"));
  EXPECT_THAT(refused({.links = {.oversubscription = 2}}), HasSubstr("in a dumbbell"));
  EXPECT_THAT(refused({.links = {.shape = "fat-tree", .oversubscription = 3}}),
              HasSubstr("a multiple of 3"));
  EXPECT_THAT(refused({.switches = {.ecn_min = Bytes(2), .ecn_max = Bytes(1)}}),
              HasSubstr("at most switch.ecn_max"));
  EXPECT_THAT(refused({.switches = {.ecn_min = Bytes(2)}}), "accepted");
  EXPECT_THAT(refused({.transport = {.overcommit = 0}}), HasSubstr("transport.overcommit"));
}

}  // namespace
}  // namespace weft::packet
