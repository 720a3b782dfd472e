#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <cstdlib>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::value;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kSmall = "weft collective allreduce --gpus 3 --size 77777 --config fpga";

class Collective : public Shell {
 protected:
  /// The bytes of the JSON before `run`.
  [[nodiscard]] std::string repeatable_part(std::string_view flags) const {
    const Outcome outcome = run(fmt::format("{} --json {}", kSmall, flags));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out.substr(0, outcome.out.find("\"run\""));
  }
};

TEST_F(Collective, RunsEachCollectiveAndVerifiesIt) {
  for (const std::string_view name : {"alltoall", "All-Reduce", "all_gather", "ReduceScatter"}) {
    const value json = run_json(fmt::format("weft collective {} --gpus 4 --size 64KiB", name));
    const value& result = json.at("result");
    EXPECT_EQ(json.at("format"), 1);
    EXPECT_EQ(result.at("verified"), true);
    // Each GPU stores a quarter of 64 KiB to three others, and twice in an all-reduce.
    EXPECT_EQ(result.at("requests"), (name == "All-Reduce" ? 2 : 1) * 4 * 3 * 64);
    EXPECT_GT(result.at("time_ns").to_number<double>(),
              result.at("ideal_time_ns").to_number<double>());
  }
}

TEST_F(Collective, TheSameSeedGivesTheSameBytes) {
  const std::string first = repeatable_part("--seed 7");
  EXPECT_THAT(first, HasSubstr("\"seed\": 7,"));
  EXPECT_EQ(repeatable_part("--seed 7"), first);
}

TEST_F(Collective, EveryEngineGivesTheSameBytes) {
  if (!rtl_is_built("fpga")) {
    GTEST_SKIP() << "the fpga RTL was not built";
  }
  for (const std::string warm : {"--warm none", "--warm pretranslate", "--warm prefetch"}) {
    const std::string expected = repeatable_part(warm);
    EXPECT_EQ(repeatable_part(warm + " --engine rtl"), expected);
    EXPECT_EQ(repeatable_part(warm + " --engine lockstep"), expected);
  }
  const value facts = run_json(fmt::format("{} --engine lockstep", kSmall)).at("run");
  EXPECT_EQ(facts.at("engine"), "lockstep");
  EXPECT_GT(facts.at("cycles_compared").as_int64(), 0);
  EXPECT_FALSE(run_json(kSmall).at("run").as_object().contains("cycles_compared"));
}

TEST_F(Collective, ItsSettingsRunItAgain) {
  for (const std::string_view command :
       {kTranslateExample, std::string_view("weft collective examples/ring_allreduce.xml"),
        std::string_view("weft collective allgather --set mmu.stations=3 --config tiny --gpus 5 "
                         "--set warm.lead=1.5us --warm prefetch --set check.data_limit=1kB")}) {
    expect_settings_repeat(command);
  }
}

TEST_F(Collective, ASizeChangesItsConfigurationInAnyOrder) {
  const value settings =
      run_json("weft collective alltoall --gpus 2 --set mmu.l2_entries=64 --config fpga")
          .at("settings");
  EXPECT_EQ(settings.at("mmu.l2_entries"), 64);
  EXPECT_EQ(settings.at("mmu.stations"), 4);
}

TEST_F(Collective, SizesThatWereNotGivenFollowThoseThatWere) {
  for (const auto& [given, used] : {std::pair{"store_size=128", R"("128B" "4KiB" 64)"},
                                    {"store_size=32", R"("32B" "2KiB" 32)"},
                                    {"burst_size=16KiB", R"("256B" "16KiB" 32)"},
                                    {"burst_size=64", R"("64B" "64B" 128)"},
                                    {"credits=200", R"("256B" "2KiB" 200)"},
                                    {"credits=8", R"("256B" "4KiB" 8)"}}) {
    const value settings = run_json(fmt::format("{} --set pod.{}", kSmall, given)).at("settings");
    EXPECT_EQ(fmt::format("{} {} {}", serialize(settings.at("pod.store_size")),
                          serialize(settings.at("pod.burst_size")),
                          serialize(settings.at("pod.credits"))),
              used);
  }
}

TEST_F(Collective, AProgramInPlaceMayDeclareNoChunks) {
  write_changed("ring_allreduce.xml", R"(i_chunks="3")", R"(i_chunks="0")");
  EXPECT_EQ(run("weft collective ring_allreduce.xml").status, 0);
}

