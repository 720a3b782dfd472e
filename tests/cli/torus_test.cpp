// `weft collective` with the torus algorithms.

#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include "model/collective/torus/algorithm.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::array;
using boost::json::value;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double real(const value& number) { return number.to_number<double>(); }

class Torus : public Shell {
 protected:
  [[nodiscard]] value allreduce(std::string_view flags) const {
    return run_json(fmt::format("weft collective allreduce {}", flags));
  }
  [[nodiscard]] value steps(std::string_view flags) const {
    return allreduce(fmt::format("--fidelity step {}", flags)).at("result");
  }
  [[nodiscard]] value steps(std::string_view algorithm, std::string_view flags) const {
    return steps(fmt::format("--algorithm {} {}", algorithm, flags));
  }
  [[nodiscard]] std::string note(std::string_view flags) const {
    return serialize(allreduce(flags).at_pointer("/run/note"));
  }
  void refuses(std::string_view flags, const std::string& message) const {
    expect_refusal(fmt::format("weft collective allreduce {}", flags), message);
  }
};

TEST_F(Torus, StepFidelityGivesEveryKeyAndRunsNoBlock) {
  const std::string flags = "--torus 27 --algorithm trivance-latency --size 1000 --fidelity step";
  const value result = allreduce(flags).at("result");
  EXPECT_EQ(real(result.at("time_ns")), 3 * 1800 + 13 * 200 + 13 * 10);
  EXPECT_EQ(result.at("ideal_time_ns"), result.at("time_ns"));
  EXPECT_EQ(result.at("verified"), true);
  EXPECT_EQ(result.at("requests"), 0);
  EXPECT_EQ(result.at("steps"), 3);
  EXPECT_EQ(result.at("busiest_link_bytes"), (array{1000, 3000, 9000}));

  const value other = run_json(
      "weft collective allreduce --engine lockstep --warm prefetch " + flags, "has no effect");
  EXPECT_EQ(other.at("result"), result);
  EXPECT_EQ(other.at("run").at("engine"), "software");
  EXPECT_THAT(serialize(other.at("run").at("note")), HasSubstr("No RTL ran"));
  EXPECT_THAT(serialize(other.at("run").at("warnings")),
              AllOf(HasSubstr("the engine is lockstep"), HasSubstr("warm.kind is 'prefetch'")));
}

TEST_F(Torus, PacketFidelityIsTheDefaultAndGivesTheStepsToo) {
  for (const std::string_view network : {"--torus 3x4", "--gpus 12"}) {
    const std::string flags =
        fmt::format("{} --size 100004 --algorithm trivance-bandwidth", network);
    const value result = allreduce(flags).at("result");
    EXPECT_EQ(result.at("verified"), true);
    EXPECT_GT(real(result.at("requests")), 2 * 11 * 100004 / 256);
    EXPECT_GT(real(result.at("time_ns")), real(result.at("ideal_time_ns")));
    EXPECT_EQ(result.at("busiest_link_bytes"), steps(flags).at("busiest_link_bytes"));
  }
}

TEST_F(Torus, AllPairsAndFilesRunOnATorusToo) {
  for (const std::string_view program : {"alltoall", "examples/ring_allreduce.xml"}) {
    const auto time = [&](std::string_view latency) {
      return real(run_json(fmt::format("weft collective {} --size 4KiB --torus 3 --set "
                                       "torus.link_latency={}",
                                       program, latency))
                      .at_pointer("/result/time_ns"));
    };
    EXPECT_GT(time("10us"), time("0s") + 10'000);
  }
}

TEST_F(Torus, ALongRunTakesFlowFidelityAndSaysSo) {
  for (const std::string_view flags :
       {"32x32x32 --size 64GiB", "32768 --size 64GiB", "1024 --size 64GiB", "10x10x10",
        "3x4 --size 3GiB", "8 --size 3GiB", "8 --size 9GiB --warm none"}) {
    SCOPED_TRACE(flags);
    const Outcome outcome = run(fmt::format("weft collective allreduce --json --torus {}", flags));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr(R"("fidelity": "flow")"), HasSubstr(R"("algorithm": "auto")"),
                      HasSubstr("too large for packet")));
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("took flow fidelity"), HasSubstr("--fidelity packet")));
  }
  EXPECT_TRUE(steps("--torus 32x32x32").at("verified").is_null());
}

