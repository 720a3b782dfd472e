#include "model/transport/store/torus_network.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <vector>

#include "model/core/errors.hpp"
#include "tests/refusal.hpp"

namespace weft::store {
namespace {

using collective::Way;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::Pair;

constexpr std::uint64_t kBurst = 4096;
// In picoseconds, at the defaults.
constexpr std::uint64_t kHop = 200'000;
constexpr std::uint64_t kStoreTime = 2'560;
constexpr std::uint64_t kBurstTime = 16 * kStoreTime;
/// The local fabric at both ends, memory, and the step's overhead.
constexpr std::uint64_t kEnds = 120'000 + 120'000 + 150'000 + 1'500'000;

TorusSettings torus_of(const std::vector<std::uint64_t>& lengths) {
  return {.shape = torus::Shape(lengths)};
}

struct Send {
  Route route;
  std::uint64_t bytes;
};

struct Outcome {
  std::vector<std::uint64_t> landings;  ///< In the order of the sends.
  std::uint64_t acknowledged = 0;
  std::map<std::string, std::uint64_t> carried;  ///< By link, such as "3+0": up in dimension 0.
};

/// Starts all at once, with translation free.
Outcome run(const TorusSettings& settings, const std::vector<Send>& sends, unsigned stations = 16,
            const RackSettings& pod = {}) {
  validate(settings, pod, settings.shape.nodes());
  EventQueue events;
  TorusNetwork network(events, pod, settings, stations);
  Outcome outcome{.landings = std::vector<std::uint64_t>(sends.size())};
  for (std::size_t n = 0; n < sends.size(); ++n) {
    network.send({.route = sends[n].route,
                  .size = Bytes(sends[n].bytes),
                  .on_sent = [] {},
                  .on_landed = [&, n] { outcome.landings[n] = events.now().value(); }});
  }
  while (!network.quiet()) {
    events.run_next();
  }
  network.check_empty();

  outcome.acknowledged = network.totals().last_acknowledged.value();
  const torus::Routes routes = settings.routes();
  for (std::uint32_t link = 0; link < routes.links(); ++link) {
    const torus::Routes::Port& port = routes.ports()[routes.port_of(link)];
    if (network.carried(link) != Bytes(0)) {
      outcome.carried[std::to_string(link / routes.ports().size()) + (port.down ? "-" : "+") +
                      std::to_string(port.dimension)] = network.carried(link).value();
    }
  }
  return outcome;
}

TEST(TorusTime, OneStoreTakesItsHopsAndIsAcknowledgedTheShortestWay) {
  const Outcome outcome = run(torus_of({8}), {{{0, 1, Way::kDown}, 256}});
  EXPECT_THAT(outcome.landings, ElementsAre(kEnds + 7 * kHop + kStoreTime));
  EXPECT_EQ(outcome.acknowledged, 4 * 120'000 + 150'000 + 8 * kHop + kStoreTime);
}

TEST(TorusTime, NothingThrottlesALongRoute) {
  EXPECT_THAT(run(torus_of({200}), {{{150, 149, Way::kUp}, 600 * kBurst}}).landings,
              ElementsAre(kEnds + 199 * kHop + 600 * kBurstTime));
}

TEST(TorusTime, TheDefaultBufferFitsALongFastLink) {
  TorusSettings settings = torus_of({4});
  settings.links[0][0] = {BitsPerSecond(1'600'000'000'000), Picoseconds(5'000'000)};
  EXPECT_THAT(run(settings, {{{0, 2}, 2000 * kBurst}}).landings,
              ElementsAre(kEnds + 10'000'000 + 1000 * kBurstTime));
}

TEST(TorusTime, EachDimensionAndDirectionHasItsOwnRateAndLatency) {
  TorusSettings settings = torus_of({4, 5});
  settings.links[0][1] = {BitsPerSecond(200'000'000'000), Picoseconds(30'000)};
  settings.links[1][0] = {BitsPerSecond(400'000'000'000), Picoseconds(7'000)};
  const auto time = [&](std::uint16_t destination) {
    return run(settings, {{{0, destination}, 10 * kBurst}}).landings[0] - kEnds;
  };
  EXPECT_EQ(time(1), kHop + 10 * kBurstTime);
  EXPECT_EQ(time(3), 30'000 + 40 * kBurstTime);
  EXPECT_EQ(time(8), 2 * 7'000 + 20 * kBurstTime);
  EXPECT_EQ(time(16), kHop + 10 * kBurstTime);
  // The slowest link sets the pace, whether it comes first or last.
  EXPECT_EQ(time(19), 30'000 + kHop + 40 * kBurstTime);
  EXPECT_EQ(time(5), kHop + 7'000 + 20 * kBurstTime);
}

TEST(TorusTime, ANodeSendsAndReceivesOnAllLinksAtOnce) {
  std::vector<Send> sends;
  for (const std::uint16_t neighbour : std::vector<std::uint16_t>{1, 2, 3, 6, 9, 18}) {
    sends.push_back({{0, neighbour}, 100 * kBurst});
    sends.push_back({{neighbour, 0}, 100 * kBurst});
  }
  const std::uint64_t alone = kEnds + kHop + 100 * kBurstTime;
  EXPECT_THAT(run(torus_of({3, 3, 3}), sends, 16).landings, Each(alone));
  for (const unsigned stations : {1, 2, 4}) {
    EXPECT_THAT(run(torus_of({3, 3, 3}), sends, stations).landings,
                Each(AllOf(Ge(alone), Le(alone + kBurstTime))));
  }
}

TEST(TorusTime, SourcesShareALinkEvenlyHoweverFarTheyAre) {
  // All four cross the link from node 0 to node 1, on both of its channels.
  const std::uint64_t bytes = 2000 * kBurst;
  const Outcome outcome =
      run(torus_of({9}), {{{6, 1}, bytes}, {{7, 1}, bytes}, {{8, 1}, bytes}, {{0, 1}, bytes}});
  const std::uint64_t all = kEnds + kHop + 8000 * kBurstTime;
  EXPECT_EQ(std::ranges::max(outcome.landings), all);
  EXPECT_THAT(outcome.landings, Each(Ge(all / 100 * 97)));
}

TEST(TorusTime, TheSmallestBufferPassesOneBurstInEachRoundTrip) {
  TorusSettings settings = torus_of({3});
  settings.buffer_size = Bytes(kBurst);
  settings.links[0][1].latency = Picoseconds(50'000);
  EXPECT_THAT(run(settings, {{{0, 1}, 5 * kBurst}}).landings,
              ElementsAre(kEnds + 5 * (kHop + kBurstTime) + 4 * 50'000));
}

TEST(TorusRoute, TakesTheDimensionsInOrderAndTheWayThatWasAsked) {
  const auto links = [](Way way) { return run(torus_of({4, 1, 3}), {{{0, 10, way}, 7}}).carried; };
  EXPECT_THAT(links(Way::kShortest), ElementsAre(Pair("0+0", 7), Pair("1+0", 7), Pair("2-2", 7)));
  EXPECT_THAT(links(Way::kUp),
              ElementsAre(Pair("0+0", 7), Pair("1+0", 7), Pair("2+2", 7), Pair("6+2", 7)));
  EXPECT_THAT(links(Way::kDown), ElementsAre(Pair("0-0", 7), Pair("2-2", 7), Pair("3-0", 7)));
}

TEST(TorusRoute, TwoNodesHaveTwoLinksEachWay) {
  const Outcome outcome =
      run(torus_of({2}), {{{0, 1, Way::kUp}, 9 * kBurst}, {{0, 1, Way::kDown}, 9 * kBurst}});
  EXPECT_THAT(outcome.landings, Each(kEnds + kHop + 9 * kBurstTime));
}

TEST(TorusStation, ThatIsFullHoldsBackTheSender) {
  TorusSettings settings = torus_of({5});
  settings.buffer_size = Bytes(3 * kBurst);
  EventQueue events;
  unsigned delivered = 0;
  TorusNetwork network(events, {.credits = 4}, settings, 2, [&](Burst&) { ++delivered; });
  network.send({.route = {0, 2}, .size = Bytes(100 * kBurst)});
  while (events.next() != kEndOfTime) {
    events.run_next();
  }
  EXPECT_FALSE(network.quiet());
  EXPECT_EQ(delivered, 4);
  EXPECT_EQ(network.carried(0), Bytes((4 + 3 + 3) * kBurst));
}

std::vector<Send> all_to_all(const torus::Shape& shape, Way way) {
  const auto nodes = static_cast<std::uint16_t>(shape.nodes());
  std::vector<Send> sends;
  for (std::uint16_t source = 0; source < nodes; ++source) {
    for (std::uint16_t destination = 0; destination < nodes; ++destination) {
      if (source != destination) {
        sends.push_back({{source, destination, way}, 8 * kBurst});
      }
    }
  }
  return sends;
}

TEST(TorusDeadlock, ComesAtTheSmallestBuffersOnlyWithoutTheDateline) {
  for (const auto& lengths :
       std::vector<std::vector<std::uint64_t>>{{8}, {13}, {6, 5}, {2, 2, 7}}) {
    for (const Way way : {Way::kShortest, Way::kUp, Way::kDown}) {
      TorusSettings settings = torus_of(lengths);
      SCOPED_TRACE(settings.shape.name() + " " + testing::PrintToString(way));
      settings.buffer_size = Bytes(kBurst);
      const std::vector<Send> sends = all_to_all(settings.shape, way);
      EXPECT_THAT(run(settings, sends, 1, {.credits = 1}).landings, Each(Ge(kEnds)));
      settings.dateline = false;
      EXPECT_THAT(refusal<CheckFailed>([&] { run(settings, sends, 1, {.credits = 1}); }),
                  HasSubstr("deadlock of"));
    }
  }
}

TEST(TorusDeadlock, NamesTheCycleOfWaits) {
  TorusSettings settings = torus_of({3});
  settings.buffer_size = Bytes(kBurst);
  settings.dateline = false;
  const std::vector<Send> sends{
      {{0, 2, Way::kUp}, kBurst}, {{1, 0, Way::kUp}, kBurst}, {{2, 1, Way::kUp}, kBurst}};
  EXPECT_EQ(refusal<CheckFailed>([&] { run(settings, sends); }),
            "deadlock of 3 buffers in the torus: "
            "a burst from node 2 for node 1 waits for room on "
            "channel 0 of the link up from node 0 to node 1, where "
            "a burst from node 0 for node 2 waits for room on "
            "channel 0 of the link up from node 1 to node 2, where "
            "a burst from node 1 for node 0 waits for room on "
            "channel 0 of the link up from node 2 to node 0, where the first waits");
}

TEST(TorusDeadlock, NeverComesWithRandomShapesLinksAndTraffic) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](std::uint64_t limit) { return random() % limit; };
    TorusSettings settings = torus_of({1 + below(4), 2 + below(7), 1 + below(3)});
    settings.buffer_size = Bytes(kBurst + below(kBurst));
    for (auto& both_ways : settings.links) {
      for (torus::Link& link : both_ways) {
        link = {BitsPerSecond(100'000'000'000 * (1 + below(8))), Picoseconds(below(3) * 9'000)};
      }
    }
    const std::uint32_t nodes = settings.shape.nodes();
    std::vector<Send> sends(300);
    for (Send& send : sends) {
      const auto source = static_cast<std::uint16_t>(below(nodes));
      const auto destination = static_cast<std::uint16_t>((source + 1 + below(nodes - 1)) % nodes);
      send = {{source, destination, static_cast<Way>(below(3))}, 1 + below(5 * kBurst)};
    }
    EXPECT_THAT(run(settings, sends, 1 + seed % 6, {.credits = 1 + seed % 3}).landings,
                Each(Ge(kEnds)));
  }
}

TEST(TorusSettings, NamesWhatIsWrong) {
  const auto why = [](const TorusSettings& settings) {
    return refusal([&] { validate(settings, {}, 12); });
  };
  const torus::Shape shape({3, 4});
  EXPECT_EQ(why({shape}), "accepted");
  EXPECT_THAT(why(torus_of({13})), HasSubstr("13 nodes; allowed: 12"));
  EXPECT_THAT(why({shape, torus::Links(1)}), HasSubstr("dimensions with links is 1"));
  EXPECT_THAT(why({shape, torus::Links(2, {torus::Link{.rate = BitsPerSecond(0)}})}),
              HasSubstr("rate is 0"));
  EXPECT_THAT(why({.shape = shape, .buffer_size = Bytes(4095)}),
              HasSubstr("torus.buffer_size is 4095 bytes; allowed: 0, or pod.burst_size"));
}

}  // namespace
}  // namespace weft::store
