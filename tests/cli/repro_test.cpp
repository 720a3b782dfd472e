// weft repro, and weft completion.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "sw/repro/verdicts.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::HasSubstr;

class Repro : public Shell {
 protected:
  [[nodiscard]] js::array claims(std::string_view more) const {
    return run_json(fmt::format("weft repro {}", more)).at_pointer("/result/claims").as_array();
  }
};

TEST_F(Repro, HasClaimsOfAllFivePapers) {
  const std::vector<repro::Paper> papers = repro::papers();
  std::set<std::string> names;
  for (const repro::Verdict& verdict : repro::choose(papers, "")) {
    EXPECT_TRUE(names.insert(verdict.name()).second) << verdict.name();
  }
  EXPECT_GE(names.size(), 25);
  EXPECT_EQ(papers.size(), 5);
}

// The manual gives the verdicts. Those that take seconds to measure are left to the command.
TEST_F(Repro, TheQuickVerdictsAreThoseOfTheManual) {
  const std::string manual = contents(WEFT_SOURCE_DIR "/docs/studies/repro.md");
  for (const std::string_view name :
       {"translation", "trivance", "mlcc.dctcp-2", "spectra.less-gpt", "checkpoint.pair",
        "checkpoint.growth", "checkpoint.volume", "checkpoint.unstable", "checkpoint.order",
        "checkpoint.stagger", "checkpoint.bursts"}) {
    for (const js::value& claim : claims(name)) {
      const std::size_t start =
          manual.find(fmt::format("| `{}` |", claim.at("name").as_string().c_str()));
      ASSERT_NE(start, std::string::npos) << claim;
      const bool holds = claim.at("holds").as_bool();
      EXPECT_THAT(manual.substr(start, manual.find('\n', start) - start),
                  HasSubstr(fmt::format("| {:.4g} | {} |", claim.at("measured").to_number<double>(),
                                        holds ? "yes" : "**no**")));
      EXPECT_EQ(claim.at("reason").is_null(), holds);
    }
  }
}

TEST_F(Repro, MeasuresWithTheCommandThatItGives) {
  const js::value claim = claims("translation.medium").at(0);
  EXPECT_EQ(
      claim.at("measured"),
      run_json(claim.at_pointer("/first_commands/0").as_string()).at_pointer("/result/slowdown"));
}

TEST_F(Repro, ASlowerWalkBreaksAClaimThatHolds) {
  EXPECT_EQ(claims("translation.share").at(0).at("holds"), true);
  EXPECT_THAT(run("weft repro translation.share --set pod.table_read_latency=1us").out,
              HasSubstr("DOES NOT HOLD"));
}

TEST_F(Repro, RefusesWhatItDoesNotKnow) {
  expect_refusal("weft repro trivanse", "did you mean 'trivance'");
  expect_refusal("weft repro --ful", "did you mean '--full'");
  expect_refusal("weft repro mlcc spectra", "one argument too many");
  expect_refusal("weft repro --set mmu.l2_entrys=1", "did you mean 'mmu.l2_entries'");
}

class Completion : public Shell {
 protected:
  [[nodiscard]] std::string offers(std::string_view words) const {
    write("try.sh",
          fmt::format(
              "source " WEFT_SOURCE_DIR "/scripts/completion.sh\nCOMP_WORDS=(weft {})\n"
              "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n_weft\necho -n \"${{COMPREPLY[@]}}\"\n",
              words));
    return run("bash try.sh").out;
  }
};

TEST_F(Completion, OffersCommandsFlagsValuesAndSettings) {
  EXPECT_EQ(offers("sw"), "sweep");
  EXPECT_EQ(offers("collective allr"), "allreduce");
  EXPECT_EQ(offers("collective --rep"), "--report");
  EXPECT_EQ(offers("mlcc --protocol dc"), "dctcp dcqcn");
  EXPECT_EQ(offers("ocs --engine l"), "lockstep");
  EXPECT_EQ(offers("sweep s.toml --vary mmu.l2_e"), "mmu.l2_entries=");
  EXPECT_EQ(offers("repro tri"), "trivance");
  EXPECT_EQ(offers("run ex"), "");  // The shell then offers files.
}

}  // namespace
}  // namespace weft::cli