// A bad `check.kind` is refused only at packet fidelity, which shows the choice without a run.
TEST_F(Torus, AQuickRunOrOneThatNeedsPacketsStaysAtPacketFidelity) {
  for (const std::string_view flags :
       {"8x8 --size 4MiB", "16x16 --size 1MiB", "8 --size 9GiB --algorithm all-pairs",
        "8 --size 9GiB --engine lockstep", "8 --size 9GiB --engine rtl",
        "8 --size 9GiB --warm prefetch", "8 --size 9GiB --waves w.fst",
        "8 --size 9GiB --set mmu.l1_entries=16", "8 --size 9GiB --set tables.page_size=1GiB",
        "8 --size 9GiB --set pod.credits=64", "8 --size 9GiB --set warm.lead=1us"}) {
    refuses(fmt::format("--set check.kind=data --torus {}", flags), "check.kind is data, but");
  }
  refuses("--torus 64x64 --engine rtl --waves w.fst", "too large for packet fidelity");
}

TEST_F(Torus, AutoIsTheFastestInPacketsWithFreeTranslation) {
  for (const std::string_view flags : {"--torus 10 --size 128KiB", "--torus 4x4 --size 1KiB"}) {
    const value chosen = allreduce(flags).at("result");
    EXPECT_GT(real(chosen.at("steps")), 0);
    for (const std::string_view name : torus::kAlgorithmNames) {
      EXPECT_LE(real(chosen.at("ideal_time_ns")),
                real(allreduce(fmt::format("{} --algorithm {}", flags, name))
                         .at_pointer("/result/ideal_time_ns")))
          << flags << name;
    }
  }
  EXPECT_THAT(note("--torus 4x4 --size 1KiB"), HasSubstr("all-pairs is faster"));
  EXPECT_THAT(note("--torus 8x8 --size 4MiB"), HasSubstr("auto took the fastest at step fidelity"));
}

TEST_F(Torus, AutoOnThePodMayTakeAllPairs) {
  const value chosen = allreduce("--gpus 16 --algorithm auto");
  EXPECT_EQ(chosen.at("result"), allreduce("--gpus 16").at("result"));
  EXPECT_EQ(chosen.at_pointer("/settings/algorithm"), "all-pairs");
  EXPECT_THAT(serialize(chosen.at_pointer("/run/note")), HasSubstr("all-pairs, the fastest"));
  EXPECT_THAT(note("--gpus 128 --size 1KiB --algorithm auto"),
              HasSubstr("all-pairs, as the run is too large"));
  EXPECT_EQ(allreduce("--gpus 4 --size 1KiB --form mirrored").at_pointer("/result/form"),
            "mirrored");
  EXPECT_EQ(run_json("weft collective alltoall --gpus 4 --algorithm auto")
                .at_pointer("/settings/algorithm"),
            "all-pairs");
}

TEST_F(Torus, PacketFidelitySaysThatItIgnoresTheEndpointLatency) {
  const std::string flags = "--torus 3 --size 1KiB --set torus.endpoint_latency=1us";
  EXPECT_THAT(note(flags), HasSubstr("torus.endpoint_latency adds no time"));
  EXPECT_FALSE(allreduce(flags + " --fidelity step").at("run").as_object().contains("note"));
}

TEST_F(Torus, AnEmptyValueDoesNotSwallowTheNextArgument) {
  for (const std::string_view flag :
       {"--torus", "--size", "--gpus", "--algorithm", "--form", "--fidelity", "--warm", "--sizes",
        "--msccl-out", "--config", "--seed", "--engine", "--waves", "--set"}) {
    refuses(fmt::format("{}= --json", flag), "empty");
  }
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Torus, AGainThatRoundsToNothingHasNoSign) {
  EXPECT_THAT(run("weft collective allreduce --torus 4 --compare --sizes 32KiB,1MiB --set "
                  "torus.step_overhead=1ms")
                  .out,
              AllOf(HasSubstr(" 0.0%"), HasSubstr("-0.3%"), testing::Not(HasSubstr("-0.0%"))));
}

TEST_F(Torus, TakesEachSpellingOfAShape) {
  for (const std::string_view shape : {"2x3", "2X3", "2×3", "2,3", "'2 x 3'", "'2*3'"}) {
    EXPECT_EQ(allreduce(fmt::format("--fidelity step --torus {}", shape))
                  .at_pointer("/settings/torus.shape"),
              "2x3");
  }
}

