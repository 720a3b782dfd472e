#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "sw/formats/matrix_file.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::value;
using testing::HasSubstr;
using testing::Not;

constexpr std::array<std::string_view, 4> kAlgorithms{"spectra", "best", "less", "eclipse"};

double number(const value& json, std::string_view key) { return json.at(key).to_number<double>(); }

/// From the JSON alone, as a user's script would.
void expect_sound(const value& json, const std::string& matrix) {
  Warnings ignored;
  ocs::Demand left = formats::parse_matrix("m", matrix, ignored);
  const value& result = json.at("result");
  ASSERT_EQ(result.at("switches").as_array().size(), number(json.at("settings"), "switches"));
  double makespan = 0;
  for (const value& slots : result.at("switches").as_array()) {
    double load = 0;
    for (const value& slot : slots.as_array()) {
      load += number(json.at("settings"), "delta_units") + number(slot, "duration");
      const auto& outputs = slot.at("permutation").as_array();
      ASSERT_EQ(outputs.size(), left.ports());
      std::set<std::int64_t> taken;
      for (unsigned input = 0; input < left.ports(); ++input) {
        if (const std::int64_t output = outputs[input].as_int64(); output != -1) {
          ASSERT_TRUE(output >= 0 && output < left.ports() && taken.insert(output).second);
          left.at(input, static_cast<unsigned>(output)) -= number(slot, "duration");
        }
      }
    }
    makespan = std::max(makespan, load);
  }
  EXPECT_LE(std::ranges::max(left.entries()), 0);
  EXPECT_DOUBLE_EQ(number(result, "makespan"), makespan);
  EXPECT_LE(number(result, "lower_bound"), number(result, "makespan"));
  EXPECT_EQ(result.at("verified"), true);
}

class OcsCommand : public Shell {};

TEST_F(OcsCommand, GivesAScheduleInTheMatrixsUnits) {
  write("m.csv", "0,6\n6,0\n");
  const value result = run_json("weft ocs m.csv --switches 2 --delta 1").at("result");
  const value slots{{{"duration", 3}, {"permutation", {1, 0}}}, nullptr};
  for (const value& of_one_switch : result.at("switches").as_array()) {
    ASSERT_EQ(of_one_switch.as_array().size(), 1);
    EXPECT_EQ(of_one_switch.at(0), slots.at(0));
  }
  EXPECT_EQ(result.at("makespan"), 4);
  EXPECT_EQ(result.at("lower_bound"), 4);
  EXPECT_EQ(result.at("ratio"), 1);
  EXPECT_GT(number(result, "cycles"), 4);
  EXPECT_EQ(result.at("played").at("delivered_units"), result.at("played").at("demand_units"));
}

TEST_F(OcsCommand, EveryAlgorithmCoversEveryCorner) {
  for (const char* matrix :
       {"0\n", "7\n", "0,0\n0,0\n", "1,0\n0,2\n", "0,0,0\n1,2,3\n0,0,0\n",
        "9007199254740992,1\n0.001,9007199254740992\n", "1e-300,0\n0,3e-300\n"}) {
    write("m.csv", matrix);
    for (const std::string_view algorithm : kAlgorithms) {
      for (const char* flags :
           {"--switches 1 --delta 0", "--switches 8 --delta 10%", "--delta 1e30"}) {
        const std::string command =
            fmt::format("weft ocs m.csv --diagonal keep --algorithm {} {}", algorithm, flags);
        SCOPED_TRACE(command + " on " + matrix);
        expect_sound(run_json(command), matrix);
        EXPECT_THAT(run(command).out, testing::AllOf(HasSubstr("makespan"), Not(HasSubstr("nan"))));
      }
    }
  }
}

