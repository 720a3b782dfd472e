// Software SPECTRA against the oracle, and planted faults that show that the oracle can object.
#include "tests/ocs/oracle.hpp"

#include <gmock/gmock.h>

#include <utility>

#include "model/circuits/checker.hpp"
#include "model/circuits/spectra.hpp"
#include "model/circuits/spectra/stages.hpp"

namespace weft::ocs_test {
namespace {

using tb::MatrixKind;

std::vector<UnitSlot> rounds_of(const Matrix<Units>& demand, unsigned bits) {
  ocs::SpectraWork work;
  return ocs::decompose(demand, {.demand_bits = bits}, work).slots;
}

void expect_sound(std::uint64_t seed, unsigned count, unsigned fewest_ports, unsigned most_ports,
                  Proof proof) {
  tb::Rng rng(seed);
  for (unsigned trial = 0; trial < count; ++trial) {
    const MatrixKind kind = tb::kMatrixKinds[trial % tb::kMatrixKinds.size()];
    const unsigned ports = rng.between(fewest_ports, most_ports);
    const unsigned bits = rng.one_of({2U, 8U, 20U, 20U, 31U, rng.between(1, 31)});
    const Matrix<Units> demand = tb::random_matrix(rng, kind, ports, bits);
    const std::vector<UnitSlot> rounds = rounds_of(demand, bits);
    ASSERT_EQ(judge_rounds(demand, rounds, proof), "sound") << "trial " << trial;
    ASSERT_EQ(rounds.size(), tb::degree_of(demand)) << "trial " << trial;
  }
}

TEST(OcsMatcher, NoPermutationIsHeavierThanARounds) {
  expect_sound(1, 2600, 1, 6, Proof::kBruteForce);
}

TEST(OcsMatcher, NoCycleImprovesARound) {
  expect_sound(2, 1300, 2, 24, Proof::kNoBetterCycle);
  expect_sound(3, 39, 62, 67, Proof::kNoBetterCycle);
  expect_sound(4, 13, 127, 131, Proof::kNoBetterCycle);
}

// 20 bits are the most for which 512 ports take labels of 32 bits.
TEST(OcsMatcher, TheLongestChainsStayWithinItsLabels) {
  tb::Rng rng(5);
  for (const unsigned bits : {20, 20, 20, 21, 31}) {
    const Matrix<Units> demand = tb::random_matrix(rng, MatrixKind::kChain, ocs::kMostPorts, bits);
    EXPECT_EQ(judge_rounds(demand, rounds_of(demand, bits), Proof::kNoBetterCycle), "sound");
  }
}

TEST(OcsSpectra, RefinesSchedulesAndEqualizesAsThePlainOneDoes) {
  tb::Rng rng(6);
  unsigned cut_short_by_the_table = 0;
  for (unsigned trial = 0; trial < 4000; ++trial) {
    const unsigned ports = rng.magnitude(4);
    const unsigned bits = rng.one_of({3U, 8U, 20U, 31U});
    const unsigned slots = ports + rng.one_of({0U, 1U, 100U});
    const UnitProblem asked = random_problem(rng, rng.among(tb::kMatrixKinds), ports, 9, bits);
    const std::vector<UnitSlot> rounds = rounds_of(asked.demand, bits);
    const UnitSchedule schedule = ocs::spectra(asked, {bits, slots}).schedule;
    ASSERT_EQ(schedule, finish_plainly(asked, rounds, slots)) << "trial " << trial;
    ocs::check_schedule(asked, schedule);
    cut_short_by_the_table += schedule != finish_plainly(asked, rounds, slots + 1) ? 1 : 0;
  }
  EXPECT_GT(cut_short_by_the_table, 100);
}

TEST(OcsOracle, CatchesEachFaultOfARound) {
  const Matrix<Units> demand = problem({{4, 3}, {2, 0}}).demand;
  for (const Proof proof : {Proof::kBruteForce, Proof::kNoBetterCycle}) {
    const auto verdict = [&](const std::vector<UnitSlot>& rounds) {
      return judge_rounds(demand, rounds, proof);
    };
    const UnitSlot first = slot(2, {1, 0});
    const UnitSlot second = slot(4, {0, 1});
    EXPECT_EQ(verdict({first, second}), "sound");
    EXPECT_EQ(verdict({second, first}), "round 0 is not the heaviest");
    EXPECT_EQ(verdict({first, first}), "round 1 neglects a critical line");
    EXPECT_EQ(verdict({slot(3, {1, 0}), second}), "round 0 has the wrong duration");
    EXPECT_EQ(verdict({slot(2, {0, 0}), second}), "round 0 is no permutation");
    EXPECT_EQ(verdict({first}), "an entry is never touched");
    EXPECT_EQ(verdict({first, second, second}), "round 2 is not needed");
  }
}

TEST(OcsOracle, BothProofsAgreeOnRoundsWithExchangedOutputs) {
  tb::Rng rng(7);
  unsigned not_heaviest = 0;
  for (unsigned trial = 0; trial < 1000; ++trial) {
    const MatrixKind kind =
        rng.one_of({MatrixKind::kDense, MatrixKind::kChain, MatrixKind::kEqual});
    const Matrix<Units> demand = tb::random_matrix(rng, kind, 5, 12);
    std::vector<UnitSlot> rounds = rounds_of(demand, 12);
    Permutation& spoilt = rng.among(rounds).permutation;
    for (unsigned input = rng.between(1, 4); input > 0; --input) {
      std::swap(spoilt[input], spoilt[rng.below(input)]);
    }
    const std::string verdict = judge_rounds(demand, rounds, Proof::kBruteForce);
    ASSERT_EQ(judge_rounds(demand, rounds, Proof::kNoBetterCycle), verdict) << "trial " << trial;
    not_heaviest += verdict.ends_with("is not the heaviest") ? 1 : 0;
  }
  EXPECT_GT(not_heaviest, 100);
}

}  // namespace
}  // namespace weft::ocs_test
