// What a run writes, and what it must not.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>

#include "sw/cli/arguments.hpp"
#include "sw/cli/progress_bar.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

class Outputs : public Shell {};

TEST_F(Outputs, NoneOverwritesAnInput) {
  const std::string scenario = "format = 1\ncommand = 'ocs'\nmatrix = 'm.html'\n";
  write("s.toml", scenario);
  write("m.html", "0,1\n1,0\n");
  ASSERT_EQ(run("ln -s s.toml link.json; cp examples/ring_allreduce.xml p.xml").status, 0);
  ASSERT_EQ(
      run("cp s.toml c.toml; sed -i 's/ocs/collective/; s/matrix.*/program=\"p.xml\"/' c.toml")
          .status,
      0);
  for (const std::string_view command :
       {"weft run s.toml --matrix-out s.toml", "weft run s.toml --matrix-out ./m.html",
        "weft run s.toml --report m.html", "weft run s.toml --trace link.json",
        "weft run c.toml --msccl-out c.toml", "weft run c.toml --msccl-out p.xml",
        "weft ocs --workload p.xml --matrix-out p.xml",
        "weft sweep s.toml --vary switches=1,2 --out o --report m.html"}) {
    expect_refusal(command, "a file other than the input");
  }
  expect_refusal("weft run s.toml --matrix-out x.html --report x.html", "other than that of");
  EXPECT_EQ(read("s.toml"), scenario);
  EXPECT_EQ(read("m.html"), "0,1\n1,0\n");
  EXPECT_EQ(read("p.xml"), read("examples/ring_allreduce.xml"));
  EXPECT_EQ(files().size(), 5);
}

TEST_F(Outputs, RepeatingAResultWritesNoFileUnasked) {
  for (const std::string_view command : {"weft ocs --workload gpt --matrix-out out",
                                         "weft collective allgather --gpus 2 --msccl-out out"}) {
    const js::value first = run_json(command);
    write("whole.json", js::serialize(first));
    write("settings.json", js::serialize(first.at("settings")));
    write("out", "edited since");
    for (const std::string file : {"whole.json", "settings.json"}) {
      EXPECT_THAT(run("weft run " + file).err, HasSubstr("repeating a result writes no file"));
      EXPECT_EQ(read("out"), "edited since");
    }
  }
  ASSERT_EQ(run("weft run whole.json --msccl-out out").status, 0);
  EXPECT_THAT(read("out"), HasSubstr("<algo"));

  write("s.toml", "format = 1\ncommand = 'ocs'\nworkload = 'gpt'\nmatrix_out = 'asked.csv'\n");
  ASSERT_EQ(run("weft run s.toml").err, "");
  EXPECT_THAT(files(), testing::Contains("asked.csv"));
}

TEST_F(Outputs, ADeltaStaysAShareOrATime) {
  write("a.csv", "0,100\n100,0\n");
  write("b.csv", "0,300\n300,0\n");
  const js::value first = run_json("weft ocs a.csv --delta 7%");
  EXPECT_EQ(first.at("settings").at("delta"), "7%");
  write("r.json", js::serialize(first));
  EXPECT_EQ(run_json("weft run r.json").at("result"), first.at("result"));
  EXPECT_DOUBLE_EQ(run_json("weft run r.json --set matrix=b.csv")
                       .at("settings")
                       .at("delta_units")
                       .to_number<double>(),
                   21);

  write("r.json", js::serialize(run_json("weft ocs a.csv --delta 1us --link-rate 8Gbps")));
  const js::value faster = run_json("weft run r.json --link-rate 16Gbps");
  EXPECT_EQ(faster.at("result").at("delta_ns"), 1000);
  EXPECT_EQ(faster.at("settings").at("delta_units"), 2000);
}

// A limit on the size of files makes writes fail as a full disk does. The smallest stops the
// writer's temporary files, and the others its names and its values.
TEST_F(Outputs, WavesThatDoNotFitLeaveNothing) {
  if (!rtl_is_built("fpga")) {
    GTEST_SKIP() << "this build has no such RTL";
  }
  write("w.fst", "older");
  for (const unsigned blocks : {2, 40, 200, 500}) {
    const Outcome outcome = run(fmt::format(
        "ulimit -f {}; weft collective alltoall --gpus 4 --config fpga --engine rtl --waves w.fst",
        blocks));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::ContainsRegex("weft: [^\n]*cannot write[^\n]*\n$"));
    EXPECT_THAT(files(), ElementsAre("w.fst"));
    EXPECT_EQ(read("w.fst"), "older");
  }
}

TEST_F(Outputs, AComparisonLeavesTheHeadlineOnThePod) {
  const std::string command = "weft collective allreduce --gpus 4 --size 64KiB";
  js::object compared =
      run_json(command + " --compare --sizes 1KiB,64KiB").at("result").as_object();
  const js::value bucket = compared.at("compared").at(1).at("algorithms").at("bucket");
  EXPECT_EQ(
      bucket.at("time_ns").to_number<double>(),
      run_json(command + " --algorithm bucket").at("result").at("time_ns").to_number<double>());
  compared.erase("compared");
  EXPECT_EQ(compared, run_json(command).at("result"));
}

TEST(Progress, GivesAnEstimateOnceThereIsOne) {
  using std::chrono::seconds;
  EXPECT_THAT(progress_text(0.25, seconds(0)), EndsWith("]  25%"));
  EXPECT_THAT(progress_text(0, seconds(9)), EndsWith("]   0%"));
  EXPECT_THAT(progress_text(0.25, seconds(10)), EndsWith("]  25%, about 30 s left"));
  EXPECT_THAT(progress_text(0.25, seconds(100)), EndsWith("about 5 min left"));
  EXPECT_THAT(progress_text(0.25, seconds(3600)), EndsWith("about 3 h left"));
}

/// The shares that a command reports.
std::vector<double> shares_of(std::vector<std::string> words) {
  words.insert(words.begin(), "weft");
  std::vector<double> shares;
  run_scenario(std::get<Invocation>(parse_arguments(words)).scenario,
               {.progress = [&](double share) { shares.push_back(share); }});
  return shares;
}

TEST(Progress, IsReportedByEachSchedulerInSoftware) {
  for (const std::string algorithm : {"eclipse", "less", "best"}) {
    const std::vector<double> shares =
        shares_of({"ocs", "--workload", "moe", "--ports", "16", "--algorithm", algorithm});
    EXPECT_GT(shares.size(), 4) << algorithm;
    EXPECT_TRUE(std::ranges::is_sorted(shares)) << algorithm;
    EXPECT_GT(shares.back(), 0) << algorithm;
    EXPECT_LE(shares.back(), 1) << algorithm;
  }
}

TEST(Progress, IsReportedWhileCassiniPlans) {
  std::vector<double> shares = shares_of({"mlcc", "--jobs", "4", "--iteration", "100us",
                                          "--iterations", "1", "--set", "baseline=cassini"});
  EXPECT_EQ(shares.back(), 1);
  shares.resize(4);
  EXPECT_THAT(shares, ElementsAre(0, 0.25, 0.5, 0.75));
}

}  // namespace
}  // namespace weft::cli