TEST_F(OcsCommand, TakesDeltaAsANumberAShareOrATime) {
  write("m.csv", "0,30000\n20000,20000\n");
  const std::string command = "weft ocs m.csv --diagonal keep --link-rate 400Gbps --delta ";
  const value json = run_json(command + "500");
  for (const char* delta : {"1%", "'1 %'", "10ns", "1e-8s", "0.5kB", "5e2"}) {
    const value same = run_json(command + delta);
    EXPECT_EQ(same.at("settings").at("delta_units"), 500) << delta;
    EXPECT_EQ(same.at("result"), json.at("result")) << delta;
  }
  const value& result = json.at("result");
  EXPECT_EQ(result.at("delta_ns"), 10);
  EXPECT_DOUBLE_EQ(number(result, "time_ns"), number(result, "makespan") / 50);
}

TEST_F(OcsCommand, ListsItsOwnSettingsWhichRepeatTheRun) {
  const value settings = run_json("weft ocs examples/demand.csv --config fpga").at("settings");
  EXPECT_EQ(settings.at("ocs.ports"), 32);
  // The largest entry, 9 MB, has 24 bits.
  EXPECT_EQ(number(settings, "scale"), std::exp2(24 - number(settings, "ocs.demand_bits")));
  expect_settings_repeat("weft ocs examples/demand.csv --delta 3us --link-rate 7Gbps --compare");
  expect_settings_repeat("weft ocs --workload gpt --seed 3 --config tiny");
  expect_settings_repeat("weft ocs --workload allreduce --algorithm less");
}

TEST_F(OcsCommand, SavesAWorkloadsMatrix) {
  for (const char* workload : {"benchmark --ports 20", "gpt", "moe --ports 9 --size 1MB",
                               "alltoall", "examples/ring_allreduce.xml"}) {
    const value made = run_json(fmt::format("weft ocs --workload {} --matrix-out m.csv", workload));
    expect_sound(made, read("m.csv"));
    EXPECT_EQ(run_json("weft ocs m.csv --diagonal keep").at("result"), made.at("result"))
        << workload;
  }
  ASSERT_EQ(run("weft ocs --workload alltoall --ports 2 --size 10 --matrix-out m.csv").status, 0);
  EXPECT_EQ(read("m.csv"), "0,5\n5,0\n");
  EXPECT_NE(run_json("weft ocs --workload gpt --seed 2").at("result"),
            run_json("weft ocs --workload gpt").at("result"));
}

TEST_F(OcsCommand, ComparesAllAlgorithms) {
  const std::string command = "weft ocs --workload gpt --algorithm ";
  const value compared = run_json(command + "less --compare").at("result");
  EXPECT_EQ(compared.at("switches"), run_json(command + "less").at("result").at("switches"));
  for (const std::string_view algorithm : kAlgorithms) {
    value alone = run_json(command + std::string(algorithm)).at("result");
    EXPECT_EQ(alone.as_object().contains("cycles"), algorithm == "spectra");
    alone.as_object().erase("switches");
    EXPECT_EQ(compared.at("compared").at(algorithm), alone);
  }
}

TEST_F(OcsCommand, TheTableStaysNarrowWithManySlots) {
  std::istringstream lines(
      run("weft ocs --workload moe --switches 1 --compare --size 1GB --link-rate 1Gbps").out);
  unsigned count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    EXPECT_LE(line.size(), 84) << line;
  }
  EXPECT_GT(count, 15);
}

TEST_F(OcsCommand, SoftwareDoesNotPassForHardware) {
  const std::string command = "weft ocs --workload gpt --config tiny --algorithm best";
  const value json = run_json(command + " --engine lockstep", "this run has no block");
  EXPECT_EQ(json.at("result"), run_json(command).at("result"));
  EXPECT_EQ(json.at("run").at("engine"), "software");
  EXPECT_FALSE(json.at("run").as_object().contains("cycles_compared"));
  EXPECT_THAT(run(command + " --engine rtl").out,
              HasSubstr("No RTL ran: best exists only in software"));
}

