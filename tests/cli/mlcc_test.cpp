#include <fmt/format.h>

#include "sw/driver/nic_settings.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::value;
using testing::HasSubstr;

std::string mlcc(std::string_view flags) {
  return fmt::format("weft mlcc --iteration 2ms --iterations 6 {}", flags);
}

class MlccCommand : public Shell {
 protected:
  [[nodiscard]] value result(std::string_view flags) const {
    return run_json(mlcc(flags)).at("result");
  }
  [[nodiscard]] value settings(std::string_view flags) const {
    return run_json(mlcc(flags)).at("settings");
  }
};

TEST_F(MlccCommand, GivesEveryIterationOfEveryJob) {
  const value found = result("--protocol dctcp --jobs 3 --duty 30%");
  EXPECT_EQ(found.at("ideal_iteration_ns"), 2'000'000);
  ASSERT_EQ(found.at("jobs").as_array().size(), 3);
  double sum = 0;
  for (const value& job : found.at("jobs").as_array()) {
    ASSERT_EQ(job.at("iteration_ns").as_array().size(), 6);
    for (const value& time : job.at("iteration_ns").as_array()) {
      sum += time.to_number<double>();
    }
  }
  EXPECT_NEAR(sum / 18, found.at("mean_iteration_ns").to_number<double>(), 0.01);
  EXPECT_GT(found.at("marks").to_number<int>(), 0);
  EXPECT_EQ(found.at("drops"), 0);
  EXPECT_EQ(found.at("packets"), found.at("nic").at("grants"));
}

TEST_F(MlccCommand, CompareHoldsBothRuns) {
  value both = result("--compare");
  EXPECT_EQ(both.at("plain"), result("--plain"));
  both.as_object().erase("plain");
  EXPECT_EQ(both, result(""));
  EXPECT_NE(both, result("--plain"));
}

TEST_F(MlccCommand, TheTableShowsTheFiguresOfTheJson) {
  const value both = result("--compare");
  const std::string table = run(mlcc("--compare | tr -s ' ' | tr -d ,")).out;
  const auto row = [&](std::string_view label, std::string_view key, double unit, int decimals) {
    return HasSubstr(fmt::format("\n {} {:.{}f} {:.{}f}", label,
                                 both.at(key).to_number<double>() / unit, decimals,
                                 both.at("plain").at(key).to_number<double>() / unit, decimals));
  };
  EXPECT_THAT(table, AllOf(row("mean iteration ms", "mean_iteration_ns", 1e6, 3),
                           row("99th percentile ms", "p99_iteration_ns", 1e6, 3),
                           row("marks", "marks", 1, 0), row("drops", "drops", 1, 0),
                           row("use of the busiest link %", "link_use", 0.01, 1),
                           HasSubstr("settled at iteration")));
}

TEST_F(MlccCommand, TheTableGivesUnequalJobsRowsOfTheirOwn) {
  const std::string flags = "--set job.iteration=1ms,4ms --duty 0.2";
  const value jobs = run_json(mlcc(flags), "iteration is '2ms'").at("result").at("jobs");
  const std::string table = run(mlcc(flags + " | tr -s ' ' | tr -d ,")).out;
  for (const unsigned job : {0, 1}) {
    double sum = 0;
    for (const value& time : jobs.at(job).at("iteration_ns").as_array()) {
      sum += time.to_number<double>();
    }
    EXPECT_THAT(table, HasSubstr(fmt::format("job {0}: ideal ms {1}.000\n job {0}: mean ms {2:.3f}",
                                             job, 1 + 3 * job, sum / 6e6)));
  }
  EXPECT_THAT(table, Not(HasSubstr("ideal iteration")));
}

TEST_F(MlccCommand, GivesNoTimeForBackgroundTransfersThatThereWereNot) {
  const value none = result("").at("background");
  EXPECT_TRUE(none.at("mean_ns").is_null());
  EXPECT_TRUE(none.at("p99_ns").is_null());
  EXPECT_GT(result("--set background.load=0.2").at("background").at("mean_ns").to_number<double>(),
            0);
}

TEST_F(MlccCommand, ItsSettingsRepeatTheRun) {
  expect_settings_repeat(mlcc("--protocol cubic --jobs 7 --seed 9 --compare"));
  expect_settings_repeat(
      mlcc("--protocol dcqcn --set dcqcn.profile=connectx --set dcqcn.gain=1/64 "
           "--set job.duty=0.2,0.4 --set mlcc.max_bytes=3MB --config fpga"));
}

TEST_F(MlccCommand, TheSeedChoosesTheRun) {
  EXPECT_EQ(result("--seed 2"), result("--seed 2"));
  EXPECT_NE(result("--seed 2"), result("--seed 3"));
}

