#include "model/collective/torus/step_model.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "model/collective/torus/choice.hpp"

namespace weft::torus {
namespace {

using collective::Collective;
using testing::DoubleNear;
using testing::Pointwise;

constexpr BitsPerSecond gigabits(std::uint64_t n) { return BitsPerSecond(n * 1'000'000'000); }

double time_ns(Algorithm algorithm, const Shape& shape, std::uint64_t bytes,
               const StepSettings& settings) {
  return StepModel(Plan(algorithm, Form::kPlain, shape)).time(Bytes(bytes), settings).count();
}

void expect_vectors(Algorithm algorithm, Form form, std::uint64_t nodes,
                    const std::vector<double>& vectors) {
  EXPECT_THAT(StepModel(Plan(algorithm, form, Shape({nodes}))).busiest_link_bytes(Bytes(1)),
              Pointwise(DoubleNear(1e-9), vectors))
      << name(algorithm) << ", " << name(form) << " on " << nodes;
}

TEST(StepModel, TheBusiestLinksOfTrivanceAndBruck) {
  expect_vectors(Algorithm::kTrivanceLatency, Form::kPlain, 27, {1, 3, 9});
  expect_vectors(Algorithm::kBruckLatency, Form::kOneWay, 27, {3, 9, 27});
  expect_vectors(Algorithm::kBruckLatency, Form::kPlain, 27, {3, 9, 9});
  expect_vectors(Algorithm::kBruckLatency, Form::kMirrored, 27, {1.5, 4.5, 9});
  expect_vectors(Algorithm::kTrivanceLatency, Form::kPlain, 64, {1, 6, 18, 19});
  expect_vectors(Algorithm::kBruckLatency, Form::kOneWay, 64, {3, 8, 21, 63});
  expect_vectors(Algorithm::kBruckLatency, Form::kPlain, 64, {3, 8, 21, 22});
  expect_vectors(Algorithm::kBruckLatency, Form::kMirrored, 64, {1.5, 4, 10.5, 21.5});
}

TEST(StepModel, IsWithinTwoPercentOfTheAuthorsOnARingOf8) {
  EXPECT_NEAR(time_ns(Algorithm::kTrivanceBandwidth, Shape({8}), 2048, {Links(1)}), 8847,
              0.02 * 8847);
}

TEST(StepModel, TakesTheSlowestRouteAndTheSlowestLinkEachFromItsOwnDirection) {
  const Link up{gigabits(800), Picoseconds(500'000)};
  const Link down{gigabits(200), Picoseconds(100'000)};
  // Whole vectors go 1 hop and then 3 each way, and down at 25 bytes a nanosecond.
  EXPECT_EQ(time_ns(Algorithm::kTrivanceLatency, Shape({9}), 100'000, {{{up, down}}}),
            (1800 + 500 + 4000) + (1800 + 3 * 500 + 3 * 4000));
}

TEST(StepModel, TheSlowerDimensionHoldsUpEachStep) {
  StepSettings settings{Links(2), Picoseconds(10'000), Picoseconds(1000)};
  settings.links[1][0].rate = gigabits(100);
  // In both steps half of the vector goes 1 hop up dimension 1, at 12.5 bytes a nanosecond.
  EXPECT_EQ(time_ns(Algorithm::kTrivanceLatency, Shape({3, 3}), 100'000, settings),
            2 * (10 + 1 + 200 + 4000));
}

TEST(StepModel, RoutesAsAWalkOverEachLinkDoes) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): seeded on purpose.
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  for (int round = 0; round < 2000; ++round) {
    const Shape shape({2 + below(9), 2 + below(4)});
    std::vector<Traffic> traffic;
    std::map<std::pair<std::uint32_t, bool>, std::map<std::uint32_t, double>> links;
    for (std::uint32_t n = below(7); n > 0; --n) {
      Traffic messages{.dimension = below(2), .stride = 1 + below(3), .share = 1 + below(8) / 8.0};
      const std::uint32_t length = shape.length(messages.dimension);
      const int way = below(2) == 0 ? 1 : -1;
      messages.first = below(2) * below(length);
      messages.count = 1 + below((length - 1 - messages.first) / messages.stride + 1);
      messages.hops = way * static_cast<int>(1 + below(length - 1));
      traffic.push_back(messages);
      for (std::uint32_t sender = 0; sender < messages.count; ++sender) {
        std::uint32_t at = messages.first + sender * messages.stride;
        for (int hop = 0; hop != messages.hops; hop += way, at = (at + length + way) % length) {
          links[{messages.dimension, way < 0}][at] += messages.share;
        }
      }
    }
    const std::vector<Load> loads = route(shape, traffic);
    ASSERT_EQ(loads.size(), links.size());
    for (const Load& load : loads) {
      const auto& walked = links.at({load.dimension, load.down});
      const auto share = [](const auto& link) { return link.second; };
      ASSERT_EQ(load.share, std::ranges::max_element(walked, {}, share)->second);
    }
  }
}

TEST(StepModel, TheFastestFormFollowsTheSizeAndTheLinks) {
  const std::vector<Candidate> bruck =
      candidates(Algorithm::kBruckLatency, Shape({27}), Collective::kAllReduce);
  StepSettings settings{Links(1)};
  EXPECT_EQ(fastest(bruck, Bytes(0), settings).form, Form::kPlain);
  EXPECT_EQ(fastest(bruck, Bytes(1U << 20U), settings).form, Form::kMirrored);
  settings.links[0][1].rate = gigabits(1);
  EXPECT_EQ(fastest(bruck, Bytes(1U << 20U), settings).form, Form::kOneWay);
}

}  // namespace
}  // namespace weft::torus
