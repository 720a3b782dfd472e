#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>
#include <tuple>
#include <vector>

#include "model/cluster/executor.hpp"
#include "model/collective/all_pairs.hpp"
#include "model/collective/torus/plan.hpp"
#include "model/core/errors.hpp"
#include "model/transport/store/torus_network.hpp"
#include "sw/experiments/collective.hpp"
#include "tests/collective/programs.hpp"
#include "tests/refusal.hpp"

namespace weft::experiments {
namespace {

using collective::AllPairs;
using collective::Collective;
using mmu::Counter;
using testing::HasSubstr;
using torus::Algorithm;
using torus::Form;
using torus::Plan;
using torus::Shape;

using Shapes = std::vector<std::vector<std::uint64_t>>;

CollectiveSettings on(const Shape& shape, std::uint64_t size, const char* config = "paper") {
  return {.size = Bytes(size),
          .mmu = mmu::named_config(config),
          .torus = store::TorusSettings{.shape = shape}};
}

CollectiveResult run(const collective::Program& program, const CollectiveSettings& settings,
                     sysc::Engine engine = sysc::Engine::kModel) {
  sysc::Simulator simulator({.engine = engine});
  return run_collective(program, settings, simulator);
}

CollectiveResult run(Algorithm algorithm, const CollectiveSettings& settings,
                     sysc::Engine engine = sysc::Engine::kModel) {
  return run(*Plan(algorithm, Form::kPlain, settings.torus.value().shape).program(), settings,
             engine);
}

auto everything(const CollectiveResult& r) {
  return std::tuple(r.time.value(), r.ideal_time.value(), r.verified, r.requests,
                    r.round_trip.percentile_ns[50], r.round_trip.percentile_ns[99],
                    r.round_trip.percentile_ns[100], r.translation_share, r.counters.values);
}

template <typename Visit>
void for_each_plan(const Shape& shape, Visit visit) {
  for (const Algorithm algorithm : torus::kAlgorithms) {
    for (const Form form : forms(algorithm, shape)) {
      SCOPED_TRACE(testing::Message()
                   << name(algorithm) << ' ' << name(form) << ' ' << shape.name());
      visit(Plan(algorithm, form, shape));
    }
  }
}

TEST(TorusCollective, TakesItsHopsAndOneColdWalk) {
  const CollectiveResult result =
      run(AllPairs(Collective::kAllGather, 3), on(Shape({3}), 3 * 25'600));
  // Both local fabrics, a hop, 25,600 bytes at 100 a nanosecond, memory, and the overhead.
  EXPECT_EQ(result.ideal_time.value(), (240 + 200 + 256 + 150 + 1500) * 1000);
  // The L1, the L2, a walk of four reads, and up to 4 ns of waiting for edges and for the other
  // link.
  EXPECT_NEAR(static_cast<double>((result.time - result.ideal_time).value()), 1'259'000, 2'000);
  EXPECT_EQ(result.requests, 3 * 2 * 100);
}

TEST(TorusCollective, VerifiesAnAwkwardSizeWithTheSameResultOnEveryEngine) {
  for (const Algorithm algorithm : {Algorithm::kTrivanceLatency, Algorithm::kTrivanceBandwidth}) {
    const bool latency = algorithm == Algorithm::kTrivanceLatency;
    const CollectiveSettings settings = on(Shape({3, 4}), 100'004, latency ? "tiny" : "fpga");
    const CollectiveResult result = run(algorithm, settings, sysc::Engine::kLockstep);
    EXPECT_TRUE(result.verified);
    EXPECT_EQ(result.check, Check::kData);
    EXPECT_EQ(everything(run(algorithm, settings, sysc::Engine::kRtl)), everything(result));
    EXPECT_EQ(everything(run(algorithm, settings)), everything(result));
  }
}

TEST(TorusCollective, EveryAlgorithmAddsRealBytesOnAnyNumberOfRanks) {
  for (const auto& lengths : Shapes{{7}, {10}, {3, 4}, {2, 3, 2}}) {
    for_each_plan(Shape(lengths), [](const Plan& plan) {
      const CollectiveResult result = run(*plan.program(), on(plan.shape(), 20'011, "fpga"));
      EXPECT_EQ(result.check, Check::kData);
      EXPECT_GE(result.requests, 20'011 / 256 * plan.shape().nodes());
    });
  }
}

TEST(TorusCollective, CopesWithOneOrTwoRanksAndWithFewerBytesThanRanks) {
  for (const auto& lengths : Shapes{{1}, {1, 1}, {2}, {2, 2}, {5}}) {
    for_each_plan(Shape(lengths), [](const Plan& plan) {
      for (const std::uint64_t size : {0, 1, 3, 4099}) {
        const CollectiveResult result = run(*plan.program(), on(plan.shape(), size, "tiny"));
        const bool nothing_moves = size == 0 || plan.shape().nodes() == 1;
        EXPECT_EQ(result.check, Check::kData);
        EXPECT_EQ(result.requests == 0, nothing_moves) << size;
        EXPECT_EQ(result.time == Picoseconds(0), nothing_moves) << size;
      }
    });
  }
}

TEST(TorusCollective, CountsEveryStoreOfAMessageAbove4GiB) {
  const std::uint64_t chunk = (std::uint64_t{1} << 32U) + 256;
  CollectiveSettings settings = on(Shape({2}), 2 * chunk, "fpga");
  settings.torus.value().links[0][0].rate = BitsPerSecond(2'000'000'000'000);
  const CollectiveResult result = run(AllPairs(Collective::kAllGather, 2), settings);
  EXPECT_EQ(result.requests, 2 * chunk / 256);
  EXPECT_EQ(result.ideal_time.value(), 2'090'000 + chunk * 4);
}

TEST(TorusCollective, ReportsADeadlockAndNeverATime) {
  CollectiveSettings settings = on(Shape({8}), 1U << 18U);
  store::TorusSettings& torus = settings.torus.value();
  torus.buffer_size = settings.pod.burst_size;
  const AllPairs program(Collective::kAllToAll, 8);
  EXPECT_TRUE(run(program, settings).verified);
  torus.dateline = false;
  EXPECT_THAT(weft::refusal<CheckFailed>([&] { run(program, settings); }),
              HasSubstr("deadlock of 8 buffers in the torus: a burst from node"));
}

TEST(TorusCollective, LoadsItsBusiestLinksAsTheStepModelDoes) {
  for (const auto& lengths : Shapes{{2}, {8}, {9}, {11}, {4, 4}, {3, 5}, {2, 3, 4}}) {
    for_each_plan(Shape(lengths), [](const Plan& plan) {
      const Shape& shape = plan.shape();
      const auto program = plan.program();
      const Bytes size(program->shape().chunks * std::uint64_t{8});
      const store::TorusSettings settings{.shape = shape};
      const collective::Layout layout(*program, size, Bytes(4096));
      Timeline timeline;
      Kernel kernel(timeline);
      store::TorusNetwork network(kernel.events(), {}, settings, 1);
      const cluster::Cluster cluster{.kernel = kernel,
                                     .local_rate = store::RackSettings().local_rate};
      cluster::Executor executor(*program, layout, cluster, network, {});
      executor.start([](std::uint32_t /*rank*/) {});
      while (!network.quiet()) {
        kernel.step();
      }

      // By port and coordinate: the most on any of the parallel rings.
      std::map<std::pair<std::uint32_t, std::uint32_t>, double> planned;
      for (std::uint32_t step = 0; step < plan.steps(); ++step) {
        for (const torus::Traffic& traffic : plan.traffic(step)) {
          const std::uint32_t length = shape.length(traffic.dimension);
          const bool down = traffic.hops < 0;
          for (std::uint32_t n = 0; n < traffic.count; ++n) {
            for (std::int32_t hop = 0; hop != traffic.hops; hop += down ? -1 : 1) {
              const std::uint32_t from =
                  (traffic.first + n * traffic.stride + length + hop) % length;
              planned[{2 * traffic.dimension + (down ? 1 : 0), from}] +=
                  traffic.share * static_cast<double>(size.value());
            }
          }
        }
      }
      decltype(planned) carried;
      const torus::Routes routes = settings.routes();
      for (std::uint32_t node = 0; node < shape.nodes(); ++node) {
        for (std::uint32_t port = 0; port < routes.ports().size(); ++port) {
          double& most = carried[{port, shape.coordinate(node, port / 2)}];
          most =
              std::max(most, static_cast<double>(network.carried(routes.link(node, port)).value()));
        }
      }
      for (const auto& [link, bytes] : carried) {
        EXPECT_NEAR(bytes, planned[link], 1e-6) << link.first << ' ' << link.second;
      }
    });
  }
}

TEST(TorusCollective, EitherWarmUpFillsTheL1OfTheStationThatEachRouteReaches) {
  for (const WarmUp warm : {WarmUp::kPretranslate, WarmUp::kPrefetch}) {
    for (const char* config : {"paper", "fpga"}) {
      CollectiveSettings settings = on(Shape({3, 4, 2}), 100'004, config);
      const CollectiveResult cold = run(Algorithm::kTrivanceBandwidth, settings);
      settings.warm = warm;
      const CollectiveResult result = run(Algorithm::kTrivanceBandwidth, settings);
      EXPECT_EQ(result.requests, cold.requests);
      EXPECT_EQ(result.counters[Counter::kL1Hits], result.requests);
      EXPECT_LT(result.time + Picoseconds(1'000'000), cold.time);
    }
  }
}

TEST(TorusCollective, TranslatesEachStoreOnceUnderRandomSettings) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](std::uint64_t limit) { return random() % limit; };
    const Shape shape({1 + below(3), 2 + below(4)});
    CollectiveSettings settings =
        on(shape, below(1U << below(16)), std::array{"tiny", "fpga", "paper"}.at(seed % 3));
    settings.page_size = mmu::kPageSizes.at(below(2));
    settings.warm = static_cast<WarmUp>(below(3));
    settings.warm_lead = Picoseconds(below(2'000'000));
    settings.data_limit = Bytes(below(2) << 24U);
    settings.pod.local_fabric_latency = Picoseconds(below(2) * below(100'000));
    settings.pod.store_size = Bytes(256U >> below(3));
    settings.pod.burst_size = settings.pod.store_size * (1U << below(5));
    settings.pod.credits = static_cast<std::uint32_t>(1 + below(32));
    store::TorusSettings& torus = settings.torus.value();
    torus.buffer_size = settings.pod.burst_size * below(3);
    torus.step_overhead = Picoseconds(below(2) * below(100'000));
    for (auto& both_ways : torus.links) {
      for (torus::Link& link : both_ways) {
        link = {BitsPerSecond(25'000'000'000 * (1 + below(128))),
                Picoseconds(below(2) * below(100'000))};
      }
    }
    const CollectiveResult result =
        below(2) == 0
            ? run(torus::kAlgorithms.at(below(torus::kAlgorithms.size())), settings)
            : run(AllPairs(collective::kCollectives.at(below(4)), shape.nodes()), settings);
    EXPECT_EQ(result.counters[Counter::kL1Hits] + result.counters[Counter::kL1Merges] +
                  result.counters[Counter::kL1Misses],
              result.requests);
    EXPECT_GE(result.translation_share, 0);
    EXPECT_LE(result.translation_share, 1);
  }
}

TEST(TorusCollective, RefusesWhatIsTooLargeBeforeTakingMemory) {
  CollectiveSettings settings = on(Shape({8, 8}), kCollectiveSizeRange.max.value());
  settings.torus.value().buffer_size = store::kTorusBufferRange.max;
  const auto why = [&](std::uint32_t ranks) {
    return weft::refusal([&] { run(AllPairs(Collective::kAllToAll, ranks), settings); });
  };
  EXPECT_THAT(why(64), HasSubstr("so lower torus.buffer_size"));
  EXPECT_THAT(why(63), HasSubstr("the torus 8x8 has 64 nodes; allowed: 63"));
}

}  // namespace
}  // namespace weft::experiments
