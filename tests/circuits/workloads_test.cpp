#include "model/circuits/workloads.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/circuits/bounds.hpp"
#include "model/collective/all_pairs.hpp"
#include "tests/circuits/oracles.hpp"
#include "tests/refusal.hpp"

namespace weft::ocs {
namespace {

using collective::AllPairs;
using collective::Collective;
using testing::HasSubstr;

TEST(Workloads, DependOnTheSeedAlone) {
  for (const Workload workload : kWorkloads) {
    EXPECT_EQ(generate(workload, 1), generate(workload, 1));
    EXPECT_NE(generate(workload, 1), generate(workload, 2));
  }
}

TEST(Workloads, TakeAnyNumberOfPorts) {
  for (const Workload workload : kWorkloads) {
    for (const unsigned ports : {1U, 2U, 3U, 6U, 8U, 17U, 48U, kMostPorts}) {
      const Demand demand = generate(workload, 1, ports);
      EXPECT_EQ(demand.ports(), ports);
      EXPECT_GE(std::ranges::min(demand.entries()), 0);
      EXPECT_LT(heaviest_line(demand), 1.1);
      EXPECT_TRUE(ports == 1 || heaviest_line(demand) > 0.25);
    }
    EXPECT_THAT(refusal([&] { generate(workload, 1, 0); }), HasSubstr("allowed: 1 to 512"));
    EXPECT_THAT(refusal([&] { generate(workload, 1, 513); }), HasSubstr("ports is 513"));
  }
}

TEST(Workloads, TheUnevenBenchmarkVariesTheSharesButNotTheirSum) {
  const auto spread_of_large = [](const Demand& demand) {
    std::vector<double> large;
    std::ranges::copy_if(demand.entries(), std::back_inserter(large),
                         [](double entry) { return entry > 0.11; });
    std::ranges::sort(large);
    return large[large.size() * 8 / 10] - large[large.size() / 10];
  };
  double uneven = 0;
  double even = 0;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Demand demand = uneven_benchmark(seed);
    EXPECT_NEAR(std::accumulate(demand.entries().begin(), demand.entries().end(), 0.0), 100, 1);
    uneven += spread_of_large(demand);
    even += spread_of_large(generate(Workload::kBenchmark, seed));
  }
  EXPECT_GT(uneven, 2 * even);
}

TEST(Workloads, TheBenchmarkIsSixteenNoisyPermutations) {
  const Demand demand = generate(Workload::kBenchmark, 1);
  EXPECT_EQ(demand.ports(), 100);
  EXPECT_EQ(degree(demand), 16);
  double in_large = 0;
  double squared_noise = 0;
  unsigned nonzeros = 0;
  for (const double entry : demand.entries()) {
    const double noise = std::remainder(entry, 0.025);
    in_large += std::floor((entry + 0.0125) / 0.175) * 0.175;
    squared_noise += noise * noise;
    nonzeros += entry > 0 ? 1 : 0;
  }
  EXPECT_NEAR(in_large, 70, 1e-9);
  EXPECT_NEAR(std::accumulate(demand.entries().begin(), demand.entries().end(), 0.0), 100, 0.5);
  EXPECT_NEAR(std::sqrt(squared_noise / nonzeros), 0.003, 0.0002);
}

TEST(Workloads, GptIsSparseAndSkewed) {
  const Demand demand = generate(Workload::kGpt, 1);
  EXPECT_EQ(demand.ports(), 32);
  EXPECT_EQ(degree(demand), 4);
  EXPECT_NEAR(demand.at(11, 8), 0.6, 0.02);
  EXPECT_NEAR(demand.at(11, 15), 0.2, 0.02);
  EXPECT_NEAR(demand.at(11, 19), 0.08, 0.02);
  EXPECT_NEAR(demand.at(11, 3), 0.08, 0.02);
}

TEST(Workloads, MoeIsDenseWithFourHeavyColumns) {
  const Demand demand = generate(Workload::kMoe, 1);
  EXPECT_EQ(std::ranges::count(demand.entries(), 0), 64);
  unsigned heavy = 0;
  for (unsigned output = 0; output < 64; ++output) {
    double sum = 0;
    for (unsigned input = 0; input < 64; ++input) {
      sum += demand.at(input, output);
    }
    heavy += sum > 0.62 ? 1 : 0;
  }
  EXPECT_EQ(heavy, 4);
}

TEST(DemandOfACollective, CountsTheBytesBetweenRanks) {
  EXPECT_EQ(demand_of(AllPairs(Collective::kAllToAll, 3), Bytes(300)),
            matrix({{0, 100, 100}, {100, 0, 100}, {100, 100, 0}}));
  EXPECT_EQ(demand_of(AllPairs(Collective::kAllReduce, 2), Bytes(101)),
            matrix({{0, 102}, {102, 0}}));
  EXPECT_EQ(demand_of(AllPairs(Collective::kAllGather, 1), Bytes(8)), matrix({{0}}));
}

TEST(DemandOfACollective, RefusesMoreRanksThanPorts) {
  EXPECT_THAT(refusal([] { demand_of(AllPairs(Collective::kAllToAll, 513), Bytes(513)); }),
              HasSubstr("is 513; allowed: 1 to 512"));
}

}  // namespace
}  // namespace weft::ocs
