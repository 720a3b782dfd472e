#include "sw/experiments/translate.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/json/parse.hpp>
#include <sstream>

#include "model/mmu/model.hpp"
#include "tests/cli/shell.hpp"
#include "tests/refusal.hpp"

namespace weft::cli {
namespace {

using boost::json::array;
using boost::json::value;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Translate : public Shell {
 protected:
  [[nodiscard]] value translate(std::string_view requests, std::string_view flags = "") const {
    write("r.csv", requests);
    return run_json(fmt::format(
        "weft translate r.csv --memory examples/memory.csv --root 0x80000000 --mode sv39x4 {}",
        flags));
  }
};

TEST_F(Translate, AnswersTheExampleInRequestOrder) {
  EXPECT_EQ(run_json(kTranslateExample).at("result").at("responses"),
            (array{"0x90001000", "0x90001f00", "0x90007040", "page_fault", "page_fault",
                   "0x9001a100", "0x902abc00", "0x107654300", "page_fault"}));
}

TEST_F(Translate, TakesTheCyclesOfTheTimingContract) {
  // The first request's cycle, the L1, the L2, and a walk of three reads.
  EXPECT_EQ(translate("0x1000,read").at("result").at("cycles"), 1 + 50 + 100 + 3 * (270 + 5) + 7);
  EXPECT_EQ(
      translate("0x1000,read", "--config fpga --set pod.clock=100MHz").at("result").at("cycles"),
      1 + 9 + 22 + 3 * (27 + 5) + 7);
  EXPECT_EQ(translate("address,access").at("result").at("cycles"), 0);
}

TEST_F(Translate, AnswersOneHitACycle) {
  std::string requests;
  for (int i = 0; i < 100'000; ++i) {
    requests += fmt::format("{},write\n", 0x200000 + i % 8192 * 256);
  }
  EXPECT_LE(translate(requests, "--config fpga").at("result").at("cycles").as_int64(), 105'000);
}

TEST_F(Translate, MergesAtThePageSizeThatMostRequestsLandOn) {
  constexpr std::string_view kRequests = "0x1000,read\n0x200000,read\n0x300000,read\n";
  const value chosen = translate(kRequests);
  const value forced = translate(kRequests, "--set tables.merge_size=4KiB");
  EXPECT_EQ(chosen.at("settings").at("tables.merge_size"), "2MiB");
  EXPECT_EQ(chosen.at("result").at("mmu").at("l1_merges"), 1);
  EXPECT_EQ(forced.at("result").at("mmu").at("l1_merges"), 0);
  EXPECT_EQ(forced.at("result").at("responses"), chosen.at("result").at("responses"));
}

TEST_F(Translate, ATableThatPointsAtItselfGivesFaults) {
  write("m.csv", "0,1");
  write("r.csv", "0,read\n0x1000,write\n");
  EXPECT_EQ(run_json("weft translate r.csv --memory m.csv --root 0 --mode sv57x4")
                .at("result")
                .at("responses"),
            (array{"page_fault", "page_fault"}));
}

TEST_F(Translate, ReadsAPipeAndKeepsAnOddFileNameAsText) {
  const Outcome outcome = run(
      "name=$(printf 'a\"\\\\\\tb\\377.csv'); cp examples/memory.csv \"$name\"; echo 4096 read | "
      "weft translate /dev/stdin --memory \"$name\" --root 0x80000000 --mode Sv39x4 --json");
  EXPECT_THAT(outcome.err, testing::HasSubstr("is not UTF-8, so the JSON names it wrongly"));
  const value json = boost::json::parse(outcome.out);
  EXPECT_EQ(json.at("result").at("responses"), array{"0x90001000"});
  EXPECT_THAT(json.at("settings").at("tables.memory").as_string().c_str(),
              testing::EndsWith("/home/a\"\\\tb.csv"));
}

TEST_F(Translate, PredictsTheFaultsOfNarrowAddresses) {
  // Two pages of 1 GiB, the second above 2^32; a pointer above that; and one more such page.
  write("m.csv", "0,0x100000d7\n8,0x400000d7\n16,0x40000001\n32,0x100000d7\n");
  write("r.csv", "4,read\n0x40000004,read\n0x80000004,read\n0x100000004,read\n");
  const std::string command = "weft translate r.csv --memory m.csv --root 0 --mode sv39x4";
  const std::string narrow = command + " --set mmu.npa_bits=32 --set mmu.spa_bits=32";
  EXPECT_EQ(run_json(command).at("result").at("responses"),
            (array{"0x40000004", "0x100000004", "page_fault", "0x40000004"}));
  EXPECT_EQ(run_json(narrow).at("result").at("responses"),
            (array{"0x40000004", "access_fault", "access_fault", "page_fault"}));
  EXPECT_THAT(run(narrow).out, testing::ContainsRegex("page faults +1\n +access faults +2\n"));
}

TEST_F(Translate, EveryCommandSaysWhichAddressWidthIsTooNarrow) {
  const auto refuses = [&](const std::string& command, const char* message) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
  };
  refuses(
      "weft translate examples/requests.csv --memory examples/memory.csv --root 0x100000000 --mode "
      "sv39x4 --set mmu.spa_bits=32",
      "below 2^32");
  for (const char* command :
       {"weft collective alltoall", "weft replay examples/trace", "weft run examples/pod.toml",
        "weft decode examples/tiny_model.json --gpus 2 --batch 1"}) {
    refuses(fmt::format("{} --set mmu.npa_bits=40", command), "mmu.npa_bits is 40; allowed");
  }
  for (const char* fidelity : {"packet", "flow"}) {
    refuses(fmt::format("weft collective alltoall --size 2GiB --set mmu.spa_bits=32 --fidelity {}",
                        fidelity),
            "at least 33");
  }
  EXPECT_EQ(
      run_json("weft collective alltoall --set mmu.npa_bits=41 --set mmu.spa_bits=32").at("result"),
      run_json("weft collective alltoall").at("result"));
}

/// Cycles on `fpga`, over pages of 4 KiB that examples/scattered_pages.sh maps.
class ColdPages : public Shell {
 protected:
  static constexpr std::string_view kNoStreams = "--set mmu.stream_lines=0";
  static constexpr std::string_view kNoLines = "--set mmu.stream_lines=0 --set mmu.line_pages=0";