TEST_F(OcsCommand, TheTableTellsOfTheBlockOnlyIfItRan) {
  const std::string command = "weft ocs --workload gpt --config tiny";
  EXPECT_THAT(run(command).out, HasSubstr("configuration tiny, grown to fit"));
  EXPECT_THAT(run(command + " --algorithm less").out, Not(HasSubstr("configuration")));
  write("m.csv", "0,1000\n1000,0\n");
  EXPECT_THAT(run("weft ocs m.csv --config tiny").out,
              testing::ContainsRegex("scale: one tick or unit is +4 in the matrix's units"));
}

TEST_F(OcsCommand, SlotsFollowPortsUnlessGiven) {
  const std::string command = "weft ocs examples/demand.csv --set ocs.ports=";
  EXPECT_EQ(run_json(command + "512").at("settings").at("ocs.slots"), 512);
  EXPECT_EQ(run_json(command + "8").at("settings").at("ocs.slots"), 256);
  expect_refusal(command + "512 --set ocs.slots=256", "ocs.slots is 256");
}

TEST_F(OcsCommand, NoOutputReplacesAnotherOrTheInput) {
  write("m.fst", "0,1\n2,0\n");
  const std::string command = "weft ocs m.fst --engine rtl --waves ";
  expect_refusal(command + "s.fst --matrix-out ./s.fst", "a file other than that of --waves");
  expect_refusal(command + "./m.fst", "a file other than the input");
  EXPECT_THAT(files(), testing::ElementsAre("m.fst"));
  EXPECT_EQ(read("m.fst"), "0,1\n2,0\n");
}

TEST_F(OcsCommand, TheModelGrowsWhereTheRtlRefuses) {
  const std::string command = "weft ocs --workload gpt --config fpga --matrix-out m.csv";
  for (const char* engine : {" --engine rtl", " --engine lockstep"}) {
    expect_refusal(
        command + engine + " --ports 33",
        "found 33 ports and 4 switches; allowed on the RTL of fpga: up to 32 ports and 4 "
        "switches; --config paper fits");
    expect_refusal(command + engine + " --switches 5", "--config paper fits");
    expect_refusal(command + engine + " --ports 129", "no configuration fits, but --engine model");
  }
  EXPECT_THAT(files(), testing::IsEmpty());
  const value json = run_json(command + " --ports 512 --switches 64");
  EXPECT_EQ(json.at("settings").at("ocs.ports"), 512);
  EXPECT_EQ(json.at("settings").at("ocs.switches"), 64);
  expect_sound(json, read("m.csv"));
}

TEST_F(OcsCommand, GivesTheSameResultOnEveryEngine) {
  unsigned built = 0;
  for (const auto& [config, flags] : {std::pair{"tiny", "--workload moe --ports 3 --switches 2"},
                                      {"fpga", "--workload moe --ports 32"},
                                      {"paper", "examples/demand.csv --switches 8 --compare"}}) {
    if (!ocs_rtl_is_built(config)) {
      continue;
    }
    ++built;
    const std::string command = fmt::format("weft ocs --config {} {}", config, flags);
    const value result = run_json(command).at("result");
    EXPECT_EQ(run_json(command + " --engine rtl").at("result"), result);
    const value lockstep = run_json(command + " --engine lockstep");
    EXPECT_EQ(lockstep.at("result"), result);
    EXPECT_GE(number(lockstep.at("run"), "cycles_compared"), number(result, "cycles"));
    write("m.csv", "0,1\n2,0\n");
    EXPECT_EQ(run(fmt::format("weft ocs m.csv --switches 1 --config {} --engine rtl --waves w.fst",
                              config))
                  .status,
              0);
    EXPECT_GT(read("w.fst").size(), 1000);
  }
  if (built == 0) {
    GTEST_SKIP() << "this build has no RTL of the OCS scheduler";
  }
}

