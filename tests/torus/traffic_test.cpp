// What plans say that their steps send.
#include <gmock/gmock.h>

#include "model/collective/torus/program_writer.hpp"
#include "tests/refusal.hpp"
#include "tests/torus/plans.hpp"

namespace weft::torus {
namespace {

using collective::Collective;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> busiest_links(Algorithm algorithm, Form form, const Shape& shape) {
  const Plan plan(algorithm, form, shape);
  std::vector<double> loads;
  loads.reserve(plan.steps());
  for (std::uint32_t step = 0; step < plan.steps(); ++step) {
    loads.push_back(LinkLoads(plan, step).busiest());
  }
  return loads;
}

/// By each node of a ring, on average.
double vectors_sent(const Plan& plan) {
  double vectors = 0;
  for (std::uint32_t step = 0; step < plan.steps(); ++step) {
    for (const Traffic& traffic : plan.traffic(step)) {
      vectors += traffic.share * traffic.count / plan.shape().length(traffic.dimension);
    }
  }
  return vectors;
}

std::uint32_t sum_of_logarithms(const Shape& shape, std::uint32_t base) {
  std::uint32_t sum = 0;
  for (std::uint32_t dimension = 0; dimension < shape.dimensions(); ++dimension) {
    for (std::uint32_t reach = 1; reach < shape.length(dimension); reach *= base) {
      ++sum;
    }
  }
  return sum;
}

LinkLoads route_sends(const collective::Program& program, const Shape& shape) {
  LinkLoads loads(shape);
  program.for_each_step([&](collective::StepId id, const collective::Step& step) {
    for (std::uint32_t dimension = 0; uses(step.action).sends && dimension < shape.dimensions();
         ++dimension) {
      const std::int32_t way = step.way == collective::Way::kUp ? 1 : -1;
      std::int32_t hops = 0;
      while (shape.coordinate(shape.moved(id.rank, dimension, hops), dimension) !=
             shape.coordinate(step.send_to, dimension)) {
        hops += way;
      }
      loads.add(id.rank, dimension, hops, 1.0 * step.count / program.shape().chunks);
    }
  });
  return loads;
}

/// The greatest gap between the load that a step claims for a link and that of its busiest like.
double worst_gap(const Plan& plan, const Schedule& schedule) {
  const Shape& shape = plan.shape();
  double gap = 0;
  LinkLoads before(shape);
  for (std::uint32_t step = 0; step < plan.steps(); ++step) {
    const LinkLoads claimed(plan, step);
    const LinkLoads after = route_sends(*write_program(schedule, step + 1), shape);
    for (std::uint32_t node = 0; node < shape.nodes(); ++node) {
      for (std::uint32_t dimension = 0; dimension < shape.dimensions(); ++dimension) {
        const std::uint32_t like = shape.moved(0, dimension, shape.coordinate(node, dimension));
        for (const bool up : {true, false}) {
          const double excess = after.on(node, dimension, up) - before.on(node, dimension, up) -
                                claimed.on(like, dimension, up);
          gap = std::max(gap, node == like ? std::abs(excess) : excess);
        }
      }
    }
    before = after;
  }
  return gap;
}

TEST(Traffic, IsWhatTheProgramSendsOverTheWholeTorus) {
  for (const Shape& shape : small_shapes(20)) {
    for (const Algorithm algorithm : kAlgorithms) {
      for (const Collective collective : {Collective::kAllReduce, Collective::kAllGather}) {
        const auto compare = [&](Form form, const Plan& plan) {
          EXPECT_LT(worst_gap(plan, Schedule(algorithm, form, shape, collective)), 1e-9);
        };
        for_each_form(algorithm, shape, compare, collective);
      }
    }
  }
}

TEST(Traffic, OfAnotherFormIsToldApart) {
  const Shape shape({4, 5});
  EXPECT_GT(
      worst_gap(Plan(Algorithm::kBruckBandwidth, Form::kPlain, shape),
                Schedule(Algorithm::kBruckBandwidth, Form::kOneWay, shape, Collective::kAllReduce)),
      0.01);
}

TEST(Traffic, BusiestLinksOfTrivanceAndBruck) {
  const auto bruck = [](Form form, std::uint32_t length) {
    return busiest_links(Algorithm::kBruckLatency, form, ring_of(length));
  };
  EXPECT_THAT(busiest_links(Algorithm::kTrivanceLatency, Form::kPlain, ring_of(27)),
              ElementsAre(1, 3, 9));
  EXPECT_THAT(bruck(Form::kOneWay, 27), ElementsAre(3, 9, 27));
  EXPECT_THAT(bruck(Form::kPlain, 27), ElementsAre(3, 9, 9));
  EXPECT_THAT(bruck(Form::kMirrored, 27), ElementsAre(1.5, 4.5, 9));

  EXPECT_THAT(busiest_links(Algorithm::kTrivanceLatency, Form::kPlain, ring_of(64)),
              ElementsAre(1, 6, 18, 19));
  EXPECT_THAT(bruck(Form::kOneWay, 64), ElementsAre(3, 8, 21, 63));
  EXPECT_THAT(bruck(Form::kPlain, 64), ElementsAre(3, 8, 21, 22));
  EXPECT_THAT(bruck(Form::kMirrored, 64), ElementsAre(1.5, 4, 10.5, 21.5));
}

TEST(Traffic, ATwinUsesTheLinksThatItsStreamLeavesIdle) {
  const Shape ring = ring_of(16);
  EXPECT_THAT(busiest_links(Algorithm::kSwingLatency, Form::kPlain, ring), ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(busiest_links(Algorithm::kSwingLatency, Form::kMirrored, ring),
              ElementsAre(0.5, 0.5, 1.5, 2.5));
  EXPECT_THAT(busiest_links(Algorithm::kRecursiveDoubling, Form::kPlain, ring),
              ElementsAre(1, 2, 4, 4));
  EXPECT_THAT(busiest_links(Algorithm::kRecursiveDoubling, Form::kMirrored, ring),
              ElementsAre(0.5, 1, 2, 4));
  EXPECT_THAT(busiest_links(Algorithm::kBucket, Form::kMirrored, ring), testing::Each(1.0 / 32));
  EXPECT_THAT(busiest_links(Algorithm::kTrivanceBandwidth, Form::kPlain, ring_of(8)),
              ElementsAre(3.0 / 8, 3.0 / 8, 3.0 / 8, 3.0 / 8));
  EXPECT_THAT(busiest_links(Algorithm::kTrivanceLatency, Form::kMirrored, ring_of(2)),
              ElementsAre(0.5));
  EXPECT_THAT(busiest_links(Algorithm::kTrivanceLatency, Form::kMirrored, ring_of(4)),
              ElementsAre(1, 0.5));
  EXPECT_THAT(busiest_links(Algorithm::kTrivanceBandwidth, Form::kMirrored, ring_of(8)),
              ElementsAre(2.5 / 8, 3.0 / 8, 3.0 / 8, 2.5 / 8));
}

TEST(Traffic, StreamsOnASquareTorusNeverShareALink) {
  EXPECT_THAT(busiest_links(Algorithm::kTrivanceLatency, Form::kPlain, Shape({9, 9})),
              ElementsAre(0.5, 1.5, 0.5, 1.5));
}

TEST(Traffic, TrivanceSendsEdgeSumsOnlyWhereNeeded) {
  for (const auto& [length, vectors] :
       {std::pair{2U, 1}, {8U, 4}, {16U, 6}, {26U, 7}, {27U, 6}, {64U, 10}}) {
    EXPECT_EQ(vectors_sent(Plan(Algorithm::kTrivanceLatency, Form::kPlain, ring_of(length))),
              vectors)
        << length;
  }
}

TEST(Traffic, TheLongFormGoesHalfWayRoundSixteen) {
  const auto last_hops = [](Form form) {
    return Plan(Algorithm::kTrivanceBandwidth, form, ring_of(16)).traffic(2).front().hops;
  };
  EXPECT_EQ(last_hops(Form::kPlain), 4);
  EXPECT_EQ(last_hops(Form::kLong), 8);
}

TEST(Traffic, TheLargestShapesNeedNoProgram) {
  for (const Shape& shape : {Shape({32, 32, 32}), ring_of(kMostNodes)}) {
    for (const Algorithm algorithm : kBandwidthAlgorithms) {
      for_each_form(algorithm, shape, [&](Form, const Plan& plan) {
        EXPECT_NEAR(vectors_sent(plan), 2.0 * (shape.nodes() - 1) / shape.nodes(), 1e-9);
        EXPECT_FALSE(plan.chunk_moves());
        EXPECT_THAT(weft::refusal([&] { return plan.program(); }), HasSubstr("1 to 1024"));
      });
    }
  }
}

TEST(Steps, OfTrivanceAndBruckAreLogarithmsToBaseThree) {
  for (const Shape& shape : small_shapes(250)) {
    const std::uint32_t steps = sum_of_logarithms(shape, 3);
    for (const Algorithm algorithm : {Algorithm::kTrivanceLatency, Algorithm::kBruckLatency}) {
      for_each_form(algorithm, shape,
                    [&](Form, const Plan& plan) { EXPECT_EQ(plan.steps(), steps); });
    }
    for (const Algorithm algorithm : {Algorithm::kTrivanceBandwidth, Algorithm::kBruckBandwidth}) {
      for_each_form(algorithm, shape,
                    [&](Form, const Plan& plan) { EXPECT_EQ(plan.steps(), 2 * steps); });
    }
  }
}

TEST(Steps, OfTheOtherRivals) {
  const auto steps = [](Algorithm algorithm, Form form = Form::kPlain) {
    return std::array{Plan(algorithm, form, Shape({5, 1, 8})).steps(),
                      Plan(algorithm, form, ring_of(11)).steps()};
  };
  EXPECT_THAT(steps(Algorithm::kSwingLatency), ElementsAre(2 + 2 + 3, 3 + 2));
  EXPECT_THAT(steps(Algorithm::kRecursiveDoubling), ElementsAre(2 + 2 + 3, 3 + 2));
  EXPECT_THAT(steps(Algorithm::kSwingBandwidth), ElementsAre(2 * (2 + 3), 2 * 4));
  EXPECT_THAT(steps(Algorithm::kSwingBandwidth, Form::kFolded), ElementsAre(2 * (3 + 3), 2 * 5));
  EXPECT_THAT(steps(Algorithm::kHalvingDoubling), ElementsAre(2 * (3 + 3), 2 * 4));
  EXPECT_THAT(steps(Algorithm::kBucket), ElementsAre(2 * (4 + 7), 2 * 10));
}

TEST(Refusal, GivesTheReason) {
  const auto reason = [](Algorithm algorithm, Form form, Collective collective) {
    return weft::refusal([&] { return Plan(algorithm, form, Shape({3, 9}), collective); });
  };
  EXPECT_THAT(reason(Algorithm::kTrivanceLatency, Form::kPlain, Collective::kAllGather),
              HasSubstr("trivance-latency cannot do allgather: it adds whole vectors"));
  EXPECT_THAT(reason(Algorithm::kBucket, Form::kPlain, Collective::kAllToAll),
              HasSubstr("bucket cannot do alltoall"));
  EXPECT_THAT(reason(Algorithm::kHalvingDoubling, Form::kPlain, Collective::kReduceScatter),
              HasSubstr("powers of two, and the shape is 3x9"));
  EXPECT_EQ(reason(Algorithm::kBucket, Form::kOneWay, Collective::kAllReduce),
            "bucket has no form 'one-way' on 3x9; allowed: plain, mirrored");
}

}  // namespace
}  // namespace weft::torus