  void make(unsigned pages, std::string_view pattern = "") const {
    ASSERT_EQ(run(fmt::format("sh examples/scattered_pages.sh {} {}", pages, pattern)).status, 0);
  }
  [[nodiscard]] std::int64_t cycles(std::string_view flags = "") const {
    return run_json(fmt::format("weft translate requests.csv --memory memory.csv --root 0 --mode "
                                "sv57x4 --config fpga {}",
                                flags))
        .at("result")
        .at("cycles")
        .as_int64();
  }
};

TEST_F(ColdPages, AStreamTakesLittleMoreThanACycleARequest) {
  for (const auto& [pages, with_both, with_lines, with_neither] :
       {std::array{256, 5718, 15137, 21010},
        {1024, 18309, 56788, 80696},
        {4096, 69279, 223942, 319622}}) {
    make(pages);
    EXPECT_EQ(cycles(), with_both);
    EXPECT_EQ(cycles(kNoStreams), with_lines);
    EXPECT_EQ(cycles(kNoLines), with_neither);
  }
}

TEST_F(ColdPages, RandomTrafficIsNoSlowerThanWithoutLines) {
  for (const auto& [pages, in_a_row, with_both, with_neither] :
       {std::array{1024, 1, 351921, 683067},
        {1024, 16, 73143, 113427},
        {65536, 1, 2213328, 2228821},
        {65536, 16, 277616, 278902}}) {
    make(pages, std::to_string(in_a_row));
    EXPECT_EQ(cycles(), with_both);
    EXPECT_EQ(cycles(kNoLines), with_neither);
  }
}

TEST(TranslateCheck, CatchesAResponseThatTheTableDoesNotGive) {
  store::SparseMemory memory;
  memory.write_word(SystemAddress(0), 0xd7);
  /// Moves the page as soon as the block starts, which is after the walk in software.
  struct Meddler final : Timeline {
    explicit Meddler(store::SparseMemory& table) : memory(table) {}
    void advance_to(Picoseconds /*time*/) override {
      memory.write_word(SystemAddress(0), 0x100000d7);
    }
    store::SparseMemory& memory;
  } timeline(memory);
  const experiments::TranslateSettings settings{.mode = mmu::TableMode::kSv39x4};
  const std::vector<mmu::Request> requests(1);
  EXPECT_THAT(refusal<CheckFailed>([&] {
                run_translate(requests, memory, settings, *mmu::make_model(settings.mmu), timeline);
              }),
              HasSubstr("request 1 for 0x0 got status 0 and address 0x40000000"));
}

TEST_F(Translate, WavesAppearOnlyWhenTheRunIsGood) {
  if (!rtl_is_built("fpga")) {
    GTEST_SKIP() << "the fpga RTL was not built";
  }
  const std::string command =
      fmt::format("{} --config fpga --engine rtl --waves w.fst", kTranslateExample);
  write("w.fst", "older");
  EXPECT_EQ(run(command + " --set mmu.walkers=7").status, 2);
  EXPECT_EQ(read("w.fst"), "older");
  EXPECT_EQ(run(command).status, 0);
  EXPECT_GT(read("w.fst").size(), 1000);
  EXPECT_THAT(files(), ElementsAre("w.fst"));
}

TEST_F(Translate, AnInterruptedRunLeavesNoWaves) {
  if (!rtl_is_built("fpga")) {
    GTEST_SKIP() << "the fpga RTL was not built";
  }
  const Outcome outcome = run(
      "weft collective alltoall --size 16GiB --gpus 2 --config fpga --engine rtl --waves w.fst &\n"
      "while kill -0 $! && ! test -s w.fst.$!.part; do sleep 0.05; done; kill $!; wait $!");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(files(), IsEmpty());
}

using ModeAndConfig = std::tuple<std::string, std::string>;

class ReferenceTables : public Shell, public testing::WithParamInterface<ModeAndConfig> {
 protected:
  void SetUp() override {
    Shell::SetUp();
    if (folder_.empty()) {
      GTEST_SKIP() << "WEFT_TEST_DATA is not set";
    }
    folder_ /= std::get<0>(GetParam());
  }