TEST_F(OcsCommand, WithNoCrossbarTheResultIsTheSame) {
  const std::string command = "weft ocs --config tiny --workload moe --ports 3 --switches 2";
  const value result = run_json(command).at("result");
  const value without = run_json(command + " --set ocs.crossbar=0");
  EXPECT_EQ(without.at("settings").at("ocs.crossbar"), 0);
  EXPECT_EQ(without.at("result"), result);
  if (!ocs_rtl_is_built("tiny")) {
    return;
  }
  for (const char* engine : {"rtl", "lockstep"}) {
    EXPECT_EQ(run_json(fmt::format("{} --set ocs.crossbar=0 --engine {}", command, engine),
                       "only with a crossbar")
                  .at("result"),
              result);
  }
}

TEST_F(OcsCommand, SchedulesEachOutsideMatrixWithinItsCycles) {
  const std::filesystem::path folder = test_data("traffic");
  if (folder.empty()) {
    GTEST_SKIP() << "WEFT_TEST_DATA is not set";
  }
  unsigned count = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    SCOPED_TRACE(file.path());
    const value json = run_json(fmt::format(
        "weft ocs '{}' --diagonal keep --switches 8 --delta 0.1%", file.path().string()));
    expect_sound(json, contents(file.path()));
    EXPECT_LE(number(json.at("result"), "cycles"), 150'000);
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(OcsCommand, RefusesBadInput) {
  const auto refuses_matrix = [&](std::string_view matrix, const std::string& message) {
    write("m.csv", matrix);
    expect_refusal("weft ocs m.csv --matrix-out out.csv", message);
  };
  refuses_matrix("0,1\n-2,0\n", "m.csv:2: the demand from 1 to 0 is '-2'");
  refuses_matrix("0,NaN\n2,0\n", "m.csv:1: the demand from 0 to 1 is 'NaN'");
  refuses_matrix("0,1\n2\n", "m.csv:2: the row '2' has 1 cell");
  refuses_matrix("5,1,1\n2,0,1\n", "m.csv:2: the matrix has 2 rows of 3 entries");
  refuses_matrix("", "m.csv:1: found no matrix");
  EXPECT_THAT(files(), testing::ElementsAre("m.csv"));

  write("m.csv", "0,1\n2,0\n");
  for (const auto& [flags, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "MATRIX is missing"},
           {"none.csv", "none.csv: cannot read"},
           {"m.csv --workload gpt", "both MATRIX and --workload"},
           {"--workload benchmrk", "did you mean 'benchmark'"},
           {"--workload gpt --link-rate 1Gbps", "add --size"},
           {"--workload gpt --ports 513", "1 to 512"},
           {"m.csv --ports 3", "the file is for 2 ports"},
           {"m.csv --size 1MB", "leave out --size"},
           {"m.csv --switches 0", "1 to 64"},
           {"m.csv --switches 65", "1 to 64"},
           {"m.csv --delta -1", "--delta is '-1'; allowed: a number from 0"},
           {"m.csv --delta 1e101", "from 0 to 1e100"},
           {"m.csv --delta 1e-400", "too small for a double"},
           {"m.csv --delta 1Gbps", "a share of its heaviest line"},
           {"m.csv --delta 1Mb", "which may mean"},
           {"m.csv --delta nan", "--delta is 'nan'"},
           {"m.csv --delta 1,500", "decimals or thousands"},
           {"m.csv --delta 10us", "add --link-rate"},
           {"m.csv --delta 10us --link-rate 400", "a rate with its unit"},
           {"m.csv --algorithm spektra", "did you mean 'spectra'"},
           {"m.csv --set scale=3", "scale is '3'"},
           {"m.csv --set ocs.prots=3", "did you mean 'ocs.ports'"},
           {"m.csv --matrix-out ./m.csv", "a file other than the input"},
           {"m.csv --matrix-out no/out.csv", "no/out.csv"},
           {"m.csv --waves w.fst", "--engine rtl"},
           {"m.csv --waves w.fst --engine rtl --algorithm best", "only --algorithm spectra"},
           {"m.csv --set ocs.ports=99 --engine rtl", "-DWEFT_OCS_"}}) {
    expect_refusal(fmt::format("weft ocs {}", flags), message);
  }
}

}  // namespace
}  // namespace weft::cli
