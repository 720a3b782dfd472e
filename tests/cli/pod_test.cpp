#include <fmt/format.h>

#include <boost/json.hpp>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;

/// It fits the `tiny` blocks, and no two of its clocks have the same edges.
constexpr std::string_view kSmallPod = R"(format = 1
command = "pod"
gpus_per_rack = 3
delta = "2us"
pod.clock = "800MHz"
nic.clock = "125MHz"
ocs.clock = "200MHz"
tables.page_size = "4KiB"
[job.a]
rack_ids = [0, 2]
gpus_per_rack = 2
iterations = 2
compute = "5us"
alltoall_size = "20KiB"
allreduce_size = 10001
checkpoint_size = "9KiB"
[job.b]
iterations = 2
compute = "7us"
allreduce_size = "30KiB"
)";

class PodCommand : public Shell {
 protected:
  double time_of(const std::string& flags) {
    return run_json("weft run examples/pod.toml --set check.data_limit=0 " + flags)
        .at_pointer("/result/time_ns")
        .to_number<double>();
  }
};

TEST_F(PodCommand, AllThreeEnginesGiveOneResult) {
  write("small.toml", kSmallPod);
  for (const auto& [config, protocol] :
       {std::pair("tiny", "fixed"), {"fpga", "dcqcn"}, {"fpga", "homa"}, {"paper", "swift"}}) {
    if (!rtl_is_built(config) || !nic_rtl_is_built(config) || !ocs_rtl_is_built(config)) {
      GTEST_SKIP() << "this build lacks the RTL of " << config;
    }
    const std::string command = std::string("weft run small.toml --set config=") + config +
                                " --set protocol=" + protocol + " --engine ";
    const boost::json::value model = run_json(command + "model", kIdleGpus).at("result");
    EXPECT_EQ(model.at("verified"), true);
    for (const char* counter : {"/mmu/l1_misses", "/nic/grants", "/ocs/reconfigurations"}) {
      EXPECT_GT(model.at_pointer(counter).to_number<double>(), 0) << counter;
    }
    EXPECT_EQ(run_json(command + "rtl", kIdleGpus).at("result"), model);
    EXPECT_EQ(run_json(command + "lockstep", kIdleGpus).at("result"), model);
  }
}

/// Two jobs that train `model` across one uplink.
std::string two_models(std::string_view model, unsigned iterations, unsigned batch,
                       unsigned sequence) {
  std::string command =
      "weft pod --fabric fat-tree --racks 2 --protocol dctcp --set gpus_per_rack=2 "
      "--set network.oversubscription=2 --set network.link_rate=50Gbps "
      "--set network.round_trip=12us --set job.b.start=30us";
  for (const char job : {'a', 'b'}) {
    command += fmt::format(
        " --set job.{0}.model={1} --set job.{0}.gpus=2 --set job.{0}.gpus_per_rack=1 "
        "--set job.{0}.batch={4} --set job.{0}.zero=1 --set job.{0}.iterations={2} "
        "--set job.{0}.sequence={3}",
        job, model, iterations, sequence, batch);
  }
  return command;
}

TEST_F(PodCommand, TwoModelsGainAlikeFromPrioritiesWithFlowsAndWithPackets) {
  const auto slowdown = [&](std::string_view fidelity, std::string_view setting) {
    return run_json(fmt::format("{} --fidelity {} --set {}=true",
                                two_models("examples/tiny_model.json", 8, 32, 4096), fidelity,
                                setting))
        .at_pointer("/result/jobs/1/slowdown")
        .to_number<double>();
  };
  const double plain = slowdown("packet", "plain");
  const double ranked = slowdown("packet", "mlcc.priorities");
  EXPECT_LT(ranked, plain - 0.05);
  EXPECT_NEAR(slowdown("flow", "plain"), plain, 0.05);
  EXPECT_NEAR(slowdown("flow", "mlcc.priorities"), ranked, 0.05);
}

TEST_F(PodCommand, TwoModelsGiveTheModelsResultInLockstep) {
  write("small.json", R"({"model_type": "llama", "hidden_size": 128, "intermediate_size": 256,
      "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 256})");
  const std::string pod = two_models("small.json", 3, 2, 128) + " --config fpga --fidelity packet";
  const boost::json::value plain = run_json(pod + " --set plain=true").at("result");
  for (const char* way : {"", " --set mlcc.priorities=true --set mlcc.reference=2MB"}) {
    const boost::json::value model = run_json(pod + way).at("result");
    EXPECT_GT(model.at_pointer("/nic/cuts").to_number<int>(), 0);
    EXPECT_NE(model, plain);
    if (!rtl_is_built("fpga") || !nic_rtl_is_built("fpga")) {
      GTEST_SKIP() << "this build lacks the RTL of fpga";
    }
    EXPECT_EQ(run_json(pod + way + " --engine lockstep").at("result"), model);
  }
}

TEST_F(PodCommand, EachBlockCanLengthenTheExample) {
  const double usual = time_of("");
  for (const char* change :
       {"pod.table_read_latency=2us", "nic.flow_rate_cap=100Gbps", "delta=20us"}) {
    EXPECT_GT(time_of(std::string("--set ") + change), usual) << change;
  }
}

TEST_F(PodCommand, AJobsMatrixGivesItsBytes) {
  write("m.csv", "0,5,700\n90000,0,0\n3,0,11\n");
  const boost::json::value job =
      run_json("weft pod --set job.x.alltoall_matrix=m.csv --set job.x.iterations=2", kIdleGpus)
          .at_pointer("/result/jobs/0");
  EXPECT_EQ(job.at("between_racks_bytes"), 2 * (5 + 700 + 90000 + 3));
  EXPECT_EQ(job.at("in_racks_bytes"), 0);
  expect_refusal("weft pod --racks 2 --set job.x.alltoall_matrix=m.csv", "3 rows; allowed: 2");
}

TEST_F(PodCommand, TheTableSaysWhatDiffersFromWhatWasAsked) {
  const auto [status, out, err] =
      run("weft pod --delta 1ns --set job.x.checkpoint_size=1 --set job.x.checkpoint_every=4");
  EXPECT_THAT(out, testing::ContainsRegex("delta, in whole ticks +0.3 us"));
  EXPECT_THAT(err, HasSubstr("job x ends before its first checkpoint"));
}

TEST_F(PodCommand, BadInputGetsOneMessage) {
  expect_refusal("weft pod", "the pod has no job");
  expect_refusal("weft pod --set job.x.alreduce_size=1MiB", "job.x.allreduce_size");
  expect_refusal("weft pod --set job.x.start=0s --set network.topology=ring", "no effect");
  expect_refusal("weft pod --racks 4 --config tiny --set job.x.start=0s", "up to 3 racks");
  expect_refusal("weft pod --racks 100 --gpus-per-rack 11 --fidelity packet --set job.x.start=0s",
                 "1024");
}

}  // namespace
}  // namespace weft::cli
