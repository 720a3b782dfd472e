#include <fmt/format.h>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::value;

class PaceCommand : public Shell {};

TEST_F(PaceCommand, GivesEachFlowsBytes) {
  write("f.csv", "rate,packet_bytes\n8Mbps,100\n10 Gb/s,1250\n");
  const value json = run_json("weft pace f.csv --duration 2ms --line-rate 25Gbps");
  const value& flows = json.at("result").at("flows");
  ASSERT_EQ(flows.as_array().size(), 2);
  EXPECT_NEAR(flows.at(0).at("bytes").to_number<double>(), 2000, 100);
  EXPECT_NEAR(flows.at(1).at("bytes").to_number<double>(), 2'500'000, 1250);
  EXPECT_EQ(json.at("result").at("nic").at("doorbells"), 2);
}

TEST_F(PaceCommand, ListsItsOwnSettingsWhichRepeatTheRun) {
  const value settings = run_json("weft pace examples/flows.csv --config fpga").at("settings");
  EXPECT_EQ(
      settings,
      (value{{"format", 1},
             {"command", "pace"},
             {"flows", std::filesystem::canonical(WEFT_SOURCE_DIR "/examples/flows.csv").string()},
             {"duration", "10ms"},
             {"line_rate", "100Gbps"},
             {"pacer.credit", "100ms"},
             {"seed", 1},
             {"encoding", "UTF-8"},
             {"config", "fpga"},
             {"nic.flows", 1024},
             {"nic.jobs", 64},
             {"nic.protocols", 127},
             {"nic.clock", "100MHz"}}));
  expect_settings_repeat(
      "weft pace examples/flows.csv --set nic.clock=250MHz --config fpga --line-rate 40Gbps");
}

TEST_F(PaceCommand, GivesTheSameResultOnEveryEngine) {
  if (!nic_rtl_is_built("fpga")) {
    GTEST_SKIP() << "this build has no RTL for fpga";
  }
  std::string flows;
  for (unsigned i = 0; i < 1000; ++i) {
    flows += fmt::format("{}Mbps,{}\n", 1 + i * i % 190, 64 + i * 37 % 9153);
  }
  write("f.csv", flows);
  for (const std::string_view line : {"100Gbps", "40Gbps"}) {
    const std::string command =
        fmt::format("weft pace f.csv --config fpga --duration 1ms --line-rate {}", line);
    const value result = run_json(command).at("result");
    EXPECT_EQ(run_json(command + " --engine rtl --seed 5").at("result"), result);
    const value lockstep = run_json(command + " --engine lockstep");
    EXPECT_EQ(lockstep.at("result"), result);
    EXPECT_GT(lockstep.at("run").at("cycles_compared").to_number<int>(), 100'000);
  }
  EXPECT_EQ(
      run("weft pace examples/flows.csv --config fpga --duration 1us --engine rtl --waves w.fst")
          .status,
      0);
  EXPECT_GT(read("w.fst").size(), 1000);
}

TEST_F(PaceCommand, RefusesBadInputWithTheAllowedRange) {
  const auto refuses_row = [&](std::string_view row, const std::string& message) {
    write("f.csv", fmt::format("rate,packet_bytes\n1Gbps,64\n{}\n", row));
    expect_refusal("weft pace f.csv", "f.csv:3: " + message);
  };
  refuses_row("999kbps,64", "rate is '999kbps'; allowed: 1Mbps to 1Tbps");
  refuses_row("1.001Tbps,64", "rate is '1.001Tbps'; allowed: 1Mbps to 1Tbps");
  refuses_row("1000000,64", "rate is '1000000'; allowed: a rate with its unit");
  refuses_row("1Gbps,9217", "packet_bytes is '9217'; allowed: 64 to 9216 bytes");
  refuses_row("1Gbps,63", "packet_bytes is '63'; allowed: 64 to 9216 bytes");
  expect_refusal("weft pace examples/flows.csv --config tiny",
                 "flows.csv:6: this is flow 4; allowed: 1 to 3");
  expect_refusal("weft pace", "FLOWS is missing");
  expect_refusal("weft pace none.csv", "none.csv");

  const auto refuses = [&](std::string_view flags, const std::string& message) {
    expect_refusal(fmt::format("weft pace examples/flows.csv {}", flags), message);
  };
  refuses("--duration 10", "a time with its unit");
  refuses("--duration 0s", "allowed: 1ns to 86400s");
  refuses("--line-rate 0Gbps", "allowed: 1Mbps to 1Tbps");
  refuses("--set nic.clock=10MHz", "nic.clock is '10MHz'");
  refuses("--set nic.flows=8", "nic.jobs is 256; allowed: 1 to 8");
  refuses("--set nic.protocols=2", "an odd mask");
  refuses("--set reno.keep=0.5", "has no effect on `weft pace`");
  refuses("--waves w.fst", "--engine rtl");
  refuses("--set nic.flows=999 --engine rtl", "-DWEFT_NIC_");
}

}  // namespace
}  // namespace weft::cli
