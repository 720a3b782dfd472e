// Machines, their libraries' collectives, and `weft calibrate`.

#include <fmt/format.h>

#include <boost/json.hpp>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::HasSubstr;

/// Round figures. A step in its rack takes 1 us, and a GPU sends 100 GB/s.
constexpr std::string_view kPlainMachine = R"(
fabric = "rail"
rack = {gpus = 4, rate = "200GB/s"}
network = {link_rate = "80Gbps", round_trip = "3us"}
pod = {link_latency = "0s", switch_latency = "950ns", local_fabric_latency = "0s", memory_latency = "0s"}
[library]
copy_rate = "1000GB/s"
fabric_share = 1
simple = {launch = "10us", step = "0s", fabric_step = "0s", share = 0.5}
ll.launch = "1ms"
ll128.launch = "1ms"
)";

class Machines : public Shell {
 protected:
  double figure(std::string_view command, std::string_view key = "time_ns") const {
    return run_json(command).at("result").at(key).to_number<double>();
  }
  std::string chosen(const std::string& flags) const {
    const js::value call = run_json("weft collective " + flags).at_pointer("/result/operations/0");
    return fmt::format("{} {}", call.at("algorithm").as_string().c_str(),
                       call.at("protocol").as_string().c_str());
  }
};

TEST_F(Machines, ARingTakesWhatIsWorkedByHand) {
  write("m.toml", kPlainMachine);
  const std::string command = "weft collective allreduce --machine m.toml --gpus 4 --size 4MB";
  // The launch, six steps, 6 MB on the links, and a copy of 1 MB.
  EXPECT_NEAR(figure(command), 10'000 + 6000 + 60'000 + 1000, 200);
  EXPECT_NEAR(figure(command, "algbw_bytes_per_s"), 4e6 / 77e-6, 2e8);
  EXPECT_NEAR(figure(command, "busbw_bytes_per_s") / figure(command, "algbw_bytes_per_s"), 1.5,
              1e-9);
}

TEST_F(Machines, ARingAcrossRacksUsesEveryNic) {
  write("m.toml", kPlainMachine);
  // 7/8 of 320 MB leave each rack, over four links of 10 GB/s.
  EXPECT_NEAR(figure("weft collective allgather --machine m.toml --gpus 8 --size 320MB"), 7'060'000,
              10'000);
}

TEST_F(Machines, TheLibraryPicksByTheSize) {
  EXPECT_EQ(chosen("allreduce --machine dgx-h100 --gpus 8 --size 1KiB"), "ring ll");
  EXPECT_EQ(chosen("allreduce --machine dgx-h100 --gpus 8 --size 8GiB"), "switch switch");
  EXPECT_EQ(chosen("allreduce --machine dgx-a100 --gpus 8 --size 8GiB"), "ring simple");
  EXPECT_EQ(chosen("allreduce --machine dgx-a100 --gpus 1024 --size 1KiB"), "tree ll");
}

TEST_F(Machines, AutoIsAsFastAsEachAlgorithm) {
  for (const char* size : {"4KiB", "1MiB", "256MiB"}) {
    const std::string command =
        fmt::format("weft collective allreduce --machine dgx-h100 --gpus 216 --size {}", size);
    const double fastest = figure(command + " --algorithm auto");
    for (const char* algorithm : {"ring", "tree", "hierarchical", "switch", "all-pairs",
                                  "rails-trivance-latency", "rails-trivance-bandwidth"}) {
      EXPECT_LT(fastest, 1.05 * figure(command + " --algorithm " + algorithm)) << size << algorithm;
    }
  }
}

TEST_F(Machines, EachAlgorithmAddsRealBytesAroundFailedLinks) {
  for (const char* algorithm : {"ring", "tree", "hierarchical", "switch", "rails-trivance-latency",
                                "rails-trivance-bandwidth"}) {
    const js::value whole = run_json(fmt::format(
        "weft collective allreduce --machine dgx-h100 --gpus 15 --gpus-per-rack 3 --size 100004 "
        "--fidelity packet --fail 2 --algorithm {}",
        algorithm));
    EXPECT_EQ(whole.at_pointer("/result/verified"), true) << algorithm;
    EXPECT_EQ(whole.at_pointer("/settings/check.kind"), "data");
  }
}

TEST_F(Machines, TheCallIsARepeatedOneAtBothFidelities) {
  for (const char* fidelity : {"flow", "packet"}) {
    const std::string command =
        fmt::format("weft collective alltoall --machine dgx-h100 --gpus 8 --fidelity {}", fidelity);
    EXPECT_NEAR(figure(command) - figure(command, "ideal_time_ns"), 51, 10) << fidelity;
  }
}

TEST_F(Machines, GpusFillRacksEquallyAndAFlagOverridesTheMachine) {
  const auto setting = [&](const std::string& flags, std::string_view name) {
    return js::parse(run("weft collective allgather --json --machine gb200-nvl72 " + flags).out)
        .at("settings")
        .at(name);
  };
  EXPECT_EQ(setting("--gpus 256", "gpus_per_rack"), 64);
  EXPECT_EQ(setting("--gpus 144", "gpus_per_rack"), 72);
  EXPECT_EQ(setting("--gpus 73", "gpus_per_rack"), 72);
  EXPECT_EQ(setting("--gpus 144", "fabric"), "rail");
  EXPECT_EQ(setting("--gpus 144 --fabric fat-tree", "fabric"), "fat-tree");
}

TEST_F(Machines, AResultRepeatsAndFollowsAnotherMachine) {
  const std::string command = "weft collective allreduce --gpus 16 --size 64MiB";
  expect_settings_repeat(command + " --machine dgx-a100");
  ASSERT_EQ(run(command + " --machine dgx-a100 --json >r.json").status, 0);
  EXPECT_EQ(figure("weft run r.json --machine dgx-b200"), figure(command + " --machine dgx-b200"));
}

TEST_F(Machines, ABadOneGetsItsFileAndLine) {
  const std::string command = "weft collective allreduce --machine ";
  expect_refusal(command + "dgx-h10", "did you mean 'dgx-h100'");
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\nrack.rat = '1GB/s'",
            "m.toml:2: there is no setting 'rack.rat' (did you mean 'rack.rate'?)"},
           {"library.ll.share = 2", "m.toml:1: library.ll.share is '2'"},
           {R"("rack.gpus\n" = 0)", "m.toml:1: rack.gpus is '0'"},
           {"batch = 2", "m.toml:1: batch is of a run, not of a machine"},
           {"format = 2", "m.toml:1: format is '2'"},
           {"# nothing", "m.toml: the file has no setting"}}) {
    write("m.toml", text);
    expect_refusal(command + "m.toml", message);
  }
  write("m.toml", kPlainMachine);
  expect_refusal(command + "m.toml --report m.toml", "m.toml");
  EXPECT_EQ(read("m.toml"), kPlainMachine);
  expect_refusal("weft collective allgather --algorithm tree", "tree does no allgather");
  expect_refusal(command + "dgx-a100 --algorithm switch", "switch cannot add");
}