TEST_F(Shell, TheSoakReadsCountsAsWeftDoes) {
  EXPECT_EQ(run("weft-soak --cycles 1.5").status, 2);
  if (rtl_is_built("tiny")) {
    const Outcome outcome = run("weft-soak --cycles 2e3 --seed 0x10");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, run("weft-soak --cycles 2000 --seed 16").out);
  }
}

TEST_F(Collective, SaysWhichCheckRan) {
  EXPECT_THAT(run(kSmall).out, testing::ContainsRegex("verified, by comparing the data +yes"));
  EXPECT_THAT(run(fmt::format("{} --set check.kind=addresses", kSmall)).out,
              testing::ContainsRegex("verified, by comparing each address +yes"));
  const auto check = [&](std::string_view flags) {
    return run_json(fmt::format("{} {}", kSmall, flags)).at("settings").at("check.kind");
  };
  EXPECT_EQ(check(""), "data");
  EXPECT_EQ(check("--set check.data_limit=100kB"), "addresses");
  EXPECT_EQ(check("--set check.kind=addresses"), "addresses");
}

TEST_F(Collective, TheTableShowsTheFiguresOfTheJson) {
  const value result = run_json(kSmall).at("result");
  const std::string table = run(fmt::format("{} | tr -s ' ' | tr -d ,", kSmall)).out;
  const auto shows = [&](std::string_view label, const value& figure) {
    return HasSubstr(fmt::format("\n {} {} ", label, std::llround(figure.to_number<double>())));
  };
  EXPECT_THAT(table, AllOf(shows("time", result.at("time_ns")),
                           shows("median", result.at("round_trip").at("p50_ns")),
                           shows("99th percentile", result.at("round_trip").at("p99_ns")),
                           shows("L1 hit", result.at("mmu").at("l1_hits")),
                           shows("L1 miss", result.at("mmu").at("l1_misses"))));
  EXPECT_THAT(table, HasSubstr(fmt::format("slowdown {:.3f}", result.at("slowdown").as_double())));
  EXPECT_THAT(table, HasSubstr(fmt::format("spent translating {:.1f}",
                                           100 * result.at("translation_share").as_double())));
}

TEST_F(Collective, DrawsItsProgressOnATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
    GTEST_SKIP() << "there is no pseudo-terminal";
  }
  const Outcome outcome =
      run(fmt::format("weft collective alltoall --json 2>{}", ptsname(terminal)));
  std::array<char, 4096> drawn{};
  EXPECT_GT(::read(terminal, drawn.data(), drawn.size() - 1), 0);
  close(terminal);
  EXPECT_THAT(drawn.data(), AllOf(StartsWith("\r["), HasSubstr("%"), testing::EndsWith(" \r")));
  EXPECT_THAT(outcome.out, StartsWith("{"));
}

TEST_F(Collective, AProgramThatComputesTheWrongThingFailsItsCheck) {
  write_changed("ring_allreduce.xml", "\"rrcs\"", "\"rcs\"");
  const Outcome outcome = run("weft collective ring_allreduce.xml --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("ring_allreduce.xml:8: rank 0, thread block 0, step 2"));
}

TEST_F(Collective, AProgramThatCannotFinishSaysWhoWaits) {
  write_changed("ring_allreduce.xml", R"(depid="-1" deps="-1")", R"(depid="0" deps="4")");
  const Outcome outcome = run("weft collective ring_allreduce.xml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("ring_allreduce.xml:6: rank 0"), HasSubstr("wait")));
}

TEST_F(Collective, EveryPublishedProgramRunsAndVerifies) {
  const std::filesystem::path folder = test_data("msccl");
  if (folder.empty()) {
    GTEST_SKIP() << "WEFT_TEST_DATA is not set";
  }
  ASSERT_FALSE(std::filesystem::is_empty(folder));
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string command = fmt::format("weft collective '{}'", entry.path().string());
    SCOPED_TRACE(command);
    // One was written for Microsoft's runtime, which needs fewer attributes.
    EXPECT_THAT(run(command).err,
                testing::AnyOf("", testing::EndsWith("outofplace, minBytes, maxBytes\n")));
    EXPECT_EQ(run_json(command + " --size 1MiB 2>/dev/null").at("result").at("verified"), true);
    const std::string small = command + " --size 77777 --config tiny 2>/dev/null";
    const value result = run_json(small).at("result");
    EXPECT_EQ(result.at("verified"), true);
    if (rtl_is_built("tiny")) {
      EXPECT_EQ(run_json(small + " --engine lockstep").at("result"), result);
    }
  }
}

}  // namespace
}  // namespace weft::cli
