// The engine `fpga` and the self-test, through weft-board-sim and a cable that can go wrong.

#include <fmt/format.h>

#include <boost/json.hpp>
#include <filesystem>
#include <random>

#include "tests/cli/board_rig.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;

constexpr std::string_view kOnBoard = " --config board --engine fpga --device ";

class OnBoard : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    if (!SimulatedBoard::is_built()) {
      GTEST_SKIP() << "this build has no weft-board-sim";
    }
    board_.emplace(path_of("tty"));
  }

  void TearDown() override {
    board_.reset();
    Shell::TearDown();
  }

  void plant(const char* fault) {
    board_.reset();
    board_.emplace(path_of("tty"), fault);
  }

  void expect_models_result(std::string_view command) const {
    SCOPED_TRACE(command);
    const boost::json::value model = run_json(fmt::format("{} --config board", command));
    const boost::json::value board = run_json(fmt::format("{}{}tty", command, kOnBoard));
    EXPECT_EQ(board.at("result"), model.at("result"));
    EXPECT_EQ(board.at("run").at("engine"), "fpga");
  }

  static void expect_failure(const Outcome& outcome, const std::string& message) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  [[nodiscard]] Outcome translate_through(Cable::Fault fault) const {
    const Cable cable(path_of("cable"), path_of("tty"), fault);
    return run(fmt::format("{}{}cable", kTranslateExample, kOnBoard));
  }

 private:
  std::optional<SimulatedBoard> board_;
};

TEST_F(OnBoard, TranslateGivesTheModelsResult) { expect_models_result(kTranslateExample); }

TEST_F(OnBoard, TranslateTakesMoreRequestsThanALaneOrTheTagsHold) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to repeat.
  std::string requests = "address,access\n";
  for (unsigned i = 0; i < 2600; ++i) {
    const std::uint64_t page = random() % 40 == 0 ? random() % 0x400 : 0x10 + random() % 4;
    requests += fmt::format("{:#x},{}\n", page << 12U | random() % 4096, i % 3 ? "read" : "write");
  }
  write("many.csv", requests);
  for (const char* latency : {"10ns", "270ns", "20us"}) {
    expect_models_result(
        fmt::format("weft translate many.csv --memory examples/memory.csv --root 0x80000000 "
                    "--mode sv39x4 --set pod.table_read_latency={}",
                    latency));
  }
}

TEST_F(OnBoard, PaceGivesTheModelsResult) { expect_models_result("weft pace examples/flows.csv"); }

TEST_F(OnBoard, PaceKeepsTheLinesAndTheClocksFractions) {
  for (const char* flags : {"--line-rate 7.777777Gbps --set nic.clock=333MHz", "--line-rate 1Mbps",
                            "--line-rate 800Gbps --set nic.clock=40MHz"}) {
    expect_models_result(fmt::format("weft pace examples/flows.csv --duration 150us {}", flags));
  }
}

TEST_F(OnBoard, OcsGivesTheModelsResult) {
  expect_models_result(
      "weft ocs examples/demand.csv --switches 2 --delta 10us --link-rate 400Gbps");
  expect_models_result("weft ocs --workload moe --ports 8 --switches 4 --delta 1%");
}