TEST_F(MlccCommand, ASettingOverridesTheDefaultThatFollowsFromOthers) {
  const value used = settings(
      "--set mlcc.period=20us --set dcqcn.profile=sigcomm --protocol dcqcn "
      "--set network.link_rate=25Gbps --jobs 6");
  EXPECT_EQ(used.at("mlcc.period"), "20us");
  EXPECT_EQ(used.at("dcqcn.alpha_period"), "55us");
  EXPECT_EQ(used.at("transport.cnp_spacing"), "50us");
  EXPECT_EQ(used.at("dcqcn.maximum"), "25Gbps");
  EXPECT_EQ(used.at("mlcc.slope"), 7.8);
  EXPECT_NEAR(used.at("duty").to_number<double>(), 0.15, 1e-12);
  EXPECT_EQ(used.at("nic.clock"), "1GHz");
  EXPECT_FALSE(used.as_object().contains("mmu.stations"));
  EXPECT_FALSE(used.as_object().contains("duration"));
}

TEST_F(MlccCommand, AFactorOfOneIsThePlainProtocol) {
  EXPECT_EQ(result("--set mlcc.slope=0 --set mlcc.intercept=1"), result("--plain"));
}

TEST_F(MlccCommand, PrioritiesTurnPfcOnUnlessMlccIsOff) {
  const std::string flags = "--set mlcc.priorities=true";
  EXPECT_EQ(settings(flags).at("switch.pfc_threshold"), "300kB");
  EXPECT_EQ(result(flags).at("drops"), 0);
  EXPECT_EQ(run_json(mlcc(flags + " --plain"), "mlcc.priorities is 'true'").at("result"),
            result("--plain"));
}

TEST_F(MlccCommand, EveryProtocolGivesTheModelsResultInLockstep) {
  if (!nic_rtl_is_built("fpga")) {
    GTEST_SKIP() << "this build has no RTL for fpga";
  }
  for (const std::string_view protocol : std::span(driver::kProtocolNames).subspan(1)) {
    const std::string command = fmt::format(
        "weft mlcc --protocol {} --iteration 400us --iterations 3 --config fpga --compare",
        protocol);
    const value lockstep = run_json(command + " --engine lockstep");
    EXPECT_EQ(lockstep.at("result"), run_json(command).at("result")) << protocol;
    EXPECT_GT(lockstep.at("run").at("cycles_compared").to_number<int>(), 100'000);
  }
}

TEST_F(MlccCommand, AcksAreMergedAlikeOnEveryEngine) {
  if (!nic_rtl_is_built("tiny")) {
    GTEST_SKIP() << "this build has no RTL for tiny";
  }
  const std::string command =
      "weft mlcc --protocol dctcp --iteration 100us --iterations 3 --config tiny "
      "--set network.packet_size=1000 --set network.link_rate=400Gbps --set job.flows=3";
  const auto result = [&](const char* engine) {
    return run_json(command + engine, "nic.clock is 100MHz").at("result");
  };
  const value model = result("");
  // The block counts what it merges itself, so these were merged by the host too.
  EXPECT_LT(model.at("nic").at("acks").to_number<int>(), model.at("packets").to_number<int>());
  EXPECT_EQ(result(" --engine rtl"), model);
  EXPECT_EQ(result(" --engine lockstep"), model);
}

TEST_F(MlccCommand, RefusesBadInputWithWhatIsAllowed) {
  for (const auto& [flags, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--protocol dcqnc", "did you mean 'dcqcn'"},
           {"--protocol fixed", "reno, cubic, dctcp, dcqcn, swift, homa"},
           {"--jobs 0", "from 1 to 1024"},
           {"--duty 1.5", "--duty is '1.5'; allowed: a number from 0.001 to 1"},
           {"--duty nan", "--duty is 'nan'"},
           {"--plain --compare", "leave out --plain"},
           {"--plain=maybe", "allowed: true, false"},
           {"--plain --set plain=false", "allowed: one value"},
           {"--set mlcc.slope=8", "from -7.999 to 7.999"},
           {"--set window.restrat=on", "did you mean 'window.restart'"},
           {"--set window.maximum=4", "window.initial is 10; allowed: 1 to 4"},
           {"--set network.packet_size=9217", "allowed: 64 to 9216 bytes"},
           {"--set network.link_rate=1Gbps", "is 12us; allowed: at least 98.304us"},
           {"--set network.link_rate=1Gbps", "at 1Gbps (network.link_rate)"},
           {"--set job.parallelism=hybrid", "such as job.workers=4"},
           {"--set job.parallelism=hybrid --set job.workers=5", "a multiple of job.tensor_group"},
           {"--set job.duty=0.1,,0.2", "job.duty is empty"},
           {"--set homa.cutoffs=1,2,3", "7 sizes"},
           {"--set nic.protocols=1", "allowed: fixed"},
           {"--config tiny --set job.flows=4", "nic.flows"},
           {"--set mmu.mshrs=1", "has no effect on `weft mlcc`"},
           {"--engine rtl --waves w.fst --waves-block 4", "allowed: 0 to 3"}}) {
    expect_refusal(mlcc(flags), message);
  }
  EXPECT_THAT(files(), testing::IsEmpty());
}

}  // namespace
}  // namespace weft::cli
