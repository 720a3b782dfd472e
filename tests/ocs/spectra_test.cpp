// Software SPECTRA's own duties: its vectors and its limits.
#include "model/circuits/spectra.hpp"

#include <gtest/gtest.h>

#include "tests/ocs/problems.hpp"
#include "tests/refusal.hpp"

namespace weft::ocs_test {
namespace {

using ocs::Vectors;

TEST(OcsSpectra, Avx2GivesThePortableScheduleAndWork) {
  if (!ocs::is_supported(Vectors::kAvx2)) {
    GTEST_SKIP() << "this processor has no AVX2";
  }
  tb::Rng rng(1);
  for (const unsigned ports : {1, 2, 7, 8, 9, 16, 17, 33, 63, 64, 65, 129}) {
    for (const tb::MatrixKind kind : tb::kMatrixKinds) {
      const unsigned bits = rng.one_of({2U, 8U, 20U, 22U});
      const UnitProblem asked = random_problem(rng, kind, ports, 8, bits);
      ASSERT_EQ(ocs::spectra(asked, {.demand_bits = bits, .vectors = Vectors::kAvx2}),
                ocs::spectra(asked, {.demand_bits = bits, .vectors = Vectors::kPortable}))
          << ports << " ports, kind " << static_cast<int>(kind);
    }
  }
}

TEST(OcsSpectra, RefusesWhatDoesNotFit) {
  const auto verdict = [](const UnitProblem& asked, const ocs::SpectraSettings& settings) {
    return refusal([&] { ocs::spectra(asked, settings); });
  };
  EXPECT_EQ(verdict(problem({{255}}, 64, 255), {8, 1}), "accepted");
  EXPECT_EQ(verdict(problem({{256}}), {8}), "the largest entry is 256; allowed: 0 to 255");
  EXPECT_EQ(verdict(problem({{1}}, 1, 256), {8}), "delta is 256; allowed: 0 to 255");
  EXPECT_EQ(verdict(problem({{1}}, 0), {}), "the number of switches is 0; allowed: 1 to 64");
  EXPECT_EQ(verdict(problem({}), {}), "the number of ports is 0; allowed: 1 to 512");
  EXPECT_EQ(verdict(problem(filled(513, 0)), {}), "the number of ports is 513; allowed: 1 to 512");
  EXPECT_EQ(verdict(problem({{1}}), {32}), "the number of demand bits is 32; allowed: 1 to 31");
  EXPECT_TRUE(verdict(problem(filled(3, 1)), {8, 2}).starts_with("the number of slots is 2"));
}

}  // namespace
}  // namespace weft::ocs_test