TEST_F(OnBoard, TheSelfTestPassesAndKeepsEachBlockAtWork) {
  const boost::json::value result =
      run_json("weft selftest --device tty --cycles 50000").at("result");
  EXPECT_EQ(result.at("cycles"), 150'000);
  EXPECT_EQ(result.at("verified"), true);
  for (const auto& [block, test] : result.at("blocks").as_object()) {
    EXPECT_GT(test.at("results").as_int64(), 100) << block;
  }
}

TEST_F(OnBoard, AFaultInABlockFailsTheSelfTestOfThatBlock) {
  for (const char* faulty : {"mmu", "nic", "ocs"}) {
    plant(faulty);
    const Outcome outcome = run("weft selftest --device tty --cycles 5000 --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("differs from the golden model"));
    const boost::json::value result = boost::json::parse(outcome.out).at("result");
    EXPECT_EQ(result.at("verified"), false);
    for (const auto& [block, test] : result.at("blocks").as_object()) {
      EXPECT_EQ(test.at("verified"), block != faulty) << block;
    }
  }
}

TEST_F(OnBoard, TheResultIsTheBoardsAndNotTheModels) {
  plant("nic");
  const std::string pace = "weft pace examples/flows.csv --duration 100us";
  EXPECT_NE(run_json(fmt::format("{}{}tty", pace, kOnBoard)).at("result"),
            run_json(pace + " --config board").at("result"));
}

TEST_F(OnBoard, LiteXsClientReadsAndWritesTheRegisters) {
  const std::filesystem::path tools = WEFT_SOURCE_DIR "/build/venv/bin";
  if (!std::filesystem::exists(tools / "litex_server")) {
    GTEST_SKIP() << "./run test installs LiteX";
  }
  const Outcome outcome = run(fmt::format(
      "PATH='{}':$PATH '" WEFT_SOURCE_DIR "/tests/cli/litex_session.sh' tty", tools.string()));
  EXPECT_EQ(outcome.out,
            "0x00000000 : 0x57425244\n0x00000008 : 0xcafef00d\n0x00003000 : 0x574f4353\n"
            "0x00003028 : 0x00001234\n")
      << outcome.err;
  expect_models_result(kTranslateExample);
}

TEST_F(OnBoard, ADamagedByteGivesOneErrorAndTheNextRunIsRight) {
  using enum Cable::Mishap;
  for (const Cable::Fault fault :
       {Cable::Fault{kFlipsToHost, 300}, {kFlipsToHost, 2001}, {kFlipsToBoard, 1203}}) {
    expect_failure(translate_through(fault), "check the cable");
  }
  expect_models_result(kTranslateExample);
}

TEST_F(OnBoard, ALostByteGivesOneErrorAndTheNextRunIsRight) {
  using enum Cable::Mishap;
  for (const Cable::Fault fault : {Cable::Fault{kLosesToHost, 700}, {kLosesToBoard, 901}}) {
    expect_failure(translate_through(fault), "check the cable");
  }
  expect_models_result(kTranslateExample);
}

TEST_F(OnBoard, AMishapInTheGreetingIsRetried) {
  using enum Cable::Mishap;
  const std::string right = run(fmt::format("{} --config board", kTranslateExample)).out;
  for (const Cable::Fault fault : {Cable::Fault{kLosesToBoard, 3}, {kFlipsToHost, 6}}) {
    const Outcome outcome = translate_through(fault);
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(outcome.out, testing::StartsWith(right.substr(0, right.find("Where"))));
  }
}

TEST_F(OnBoard, APulledCableGivesOneError) {
  expect_failure(translate_through({Cable::Mishap::kIsPulled, 1500}), "the device is gone");
  expect_models_result(kTranslateExample);
}

TEST_F(OnBoard, AnotherBitstreamGivesOneError) {
  expect_failure(translate_through({Cable::Mishap::kEchoes, 0}), "Weft's board does not answer");
}

TEST_F(OnBoard, ADeviceThatIsInUseIsRefused) {
  expect_refusal("flock tty weft selftest --device tty", "another program is using it");
}

TEST_F(OnBoard, TheSimulatorReplacesNoFile) {
  write("notes", "mine");
  EXPECT_EQ(run("weft-board-sim --link notes").status, 2);
  EXPECT_EQ(run("weft-board-sim --link tty").status, 2);
  EXPECT_EQ(read("notes"), "mine");
  EXPECT_TRUE(std::filesystem::exists(path_of("tty")));
}

class BoardRefusals : public Shell {};

TEST_F(BoardRefusals, NoDeviceIsOpenedUnlessTheUserNamesIt) {
  const std::string pace = "weft pace examples/flows.csv";
  expect_refusal(pace + " --config board --engine fpga", "requires --device");
  expect_refusal(pace + " --device tty", "requires --engine fpga");
  expect_refusal("weft selftest", "--device is missing");
  write("theirs.toml",
        "format = 1\ncommand = 'ocs'\nworkload = 'moe'\nengine = 'fpga'\ndevice = 'tty'\n");
  expect_refusal("weft run theirs.toml", "a file cannot name a device");
}

TEST_F(BoardRefusals, OnlyACommandThatTakesADeviceOffersOne) {
  EXPECT_THAT(run("weft pace --help").out, HasSubstr("--device"));
  EXPECT_THAT(run("weft train --help").out, testing::Not(HasSubstr("--device")));
}

TEST_F(BoardRefusals, WhatIsNoBoardsDevice) {
  write("notes", "mine");
  expect_refusal("weft selftest --device missing", "missing: No such file");
  expect_refusal("weft selftest --device notes", "notes: not a serial device");
  EXPECT_EQ(read("notes"), "mine");
}

TEST_F(BoardRefusals, WhatTheBoardCannotRun) {
  const std::string pace = "weft pace examples/flows.csv";
  expect_refusal(pace + " --engine fpga --device tty", "--config board");
  expect_refusal(fmt::format("{}{}tty --set nic.jobs=2", pace, kOnBoard), "--config board");
  expect_refusal(fmt::format("{}{}tty --waves w.fst", pace, kOnBoard), "--waves");
  expect_refusal(fmt::format("weft ocs --workload alltoall --ports 9{}tty", kOnBoard),
                 "--config fpga fits, on --engine rtl");
  expect_refusal("weft selftest --device tty --cycles 1000", "5000");
  expect_refusal(fmt::format("weft mlcc{}tty", kOnBoard), "translate, pace, ocs");
  expect_refusal("weft sweep examples/allreduce.toml --vary size=1KiB --out o --engine fpga",
                 "one run at a time");
}

}  // namespace
}  // namespace weft::cli
