// How near the bound the schedulers come. docs/studies/ocs.md has the full
// measurement.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <utility>
#include <vector>

#include "model/circuits/bounds.hpp"
#include "model/circuits/checker.hpp"
#include "model/circuits/schedule.hpp"
#include "model/circuits/workloads.hpp"
#include "model/core/draws.hpp"
#include "sw/formats/matrix_file.hpp"

namespace weft::ocs {
namespace {

/// Each of the twelve settings is run on one in `stride` of the matrices, in turn.
double mean_over_bound(const std::vector<Demand>& matrices, Algorithm algorithm, unsigned stride) {
  double sum = 0;
  unsigned runs = 0;
  unsigned setting = 0;
  for (const double share : {0.001, 0.01, 0.04, 0.1}) {
    for (const unsigned switches : {2, 4, 8}) {
      for (std::size_t which = setting++ % stride; which < matrices.size(); which += stride) {
        const Problem problem{matrices[which], switches, share * heaviest_line(matrices[which])};
        const Schedule found = schedule(problem, algorithm);
        check_schedule(problem, found);
        sum += makespan_of(found, problem.delta) / lower_bound(problem);
        ++runs;
      }
    }
  }
  return sum / runs;
}

std::vector<Demand> three_of(Workload workload) {
  return {generate(workload, 11), generate(workload, 12), generate(workload, 13)};
}

TEST(Quality, OnTheBenchmark) {
  const std::vector<Demand> matrices = three_of(Workload::kBenchmark);
  EXPECT_LE(mean_over_bound(matrices, Algorithm::kSpectra, 1), 1.08);
  EXPECT_LE(mean_over_bound(matrices, Algorithm::kBest, 3), 1.05);
}

TEST(Quality, OnPermutationsOfUnlikeWeights) {
  Problem problem{Demand(100), 1, 40};
  Draws draws(1, 0);
  std::vector<unsigned> outputs(100);
  std::iota(outputs.begin(), outputs.end(), 0);
  double planted = 0;
  for (const double weight : {240, 190, 160, 110, 45, 40, 35, 30, 25, 20, 15, 10}) {
    for (unsigned input = 0; input < 100; ++input) {
      std::swap(outputs[input], outputs[input + draws.below(100 - input)]);
      problem.demand.at(input, outputs[input]) += weight - draws.below(4);
    }
    planted += problem.delta + weight;
  }
  EXPECT_LE(makespan_of(schedule(problem, Algorithm::kBest), problem.delta), planted * 1.03);
}

TEST(Quality, OnGpt) {
  EXPECT_LE(mean_over_bound(three_of(Workload::kGpt), Algorithm::kBest, 3), 1.055);
}

TEST(Quality, OnRoutedTokens) {
  const char* root = std::getenv("WEFT_TEST_DATA");
  if (root == nullptr || *root == '\0') {
    GTEST_SKIP() << "WEFT_TEST_DATA is not set";
  }
  std::vector<std::filesystem::path> files(
      std::filesystem::directory_iterator(std::filesystem::path(root) / "traffic"), {});
  std::ranges::sort(files);
  std::vector<Demand> matrices(files.size());
  std::ranges::transform(files, matrices.begin(), [](const auto& file) {
    Warnings ignored;
    return formats::read_matrix(file, formats::Inputs(), ignored);
  });
  EXPECT_LE(mean_over_bound(matrices, Algorithm::kSpectra, 1), 1.11);
  EXPECT_LE(mean_over_bound(matrices, Algorithm::kBest, 2), 1.045);
}

}  // namespace
}  // namespace weft::ocs
