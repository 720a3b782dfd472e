// An algorithm's rounds, against the bytes of its checked program.

#include <gmock/gmock.h>

#include <map>

#include "model/collective/algorithm.hpp"
#include "model/collective/checker.hpp"
#include "model/core/amounts.hpp"

namespace weft::collective {
namespace {

using ByPair = std::map<std::pair<std::uint32_t, std::uint32_t>, double>;

/// In vectors.
ByPair in_program(const Algorithm& algorithm) {
  const Program& program = algorithm.program();
  check(program);
  ByPair sent;
  program.for_each_step([&](StepId id, const Step& step) {
    if (uses(step.action).sends) {
      sent[{id.rank, step.send_to}] += static_cast<double>(step.count) / program.shape().chunks;
    }
  });
  return sent;
}

ByPair in_rounds(const Algorithm& algorithm) {
  ByPair sent;
  for (const Round& round : algorithm.rounds(Bytes(1))) {
    const auto add = [&](Route route, double bytes) {
      sent[{route.source, route.destination}] += bytes * static_cast<double>(round.repeats);
    };
    for (std::uint32_t from = 0; round.to_each > 0 && from < algorithm.ranks(); ++from) {
      for (std::uint32_t step = 1; step < algorithm.ranks(); ++step) {
        add({from, (from + step) % algorithm.ranks()}, round.to_each);
      }
    }
    if (round.messages) {
      round.messages(add);
    }
  }
  return sent;
}

/// The most by which a pair's bytes in the rounds fall short of the program's, and exceed them.
std::pair<double, double> misfit(const ByPair& program, ByPair rounds) {
  for (const auto& [pair, bytes] : program) {
    rounds[pair] -= bytes;
  }
  std::pair<double, double> most;
  for (const auto& [pair, excess] : rounds) {
    most = {std::max(most.first, -excess), std::max(most.second, excess)};
  }
  return most;
}

const auto kNone = testing::DoubleNear(0, 1e-9);

TEST(Rounds, HaveTheProgramsBytesForEveryPair) {
  for (const std::string_view name : algorithm_names()) {
    if (name == "ring" || name == "tree" || name == "switch") {
      continue;
    }
    for (const auto& lengths : {std::vector<std::uint64_t>{8}, {4, 4}, {2, 8}}) {
      const AlgorithmPointer algorithm =
          make_algorithm(name, Collective::kAllReduce, torus::Shape(lengths));
      EXPECT_THAT(misfit(in_program(*algorithm), in_rounds(*algorithm)),
                  testing::Pair(kNone, kNone))
          << name << ' ' << lengths[0];
      EXPECT_NEAR(algorithm->bytes_sent(Bytes(1)), algorithm->tally().vectors_sent, 1e-9) << name;
    }
  }
}

// Where ranks are folded, every ring is taken to carry what the busiest does.
TEST(Rounds, NeverHaveFewerOnOddShapes) {
  for (const std::string_view name : algorithm_names()) {
    if (name == "ring" || name == "tree" || name == "switch") {
      continue;
    }
    for (const auto& lengths : {std::vector<std::uint64_t>{11}, {7, 5}, {3, 2, 6}}) {
      const AlgorithmPointer algorithm =
          make_algorithm(name, Collective::kAllReduce, torus::Shape(lengths));
      EXPECT_THAT(misfit(in_program(*algorithm), in_rounds(*algorithm)).first, kNone) << name;
    }
  }
}

/// A ring's program changes rail where it closes, and a tree's chains go both ways. Their rounds do
/// neither, so only what each rack sends inside itself and to each other is the same.
ByPair by_racks(const ByPair& sent, std::uint32_t each) {
  ByPair sums;
  for (const auto& [pair, bytes] : sent) {
    sums[{pair.first / each, pair.second / each}] += bytes;
  }
  return sums;
}

TEST(Rounds, OfALibraryHaveTheBytesOfAProvedProgramOnAnyRacks) {
  using enum Collective;
  for (const auto& [name, kind] : {std::pair("ring", kAllReduce),
                                   {"ring", kAllGather},
                                   {"ring", kReduceScatter},
                                   {"hierarchical", kAllReduce},
                                   {"hierarchical", kAllGather},
                                   {"hierarchical", kReduceScatter},
                                   {"tree", kAllReduce}}) {
    for (std::uint32_t each = 1; each <= 4; ++each) {
      for (std::uint32_t racks = 1; racks <= 9; ++racks) {
        const AlgorithmPointer algorithm = make_algorithm(name, kind, torus::Shape({each, racks}));
        EXPECT_THAT(
            misfit(by_racks(in_program(*algorithm), each), by_racks(in_rounds(*algorithm), each)),
            testing::Pair(kNone, kNone))
            << name << ' ' << each << 'x' << racks;
      }
    }
  }
}

TEST(Rounds, OfAllPairsWithOrWithoutARootHaveTheProgramsBytes) {
  using enum Collective;
  for (const auto& [kind, root] : {std::pair(kAllToAll, Root::kNone),
                                   {kAllGather, Root::kNone},
                                   {kReduceScatter, Root::kNone},
                                   {kAllReduce, Root::kSink},
                                   {kAllGather, Root::kSink},
                                   {kReduceScatter, Root::kSource},
                                   {kAllReduce, Root::kSource}}) {
    const AlgorithmPointer algorithm = all_pairs(kind, 7, root);
    const auto [fewer, more] = misfit(in_program(*algorithm), in_rounds(*algorithm));
    EXPECT_THAT(fewer, kNone) << algorithm->program().name();
    EXPECT_NEAR(more, kind == kAllReduce && root == Root::kSource ? 1.0 / 7 : 0, 1e-9);
    EXPECT_NEAR(algorithm->bytes_sent(Bytes(1)), algorithm->tally().vectors_sent, 1e-9);
  }
}

TEST(Rounds, ThoseOfAnotherAlgorithmAreCaught) {
  const auto [fewer, more] = misfit(in_program(*all_pairs(Collective::kAllReduce, 8)),
                                    in_rounds(*all_pairs(Collective::kAllGather, 8)));
  EXPECT_EQ(fewer, 1.0 / 8);
}

TEST(Rounds, ARingsLikeStepsAreOne) {
  const AlgorithmPointer ring =
      make_algorithm("bucket", Collective::kAllGather, torus::Shape({4096}));
  const std::vector<Round> rounds = ring->rounds(Bytes(4096));
  ASSERT_EQ(rounds.size(), 1);
  EXPECT_EQ(rounds[0].repeats, 4095);
}

}  // namespace
}  // namespace weft::collective