TEST_F(Torus, TheMostSpecificRuleSetsALink) {
  const auto time = [&](std::string_view shape, std::string_view settings) {
    return real(
        steps("trivance-latency", fmt::format("--size 100000 --torus {} {}", shape, settings))
            .at("time_ns"));
  };
  // On 3x1 one step sends the vector 1 hop each way in dimension 0.
  EXPECT_EQ(time("3x1", "--set torus.link_rate=400Gb/s"), 1800 + 200 + 2000);
  EXPECT_EQ(time("3x1", "--set torus.link_rate=1:1Gbps"), 1800 + 200 + 1000);
  EXPECT_EQ(time("1x3", "--set torus.link_rate=1:1Gbps"), 1800 + 200 + 800'000);
  EXPECT_EQ(time("3x1", "--set torus.link_rate=0:400Gbps,down:2Gbps,1Gbps"), 1800 + 200 + 2000);
  EXPECT_EQ(time("3x1", "--set torus.link_latency=0up:1ns,0down:2ns,0:1us"), 1800 + 2 + 1000);
  EXPECT_EQ(time("3x1", "--set torus.step_overhead=7ns --set torus.endpoint_latency=20ns"),
            27 + 200 + 1000);
  // One-way Bruck sends only up.
  const auto one_way = [&](std::string_view rate) {
    return steps("bruck-latency",
                 fmt::format("--torus 9 --form one-way --set torus.link_rate={}", rate));
  };
  EXPECT_EQ(one_way("down:1Gbps"), one_way("800Gbps"));
  EXPECT_NE(one_way("up:1Gbps"), one_way("800Gbps"));
}

TEST_F(Torus, AnAlgorithmTakesItsFastestFormUnlessOneIsForced) {
  const auto bruck = [&](std::string_view form) {
    return steps("bruck-latency", fmt::format("--torus 27 --size 1MB --form {}", form));
  };
  EXPECT_EQ(bruck("fastest").at("form"), "mirrored");
  EXPECT_EQ(bruck("unmirrored").at("form"), "plain");
  EXPECT_EQ(bruck("one-way").at("busiest_link_bytes"), (array{3'000'000, 9'000'000, 27'000'000}));
}

TEST_F(Torus, AComparisonAgreesWithEachRunAloneAndWithAuto) {
  const array compared = allreduce("--torus 8 --compare").at_pointer("/result/compared").as_array();
  ASSERT_EQ(compared.size(), 12);
  EXPECT_EQ(compared.front().at("size_bytes"), 32);
  EXPECT_EQ(compared.back().at("size_bytes"), 128 << 20);
  EXPECT_EQ(compared.front().at("winner"), "trivance-latency");
  EXPECT_EQ(compared.back().at("winner"), "bucket");
  for (const value& row : {compared.front(), compared[7], compared.back()}) {
    const std::string flags = "--torus 8 --size " + serialize(row.at("size_bytes"));
    std::array<double, 2> best{1e99, 1e99};  // Of the rivals, and of Trivance.
    for (const std::string_view name : torus::kAlgorithmNames) {
      const value alone = steps(name, flags);
      EXPECT_EQ(row.at("algorithms").at(name).at("time_ns"), alone.at("time_ns"));
      EXPECT_EQ(row.at("algorithms").at(name).at("form"), alone.at("form"));
      double& least = best.at(name.starts_with("trivance") ? 1 : 0);
      least = std::min(least, real(alone.at("time_ns")));
    }
    EXPECT_NEAR(real(row.at("trivance_gain")), best[0] / best[1] - 1, 1e-6);
    EXPECT_EQ(steps(flags).at("algorithm"), row.at("winner"));
    EXPECT_EQ(real(steps(flags).at("time_ns")), std::min(best[0], best[1]));
  }
}

TEST_F(Torus, MirroringTheRivalsTakesMostOfTrivancesGain) {
  const value row =
      allreduce("--torus 8x8 --compare --sizes 512KiB").at_pointer("/result/compared/0");
  EXPECT_NEAR(real(row.at("trivance_gain")), 0.06, 0.015);
  EXPECT_EQ(row.at("best_rival"), "bruck-bandwidth");
  EXPECT_NEAR(real(row.at_pointer("/algorithms/bruck-bandwidth/forms_ns/plain")) /
                  real(row.at_pointer("/algorithms/trivance-bandwidth/time_ns")),
              1.23, 0.01);
  EXPECT_NEAR(real(row.at("gain_over_unmirrored")), 0.233, 0.0005);
  EXPECT_TRUE(allreduce("--torus 8x8 --compare --sizes 512KiB --form mirrored")
                  .at_pointer("/result/compared/0/gain_over_unmirrored")
                  .is_null());
}

TEST_F(Torus, AComparisonTakesItsSizesAndPacketFidelity) {
  const auto sizes = [&](std::string_view given) {
    return allreduce(fmt::format("--torus 1 --compare {}", given)).at_pointer("/settings/sizes");
  };
  EXPECT_EQ(sizes("--sizes 0..20"), "0B,1B,4B,16B,20B");
  EXPECT_EQ(sizes("--sizes 1MiB,5"), "1MiB,5B");
  EXPECT_THAT(serialize(sizes("--size 1MiB")), HasSubstr("512KiB,1MiB,2MiB"));

  const std::string flags = "--torus 4 --size 4KiB --algorithm bucket";
  EXPECT_EQ(allreduce(flags + " --compare --sizes 1KiB,4KiB --fidelity packet")
                .at_pointer("/result/compared/1/algorithms/bucket/time_ns"),
            allreduce(flags).at_pointer("/result/time_ns"));
}

TEST_F(Torus, ItsSettingsRepeatARun) {
  expect_settings_repeat(
      "weft collective allreduce --torus 2x3 --size 999 --set torus.link_rate=1up:9Gbps");
  expect_settings_repeat("weft collective allgather --gpus 5 --compare --form unmirrored");
}

TEST_F(Torus, EveryAlgorithmIsProvedOnAwkwardRings) {
  for (const std::string_view name : torus::kAlgorithmNames) {
    SCOPED_TRACE(name);
    const value one = steps(name, "--torus 1");
    EXPECT_EQ(one.at("time_ns"), 0);
    EXPECT_EQ(one.at("steps"), 0);
    EXPECT_EQ(one.at("verified"), true);
    // Each of two ranks must get a whole vector's worth, over its two links.
    const value two = steps(name, "--torus 2 --size 1000");
    double bytes = 0;
    for (const value& busiest : two.at("busiest_link_bytes").as_array()) {
      bytes += real(busiest);
    }
    EXPECT_THAT(bytes, testing::AnyOf(500, 1000));
    EXPECT_EQ(two.at("verified"), true);
    EXPECT_EQ(steps(name, "--torus 11").at("verified"), true);
  }
}

TEST_F(Torus, NoSizeLosesAByte) {
  for (const std::string_view name : torus::kAlgorithmNames) {
    const auto at_size = [&](std::uint64_t size) {
      return steps(name, fmt::format("--torus 7 --form plain --size {}", size));
    };
    const value empty = at_size(0);
    const double latency = real(empty.at("time_ns"));
    EXPECT_GE(latency, 2000 * real(empty.at("steps")));
    EXPECT_EQ(empty.at_pointer("/busiest_link_bytes/0"), 0);
    // So many bytes divide evenly, however the algorithm cuts them.
    constexpr std::uint64_t kEven = 7ULL << 33U;
    const value even = at_size(kEven);
    for (const std::uint64_t size :
         {3ULL, 100'004ULL, (2ULL << 30U) + 1, (4ULL << 30U) + 5, 64ULL << 30U}) {
      const value result = at_size(size);
      const double scale = static_cast<double>(size) / kEven;
      EXPECT_NEAR(real(result.at_pointer("/busiest_link_bytes/0")),
                  scale * real(even.at_pointer("/busiest_link_bytes/0")), 1e-3)
          << name << size;
      EXPECT_NEAR(real(result.at("time_ns")) - latency,
                  scale * (real(even.at("time_ns")) - latency), 2e-3)
          << name << size;
    }
  }
}

TEST_F(Torus, ASavedProgramRunsAndVerifies) {
  for (const std::string_view flags : {"--torus 3x2 --fidelity step", "--gpus 6"}) {
    const value saved = allreduce(fmt::format("{} --size 9KiB --msccl-out a.xml", flags));
    EXPECT_EQ(saved.at("run").at("warnings"), array());
    EXPECT_EQ(run_json("weft collective a.xml --size 9KiB --gpus 6").at_pointer("/result/verified"),
              true);
    EXPECT_THAT(files(), ElementsAre("a.xml"));
  }
}

TEST_F(Torus, AProgramPastTheRuntimesLimitsIsSavedWithAWarning) {
  const Outcome outcome =
      run("weft collective allreduce --torus 70 --algorithm bucket --fidelity step --msccl-out "
          "a.xml --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::StartsWith("weft: warning: the MSCCL program has"));
  EXPECT_THAT(outcome.out.substr(outcome.out.find("\"run\"")),
              HasSubstr("steps in a thread block"));
  EXPECT_THAT(read("a.xml"), testing::EndsWith("</algo>\n"));
}

TEST_F(Torus, ARefusedRunSavesNothing) {
  refuses("--torus 16x16x16 --msccl-out a.xml", "too large for --msccl-out");
  refuses("--gpus 1024 --msccl-out a.xml", "too large to write as MSCCL XML");
  refuses("--torus 3 --msccl-out a.xml --set pod.burst_size=100", "pod.burst_size");
  refuses("--torus 3 --msccl-out no/a.xml", "no/a.xml: cannot write");
  EXPECT_THAT(files(), IsEmpty());
  write("a.xml", read("examples/ring_allreduce.xml"));
  expect_refusal("weft collective a.xml --msccl-out ./a.xml", "other than the input");
}

TEST_F(Torus, RefusesABadShape) {
  refuses("--torus 8x0", "a dimension of 0");
  refuses("--torus 256x257", "at most 65536");
  refuses("--torus 4294967296x4294967296", "at most 65536");
  refuses("--torus 1x1x1x1x1x1x1x1x1", "9 dimensions");
  for (const std::string_view shape :
       {"8x", "x", "''", "8x-1", "2.5", "1,024", "ring", "99999999999999999999"}) {
    refuses(fmt::format("--torus {}", shape), "such as 27, 8x8");
  }
  refuses("--torus 3x3 --gpus 8", "has 9 nodes, but --gpus is 8");
  expect_refusal("weft collective examples/ring_allreduce.xml --torus 2x2", "the torus has 4");
}

TEST_F(Torus, RefusesAnAlgorithmThatCannotRunAndNamesThoseThatCan) {
  expect_refusal(
      "weft collective allgather --torus 6 --algorithm halving-doubling",
      "allowed here: trivance-bandwidth, bruck-bandwidth, swing-bandwidth, bucket, auto");
  expect_refusal("weft collective allgather --torus 6 --algorithm swing-latency",
                 "weft: swing-latency");
  expect_refusal("weft collective alltoall --torus 6 --compare", "allowed here: all-pairs");
  expect_refusal("weft collective alltoall --torus 64x64", "too large for all-pairs");
  expect_refusal("weft collective examples/ring_allreduce.xml --fidelity step",
                 "needs a torus algorithm");
  refuses("--torus 6 --algorithm all-pairs --fidelity step", "allowed here: trivance-latency");
  refuses("--torus 6 --algorithm trivance-latncy", "did you mean 'trivance-latency'");
  refuses("--torus 9 --algorithm bucket --form one-way", "bucket has no form one-way");
  refuses("--torus 9 --form mirored", "did you mean 'mirrored'");
  refuses("--torus 64x64 --fidelity packet", "too large for packet fidelity");
}

TEST_F(Torus, RefusesSettingsThatDoNotFit) {
  refuses("--torus 8 --set torus.link_rate=1:1Gbps", "allowed on the torus 8: only dimension 0");
  refuses("--torus 8x8 --set torus.link_rate=2:1Gbps", "8x8: dimensions 0 to 1");
  refuses("--torus 8x8 --set torus.link_rate=1Gbps,2Gbps", "one value for the same links");
  refuses("--torus 8 --set torus.link_rate=x:1Gbps", "as in 1down");
  refuses("--torus 8 --set torus.link_rate=0Gbps", "1Gbps to 100Tbps");
  refuses("--torus 8 --set pod.link_rate=1Gbps", "no effect on a torus");
  refuses("--set torus.step_overhead=1us", "needs --torus");
  refuses("--torus 8 --sizes 1KiB", "needs --compare");
  refuses("--torus 8 --compare --sizes 2KiB..1KiB", "the smaller size first");
  refuses("--torus 8 --compare --sizes 1..65GiB", "0B to 64GiB");
  refuses("--torus 8 --fidelity step --engine rtl --waves w.fst", "only at --fidelity packet");
}

}  // namespace
}  // namespace weft::cli
