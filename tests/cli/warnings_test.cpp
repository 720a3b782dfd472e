// What a run says of all that it was given and did not use, or found changed.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string kMlcc = "weft mlcc --iteration 100us --iterations 2";

class Warning : public Shell {
 protected:
  /// Those of the JSON, which standard error must have too.
  [[nodiscard]] std::vector<std::string> of(const std::string& command) const {
    const Outcome outcome = run(command + " --json");
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    auto warnings =
        js::value_to<std::vector<std::string>>(js::parse(outcome.out).at("run").at("warnings"));
    std::string printed;
    for (const std::string& warning : warnings) {
      printed += fmt::format("weft: warning: {}\n", warning);
    }
    EXPECT_EQ(outcome.err, printed);
    return warnings;
  }
};

TEST_F(Warning, NamesAnotherProtocolsConstant) {
  EXPECT_THAT(of(kMlcc + " --protocol dctcp --set swift.target=40us --set dctcp.gain=0.1"),
              ElementsAre("swift.target is '40us', and has no effect: this run does not read it"));
  EXPECT_THAT(of("weft run examples/pod.toml --set cubic.c=1"),
              ElementsAre(StartsWith("cubic.c is")));
}

TEST_F(Warning, NamesASettingWhoseFeatureIsOff) {
  EXPECT_THAT(of(kMlcc + " --plain --set mlcc.slope=1 --set straggler.delay=0.5"),
              ElementsAre(StartsWith("straggler.delay is"), StartsWith("mlcc.slope is")));
  EXPECT_THAT(of(kMlcc + " --compare --set mlcc.slope=1"), IsEmpty());
  const std::string collective = "weft collective allgather --gpus 2 --size 4KiB";
  EXPECT_THAT(of(collective + " --set warm.lead=5us"), ElementsAre(StartsWith("warm.lead is")));
  EXPECT_THAT(of(collective + " --set warm.lead=5us --warm prefetch"), IsEmpty());
}

TEST_F(Warning, NamesAFlagThatAJobsSettingOverrides) {
  EXPECT_THAT(of(kMlcc + " --duty 0.2 --set job.duty=0.3,0.4"), ElementsAre(StartsWith("duty is")));
  EXPECT_THAT(of("weft pod --gpus-per-rack 1 --set job.a.allreduce_size=4KiB --set "
                 "job.a.flow_rate_cap=1Gbps --set nic.flow_rate_cap=2Gbps"),
              ElementsAre(StartsWith("nic.flow_rate_cap is")));
}

TEST_F(Warning, NamesAUnitInAnyComment) {
  for (const char* table :
       {"src,dst,size # MB\n0,1,8\n1,0,16\n", "src,dst,size\n0,1,8\n1,0,16 // MB\n",
        "src,dst,size\n# sizes in MB\n0,1,8\n1,0,16\n", "0,1\n2,0\n# all values in MB\n"}) {
    write("m.csv", table);
    EXPECT_THAT(of("weft ocs m.csv"), ElementsAre(HasSubstr("'MB' here is not applied"))) << table;
  }
  write("m.csv", ",GPU #0,GPU #1,GPU #2\nGPU #0,,1,2\nGPU #1,2,,3\nGPU #2,4,5,\n");
  EXPECT_THAT(of("weft ocs m.csv --matrix-out plain.csv"), IsEmpty());
  EXPECT_EQ(read("plain.csv"), "0,1,2\n2,0,3\n4,5,0\n");
}

TEST_F(Warning, NamesAFlowThatMayBeATotal) {
  write("f.csv", "video,1Gbps,1500\naudio,2Gbps,1500\nSumme,3Gbps,1500\n");
  EXPECT_THAT(of("weft pace f.csv --duration 1us"), ElementsAre(HasSubstr("f.csv:3: 'Summe' has")));
  write("f.csv", "Total,3Gbps,1500\nvideo,1Gbps,1500\naudio,2Gbps,1500\n");
  expect_refusal("weft pace f.csv", "f.csv:1: 'Total' holds the sums");
}

TEST_F(Warning, NamesASeedWhenNothingIsDrawn) {
  const std::string fleet = "weft checkpoint --compute 10 --write 1 --seed 2";
  for (const std::string& command : {fleet, fleet + " --jitter 1 --plan",
                                     std::string("weft ocs examples/demand.csv --seed 2")}) {
    EXPECT_THAT(of(command), ElementsAre(StartsWith("seed is '2'")));
  }
  EXPECT_THAT(of(fleet + " --jitter 1"), IsEmpty());
  EXPECT_THAT(of(fleet + " --start random"), IsEmpty());
}

TEST_F(Warning, NamesADcqcnMaximumThatHoldsALoneJobBack) {
  const js::value json = run_json(
      "weft mlcc --jobs 1 --iteration 1ms --duty 0.5 --iterations 2 --protocol dcqcn --set "
      "dcqcn.maximum=10Gbps",
      "dcqcn.maximum is 10Gbps, which starves the link");
  // Half of the iteration takes five times as long.
  EXPECT_NEAR(json.at("result").at("slowdown").to_number<double>(), 3, 0.03);
}