class Calibrate : public Machines {
 protected:
  js::value rows_after(const std::string& edit, std::string_view warning = {}) const {
    EXPECT_EQ(run(edit + " <examples/nccl.log >a.log").status, 0);
    return run_json("weft calibrate a.log --out m.toml", warning).at_pointer("/result/rows");
  }
};

TEST_F(Calibrate, TheMachineThatItWritesGivesTheTimesThatItReports) {
  const js::value fit = run_json("weft calibrate examples/nccl.log --out m.toml").at("result");
  EXPECT_LT(fit.at("mean_error").to_number<double>(), 0.05);
  EXPECT_GE(fit.at("max_error").to_number<double>(), fit.at("mean_error").to_number<double>());
  const std::string command = "weft collective allreduce --gpus 4 --size 1KiB --machine ";
  EXPECT_EQ(figure(command + "m.toml"), fit.at_pointer("/rows/0/time_ns").to_number<double>());
  EXPECT_NEAR(figure(command + "m.toml"), 12'000, 600);
  EXPECT_LT(figure(command + "dgx-h100"), 11'000);
}

TEST_F(Calibrate, ReadsLogsAsTheyAreSaved) {
  const js::value clean = rows_after("cat");
  ASSERT_EQ(clean.as_array().size(), 11);
  for (const char* edit :
       {"sed 's/^/[1,0]<stdout>:/;s/$/\\r/'",
        "sed 's/^/ 0: /;s/$/\\nnode0:7:7 [0] NCCL INFO Channel 00 : 0 -> 1 via P2P/'",
        "sed '/Collective test/d;s/ Group  0//;s/   -1 / /'"}) {
    EXPECT_EQ(rows_after(edit), clean) << edit;
  }
}

TEST_F(Calibrate, TakesSeveralTestsAndSaysWhatItLeavesOut) {
  EXPECT_EQ(rows_after("{ cat; sed s/all_reduce/broadcast/ examples/nccl.log; "
                       "sed 's/all_reduce/all_gather/;s/^ *4096 .*/4096 1024 float none -1node0 "
                       "NCCL INFO/' examples/nccl.log; }",
                       "left out")
                .as_array()
                .size(),
            21);
}

TEST_F(Calibrate, BadInputGetsOneErrorAndNoFile) {
  for (const auto& [edit, message] : std::vector<std::pair<std::string, std::string>>{
           {"grep '#'", "a.log: found no table of times"},
           {"grep -v 'Rank  1'", "some Rank lines before this table are missing"},
           {"grep -v Rank", "no Rank lines come before this table"},
           {"sed 's/   12.01 /  0.0120 /'", "a.log:14: 1024 bytes in 0.012 us do not make"},
           {"awk '/Collective test/ { next } $3 == \"float\" { $4 = \"none\"; $8 /= 2 } 1'",
            "allgather or alltoall"}}) {
    expect_refusal(edit + " <examples/nccl.log >a.log; weft calibrate a.log --out m.toml", message);
    EXPECT_THAT(files(), testing::ElementsAre("a.log"));
  }
  expect_refusal("weft calibrate a.log", "--out is missing");
  expect_refusal("weft calibrate a.log --out a.log", "a.log");
}

TEST_F(Calibrate, FitsRealLogs) {
  const std::filesystem::path folder = test_data("measured");
  if (folder.empty()) {
    GTEST_SKIP() << "WEFT_TEST_DATA is not set";
  }
  const js::value fit =
      run_json(fmt::format("weft calibrate '{}'/*.log --out m.toml", folder.string()),
               "another collective")
          .at("result");
  EXPECT_EQ(fit.at("rows").as_array().size(), 80);
  EXPECT_LT(fit.at("mean_error").to_number<double>(), 0.05);
  EXPECT_THAT(read("m.toml"), HasSubstr("rack.rate = \"450GB/s\""));
}

}  // namespace
}  // namespace weft::cli
