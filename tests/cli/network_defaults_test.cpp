#include <fmt/format.h>

#include <boost/json/parse.hpp>

#include "sw/driver/nic_settings.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::value;
using testing::HasSubstr;

constexpr std::string_view kLoneJob = "weft mlcc --jobs 1 --iteration 2ms --iterations 2";
constexpr std::string_view kPod = "weft run examples/pod.toml --set check.data_limit=0";

double number(const value& run, std::string_view key) {
  return run.at("result").at(key).to_number<double>();
}

class NetworkDefaults : public Shell {
 protected:
  /// The value must be warned of, and the one that the warning offers must be quicker by 1.15.
  void expect_starved(const std::string& command, std::string_view name, std::string_view given,
                      std::string_view time) const {
    const Outcome starved = run(fmt::format("{} --set {}={} --json", command, name, given));
    ASSERT_EQ(starved.status, 0) << starved.err;
    const value slow = boost::json::parse(starved.out);
    const std::string warning(slow.at("run").at("warnings").at(0).as_string());
    EXPECT_THAT(warning, HasSubstr(fmt::format("{} is {}, which starves", name, given)));
    const value cured = run_json(
        fmt::format("{} --set {}={}", command, name, warning.substr(warning.rfind(' ') + 1)));
    EXPECT_GT(number(slow, time), 1.15 * number(cured, time)) << warning;
  }
};

TEST_F(NetworkDefaults, AValueThatStarvesTheLinkIsNamedWithOneThatDoesNot) {
  for (const auto& [protocol, name, given] :
       std::vector<std::array<std::string_view, 3>>{{"swift", "swift.target", "12us"},
                                                    {"swift", "window.maximum", "100"},
                                                    {"reno", "window.maximum", "100"},
                                                    {"homa", "homa.window", "21"},
                                                    {"homa", "transport.message_size", "8KiB"},
                                                    {"cubic", "switch.buffer", "1kB"},
                                                    {"dctcp", "nic.clock", "50MHz"}}) {
    expect_starved(
        fmt::format("{} --set network.link_rate=400Gbps --protocol {}", kLoneJob, protocol), name,
        given, "slowdown");
  }
  expect_starved(fmt::format("{} --protocol swift --set network.link_rate=400Gbps "
                             "--set network.round_trip=31us --set swift.increase=1",
                             kLoneJob),
                 "window.initial", "10", "slowdown");
}

TEST_F(NetworkDefaults, SoIsOneThatTakesADarkCircuitForCongestion) {
  for (const auto& [protocol, name, given] : std::vector<std::array<std::string_view, 3>>{
           {"reno", "transport.timeout", "20us"}, {"reno", "switch.buffer", "200kB"}}) {
    expect_starved(fmt::format("{} --switches 1 --delta 100us --protocol {}", kPod, protocol), name,
                   given, "time_ns");
  }
}

TEST_F(NetworkDefaults, EveryProtocolKeepsUpWithAFixedRateOverSlowCircuits) {
  for (const std::string_view delta : {"100us", "25ms"}) {
    const auto time = [&](std::string_view protocol) {
      return number(run_json(fmt::format("{} --delta {} --protocol {}", kPod, delta, protocol)),
                    "time_ns");
    };
    const double fixed = time("fixed");
    for (const std::string_view protocol : std::span(driver::kProtocolNames).subspan(1)) {
      EXPECT_LT(time(protocol), 1.15 * fixed) << protocol << " at " << delta;
    }
  }
}

TEST_F(NetworkDefaults, NoPacketIsSentAgainForWaitingItsTurn) {
  const std::string command =
      "weft pod --racks 8 --delta 20us --set check.data_limit=0 --set job.a.iterations=1 --set "
      "job.a.alltoall_size=16MiB";
  EXPECT_LT(number(run_json(command + " --protocol dctcp", kIdleGpus), "time_ns"),
            1.01 * number(run_json(command, kIdleGpus), "time_ns"));
}

TEST_F(NetworkDefaults, ReachCheckpointsToo) {
  const std::string command =
      "weft checkpoint --form packet --compute 18ms --write 2ms --jobs 2 --cycles 2 "
      "--protocol swift --set network.round_trip=31us";
  EXPECT_EQ(run_json(command).at("settings").at("swift.target"), "77500ns");
  EXPECT_THAT(run(command + " --set swift.target=30us").err, HasSubstr("enough: 77500ns"));
}

TEST_F(NetworkDefaults, GiveWayToTheValuesThatAreGiven) {
  const auto settings = [&](std::string_view flags) {
    const Outcome outcome =
        run(fmt::format("{} --set network.link_rate=400Gbps {} --json", kLoneJob, flags));
    return boost::json::parse(outcome.out).at("settings");
  };
  EXPECT_EQ(settings("--set window.maximum=50").at("window.initial"), 50);
  EXPECT_EQ(settings("--protocol dcqcn --set switch.ecn_max=30KB").at("switch.ecn_min"), "30kB");
  EXPECT_EQ(settings("--protocol homa --set transport.message_size=800KB").at("homa.cutoffs"),
            "100kB,200kB,300kB,400kB,500kB,600kB,700kB");
}

TEST_F(NetworkDefaults, FollowAChangeToAStoredResult) {
  write("first.json", run(fmt::format("{} --protocol homa --json", kLoneJob)).out);
  const std::string faster = "--set network.link_rate=400Gbps";
  EXPECT_EQ(run_json("weft run first.json " + faster).at("settings"),
            run_json(fmt::format("{} --protocol homa {}", kLoneJob, faster)).at("settings"));
}

TEST_F(NetworkDefaults, LeaveConnectXAsItsVendorSetsIt) {
  const value used = run_json(fmt::format("{} --protocol dcqcn --set dcqcn.profile=connectx "
                                          "--set network.link_rate=400Gbps",
                                          kLoneJob))
                         .at("settings");
  EXPECT_EQ(used.at("dcqcn.always_sets_target"), false);
  EXPECT_EQ(used.at("dcqcn.minimum"), "1Mbps");
  EXPECT_EQ(used.at("dcqcn.increase"), "5Mbps");
  EXPECT_EQ(used.at("dcqcn.timer"), "300us");
}

}  // namespace
}  // namespace weft::cli