TEST_F(Warning, NamesAnEngineWithNoBlockToRun) {
  EXPECT_THAT(of("weft ocs examples/demand.csv --algorithm less --engine rtl"),
              ElementsAre(StartsWith("the engine is rtl, and has no effect")));
}

TEST_F(Warning, NamesASizeThatHadToGrow) {
  EXPECT_THAT(of("weft ocs examples/demand.csv --set ocs.ports=4"),
              ElementsAre("ocs.ports is 4, too few for this matrix; the run takes 6"));
}

TEST_F(Warning, CountsThePodsIdleGpus) {
  EXPECT_THAT(of("weft pod --racks 2 --set job.a.allreduce_size=4KiB"),
              ElementsAre(StartsWith("6 of the pod's 8 GPUs are in no job")));
  EXPECT_THAT(of("weft run examples/pod.toml"), IsEmpty());
}

TEST_F(Warning, IsNotGivenForTheDefaultsThatAResultRepeats) {
  ASSERT_EQ(run(kMlcc + " --set job.duty=0.3 --set swift.beta=0.5 --json >r.json").status, 0);
  EXPECT_THAT(of("weft run r.json"), ElementsAre(StartsWith("swift.beta is '0.5'")));
  EXPECT_THAT(of("weft run r.json --protocol swift --plain"), IsEmpty());
  EXPECT_THAT(of("weft run r.json --set swift.beta=0.8"), ElementsAre(StartsWith("swift.beta is")));

  ASSERT_EQ(run("weft collective allreduce --torus 3 --size 1KiB --json >r.json").status, 0);
  EXPECT_THAT(of("weft run r.json --fidelity step"), IsEmpty());
}

// Its constants are the defaults of its day, and only the one that does harm is named.
TEST_F(Warning, IsNotGivenForWhatAPodOfFormat1LeavesUnread) {
  const std::string stored = WEFT_SOURCE_DIR "/tests/cli/format1/pod.json";
  const js::value again = run_json("weft run " + stored, "switch.ecn_max is 20kB, which starves");
  const js::value before = js::parse(contents(stored));
  // That version paid δ three times, where this one pays it once.
  EXPECT_NEAR(again.at_pointer("/result/time_ns").as_double(),
              before.at_pointer("/result/time_ns").as_double() - 2 * 10'168, 3000);
  EXPECT_EQ(again.at_pointer("/result/verified"), true);
}

TEST_F(Warning, IsGivenForADefaultThatWasWrittenByHand) {
  write("s.toml", "format = 1\ncommand = 'collective'\nprogram = 'allgather'\nwarm.pages = 2\n");
  EXPECT_THAT(of("weft run s.toml --size 4KiB"), ElementsAre(StartsWith("warm.pages is '2'")));
}

TEST_F(Warning, StandsInTheReportAsText) {
  write("<b>.csv", "0,1\n1,0\n");
  ASSERT_EQ(run("weft ocs '<b>.csv' --json >r.json").status, 0);
  write("<b>.csv", "0,2\n1,0\n");
  ASSERT_EQ(run("weft run r.json --report r.html").status, 0);
  EXPECT_THAT(read("r.html"), testing::ContainsRegex("Warning: [^<]*&#60;b&#62;.csv has changed"));
}

TEST_F(Warning, SaysThatAnInputOrTheVersionHasChanged) {
  write("m.csv", "0,1\n1,0\n");
  js::value result = run_json("weft ocs m.csv");
  const js::object& sums = result.at("run").at("crc32").as_object();
  ASSERT_EQ(sums.size(), 1);
  EXPECT_EQ(sums.begin()->key(), result.at("settings").at("matrix").as_string());
  EXPECT_EQ(sums.begin()->value(), 725085432);
  EXPECT_EQ(run("weft --version").out,
            fmt::format("weft {}\n", result.at("run").at("version").as_string().c_str()));
  write("r.json", js::serialize(result));
  EXPECT_THAT(of("weft run r.json"), IsEmpty());

  write("m.csv", "0,2\n1,0\n");
  EXPECT_THAT(of("weft run r.json"), ElementsAre(HasSubstr("m.csv has changed since r.json")));
  write("m.csv", "0,1\n1,0\n");
  result.at("run").at("version") = "9.9.9";
  write("r.json", js::serialize(result));
  EXPECT_THAT(of("weft run r.json"), ElementsAre(StartsWith("r.json was made by Weft '9.9.9'")));
}

TEST_F(Warning, SaysThatATraceHasChanged) {
  ASSERT_EQ(run("cp -r examples/trace t && weft replay t --json >r.json").status, 0);
  EXPECT_EQ(js::parse(read("r.json")).at("run").at("crc32").as_object().size(), 4);
  ASSERT_EQ(run("gzip t/step.2.et && mv t/step.2.et.gz t/step.2.et").status, 0);
  EXPECT_THAT(of("weft run r.json"), ElementsAre(HasSubstr("step.2.et has changed")));
}

TEST_F(Warning, NamesAChangeThatNoClaimReads) {
  EXPECT_THAT(of("weft repro translation.share --set swift.beta=0.5 --seed 2"),
              ElementsAre(StartsWith("swift.beta has no effect")));
}

}  // namespace
}  // namespace weft::cli