  [[nodiscard]] value translate(std::string_view engine) const {
    return run_json(fmt::format(
        "weft translate '{0}/requests.csv' --memory '{0}/memory.csv' --root $(cat '{0}/root.txt') "
        "--mode {1} --config {2} --engine {3}",
        folder_.string(), std::get<0>(GetParam()), std::get<1>(GetParam()), engine));
  }

  [[nodiscard]] std::vector<std::string> expected_responses() const {
    std::istringstream lines(contents(folder_ / "expected.csv"));
    return {++std::istream_iterator<std::string>(lines), {}};
  }

 private:
  std::filesystem::path folder_ = test_data("page_tables");
};

TEST_P(ReferenceTables, TheModelGivesEveryExpectedAnswer) {
  const array responses = translate("model").at("result").at("responses").as_array();
  const std::vector<std::string> expected = expected_responses();
  ASSERT_GT(expected.size(), 0);
  ASSERT_EQ(responses.size(), expected.size());
  for (std::size_t row = 0; row < expected.size(); ++row) {
    ASSERT_EQ(responses[row].as_string(), expected[row]) << "line " << row + 2;
  }
}

TEST_P(ReferenceTables, RtlAndLockstepGiveTheModelsResult) {
  if (!rtl_is_built(std::get<1>(GetParam()))) {
    GTEST_SKIP() << "this RTL was not built";
  }
  const value expected = translate("model").at("result");
  EXPECT_TRUE(translate("rtl").at("result") == expected);
  EXPECT_TRUE(translate("lockstep").at("result") == expected);
}

INSTANTIATE_TEST_SUITE_P(Translate, ReferenceTables,
                         testing::Combine(testing::Values("sv39x4", "sv48x4", "sv57x4"),
                                          testing::Values("tiny", "fpga", "paper")),
                         [](const testing::TestParamInfo<ModeAndConfig>& test) {
                           return std::get<0>(test.param) + '_' + std::get<1>(test.param);
                         });

}  // namespace
}  // namespace weft::cli
