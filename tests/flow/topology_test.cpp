// The fabrics between racks, failed links, and the short cuts by which flows load them.

#include "model/topology/topology.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "model/core/draws.hpp"
#include "model/topology/torus_routes.hpp"
#include "tests/refusal.hpp"

namespace weft::topology {
namespace {

using testing::HasSubstr;

constexpr BitsPerSecond kGbps{1'000'000'000};

LinkSettings small(std::string_view shape) {
  return {.shape = std::string(shape), .hosts_per_leaf = 4, .leaves_per_pod = 3};
}

std::vector<double> spread_pairs(const Topology& topology, std::span<const HostIndex> hosts) {
  std::vector<double> loads(topology.links());
  for (const HostIndex from : hosts) {
    for (const HostIndex to : hosts) {
      if (topology.rack_of(from) != topology.rack_of(to)) {
        topology.spread(from, to, 1, [&](LinkIndex link, double part) { loads[link] += part; });
      }
    }
  }
  return loads;
}

TEST(Fabrics, EachJoinsAllHostsByPathsThatHoldTogether) {
  EXPECT_THAT(fabric_names(), testing::IsSupersetOf({"rail", "fat-tree", "ocs", "dragonfly"}));
  for (const std::string_view shape : fabric_names()) {
    const Topology topology(small(shape), {44, 4, kGbps});
    for (HostIndex pair = 0; pair < 44 * 45; ++pair) {
      std::uint32_t at = pair / 45;
      topology.walk(at, pair % 45, pair, [&](LinkIndex link) {
        ASSERT_EQ(std::exchange(at, topology.link(link).to), topology.link(link).from) << shape;
      });
      ASSERT_EQ(at, pair % 45) << shape;
    }
  }
}

TEST(Fabrics, ARailStaysOnItsLeafAndADragonflyTakesOneLinkBetweenGroups) {
  const Topology rails(small("rail"), {12, 3});
  EXPECT_EQ(rails.hops(1, 10), 2);
  EXPECT_EQ(rails.hops(1, 9), 4);
  const Topology dragonfly(small("dragonfly"), {36, 4});
  EXPECT_EQ(dragonfly.links(), 2 * 36 + 3 * 6 + 6);
  EXPECT_EQ(dragonfly.hops(0, 4), 3);
  EXPECT_EQ(dragonfly.hops(4, 12), 3);
  EXPECT_EQ(dragonfly.hops(0, 16), 5);
}

TEST(Fabrics, EachTierOfATreeHasItsOwnRateAndOversubscription) {
  LinkSettings settings = small("fat-tree");
  settings.link_rate = kGbps * 200;
  settings.leaves_per_pod = 4;
  settings.uplink_rate = std::optional(kGbps * 400);
  settings.spine_oversubscription = 2;
  settings.core_rate = std::optional(kGbps * 800);
  const Topology topology(settings, {32, 4});
  std::map<std::string, std::uint64_t> out_of;
  for (LinkIndex link = 0; link < topology.links(); ++link) {
    const std::string name = topology.name(link);
    out_of[name.substr(0, name.rfind(' '))] += topology.link(link).rate / kGbps;
  }
  EXPECT_EQ(out_of["leaf 0 -> host"], 800);
  EXPECT_EQ(out_of["leaf 0 -> spine"], 800);
  EXPECT_EQ(out_of["spine 0 -> leaf"], 1600);
  EXPECT_EQ(out_of["spine 0 -> core"], 800);
  settings.core_rate = std::optional(kGbps * 300);
  EXPECT_THAT(refusal([&] {
                Topology(settings, {32, 4});
              }),
              HasSubstr("network.leaves_per_pod is 4; allowed: a multiple of 3"));
}

TEST(FailedLinks, CarryNothingEitherWayAndTheSeedPicksThem) {
  std::vector<HostIndex> all(36);
  std::iota(all.begin(), all.end(), 0);
  const auto idle = [&](std::uint32_t failed, std::uint64_t seed) {
    const Topology topology(small("fat-tree"), {36, 4, {}, failed, seed});
    const std::vector<double> loads = spread_pairs(topology, all);
    std::set<LinkIndex> links;
    for (LinkIndex link = 0; link < topology.links(); ++link) {
      if (loads[link] == 0) {
        links.insert(link);
      }
    }
    return links;
  };
  EXPECT_THAT(idle(0, 1), testing::IsEmpty());
  EXPECT_EQ(idle(3, 1).size(), 6);
  EXPECT_EQ(idle(3, 1), idle(3, 1));
  EXPECT_NE(idle(3, 1), idle(3, 2));
}

TEST(FailedLinks, ThatCutTheFabricOrAreTooManyAreRefused) {
  EXPECT_THAT(refusal([] {
                Topology(small("dumbbell"), {8, 4, {}, 1});
              }),
              HasSubstr("cut the fabric in two: no path leads from leaf 1 to leaf 0"));
  EXPECT_THAT(refusal([] {
                Topology(small("leaf-spine"), {8, 4, {}, 9});
              }),
              HasSubstr("fail is 9; allowed: at most 8"));
}

TEST(FailedLinks, OfATorusAreNeverCrossed) {
  const torus::Shape shape({5, 2, 4});
  for (const std::uint32_t failed : {1U, 10U, 38U}) {
    torus::Routes routes(shape, torus::Links(3));
    routes.fail(failed, failed);
    std::set<std::uint32_t> used;
    for (std::uint32_t pair = 0; pair < 40 * 40; ++pair) {
      for (const auto way :
           {collective::Way::kShortest, collective::Way::kUp, collective::Way::kDown}) {
        for (std::uint32_t node = pair / 40; node != pair % 40;) {
          node = routes.end_of(
              *used.insert(routes.next({pair / 40, pair % 40, way}, node).link).first);
        }
      }
    }
    EXPECT_EQ(used.size(), routes.links() - 2 * failed);
  }
  EXPECT_THAT(refusal([&] { torus::Routes(shape, torus::Links(3)).fail(39, 1); }),
              HasSubstr("cuts a ring of the torus 5x2x4 in two; allowed: at most 38"));
}

TEST(ShortCuts, AllPairsLoadEachLinkAsTheirPathsDo) {
  for (const std::string_view shape : fabric_names()) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      LinkSettings settings = small(shape);
      settings.planes = shape == "leaf-spine" ? 1 + seed % 2 : 1;
      const bool can_fail = shape == "fat-tree" || shape == "rail";
      const Topology topology(settings, {60, 6, kGbps, can_fail && seed >= 4 ? 2U : 0U, seed});
      Draws draws(seed, 0);
      std::vector<HostIndex> hosts(60);
      std::iota(hosts.begin(), hosts.end(), 0);
      std::erase_if(hosts, [&](HostIndex /*host*/) { return draws.below(6) < seed % 4; });
      std::vector<double> loads(topology.links());
      topology.spread_all_pairs(hosts, [&](LinkIndex link, double part) { loads[link] += part; });
      EXPECT_THAT(loads,
                  testing::Pointwise(testing::DoubleNear(1e-9), spread_pairs(topology, hosts)))
          << shape << ' ' << seed;
    }
  }
}

TEST(ShortCuts, FoldingParallelLinksLeavesTheirLoadsAsTheyAre) {
  for (const std::string_view shape : {"rail", "fat-tree", "leaf-spine"}) {
    const Topology topology(small(shape), {60, 6, kGbps});
    Draws draws(1, 0);
    std::vector<double> spread(topology.links());
    LinkLoads folded;
    for (int n = 0; n < 300; ++n) {
      const HostIndex from = draws.below(60);
      const HostIndex to = draws.below(61);
      topology.spread(from, to, 1, [&](LinkIndex link, double part) { spread[link] += part; });
      topology.spray(from, to, [&](LinkIndex link, double part) { folded[link] += part; });
    }
    double busiest = 0;
    for (const auto& [link, load] : folded) {
      EXPECT_NEAR(load, spread[link], 1e-9) << shape << ' ' << topology.name(link);
      busiest = std::max(busiest, load);
    }
    EXPECT_NEAR(busiest, std::ranges::max(spread), 1e-9);
    EXPECT_LT(folded.size(), topology.links());
  }
}

}  // namespace
}  // namespace weft::topology
