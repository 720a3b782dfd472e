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
