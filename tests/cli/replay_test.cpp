#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <map>

#include "tests/cli/shell.hpp"
#include "tests/replay/trace_writer.hpp"

namespace weft::cli {
namespace {

using boost::json::value;
using testing::HasSubstr;

class Replay : public Shell {
 protected:
  [[nodiscard]] value result_of(std::string_view arguments) const {
    return run_json(fmt::format("weft replay {}", arguments)).at("result");
  }

  /// Copies the example to the folder t, and runs `change` in it.
  void prepare(std::string_view change) const {
    ASSERT_EQ(run(fmt::format("rm -rf t && cp -r examples/trace t && cd t && {}", change)).status,
              0);
  }
};

TEST_F(Replay, EachRanksTimesAddUpToTheRuns) {
  const value result = result_of("examples/trace");
  EXPECT_EQ(result.at("nodes"), 40);
  EXPECT_EQ(result.at("verified"), true);
  // Four messages of 128 KiB, and four all-reduces of 256 KiB on two ranks; then 12 flags.
  EXPECT_EQ(result.at("stored_bytes"), (4 * 128 + 4 * 2 * 256) * 1024 + 12 * 8);
  for (const value& rank : result.at("ranks").as_array()) {
    double sum = 0;
    for (const char* key : {"compute_ns", "communication_ns", "waiting_ns", "host_ns", "idle_ns"}) {
      sum += rank.at(key).to_number<double>();
    }
    EXPECT_NEAR(sum, result.at("time_ns").to_number<double>(), 1e-6);
    EXPECT_EQ(rank.at("compute_ns"), 55'000);
  }
}

TEST_F(Replay, TheExampleIsWhatItsScriptWrites) {
  if (run("command -v python3").status != 0) {
    GTEST_SKIP() << "there is no Python";
  }
  EXPECT_EQ(run("python3 examples/make_trace.py made && diff -r made examples/trace").status, 0);
}

TEST_F(Replay, EveryEngineGivesTheSameResult) {
  if (!rtl_is_built("tiny")) {
    GTEST_SKIP() << "the tiny RTL was not built";
  }
  const value expected = result_of("examples/trace --config tiny");
  EXPECT_EQ(result_of("examples/trace --config tiny --engine rtl"), expected);
  EXPECT_EQ(result_of("examples/trace --config tiny --engine lockstep"), expected);
}

TEST_F(Replay, ItsSettingsRunItAgain) {
  expect_settings_repeat("weft replay examples/trace --compute serial --set pod.link_rate=100Gbps");
}

TEST_F(Replay, SlowerWalksLengthenIt) {
  EXPECT_GT(result_of("examples/trace --set pod.table_read_latency=2us")
                .at("time_ns")
                .to_number<double>(),
            result_of("examples/trace").at("time_ns").to_number<double>());
}

TEST_F(Replay, FindsTheFilesHoweverTheyAreNamedOrPacked) {
  const value expected = result_of("examples/trace");
  for (const std::string_view change :
       {"gzip *", "gzip step.1.et", "gzip step.2.et && mv step.2.et.gz step.2.et",
        "(head -c 99 step.0.et | gzip; tail -c +100 step.0.et | gzip) >both && mv both step.0.et",
        "touch README.md ._step.0.et", "for r in 0 1 2 3; do mv step.$r.et rank_00$r.ET; done"}) {
    prepare(change);
    EXPECT_EQ(result_of("t/"), expected) << change;
  }
  prepare("cp step.0.et other.0.et");
  EXPECT_EQ(result_of("t/step"), expected);
}

TEST_F(Replay, RefusesABadFolderInOneLine) {
  const std::map<std::string_view, std::string> cases{
      {"rm step.1.et", "t/step.1.et: rank 1 is missing"},
      {"rm step.3.et", "t/step.2.et: node 1 '## process_group:init ##': its process groups have 4"},
      {"rm step.[012].et", "t/step.3.et: rank 0 is missing; or give --gpus"},
      {"rm *", "t: it holds no trace"},
      {"cd .. && rm -r t", "t: there is no such folder"},
      {"gzip -k step.2.et", "t/step.2.et and t/step.2.et.gz are both of rank 2"},
      {"cp step.0.et other.0.et", "belong to two traces; name one, as in t/other"},
      {"truncate -s -1 step.2.et", "t/step.2.et: node 10 'end of step': the message at byte"},
      {": >step.2.et", "t/step.2.et: the metadata: the file is truncated at byte 0"},
      {"gzip step.2.et && truncate -s -20 step.2.et.gz", "t/step.2.et.gz: the gzip data is trunc"},
      {"truncate -s 257M step.2.et", "t/step.2.et: the file is too large"},
      {"rm step.2.et && mkfifo step.2.et", "t/step.2.et: it is not a regular file"},
      {"rm step.[123].et", "t/step.0.et: node 3 'activations': it sends to rank 2, which has no"}};
  for (const auto& [change, message] : cases) {
    prepare(change);
    expect_refusal("weft replay t", message);
  }
  expect_refusal("weft replay examples/trace --gpus 8", "only a trace of one rank is repeated");
  expect_refusal("weft replay examples/trace --set check.kind=data --set check.data_limit=1MB",
                 "check.kind is data");
}

TEST_F(Replay, RepeatsOneRankOfPyTorch) {
  const std::string bytes = test::encode(test::pytorch_rank(100));
  ASSERT_GT(bytes.size(), 4'000'000);
  write("model.5.et", bytes);
  const Outcome outcome = run("weft replay . --gpus 8 --json");
  EXPECT_THAT(outcome.err, HasSubstr("'c10d::allreduce_': it communicates, but is passed over"));
  const value result = boost::json::parse(outcome.out).at("result");
  EXPECT_EQ(result.at("nodes"), 8 * (100 * 202 + 2));
  EXPECT_EQ(result.at("collectives"), 100);
  EXPECT_EQ(result.at("stored_bytes"), 100 * 2 * 7 * 65536);
  EXPECT_EQ(result.at("verified"), true);
  // The stream is busy from the first launch on. Only the last all-reduce is not hidden.
  for (const value& rank : result.at("ranks").as_array()) {
    EXPECT_EQ(rank.at("compute_ns"), (100 * 100 * 2 + 50) * 1000);
    EXPECT_EQ(rank.at("host_ns"), 1000);
    EXPECT_THAT(rank.at("communication_ns").to_number<double>(),
                testing::AllOf(testing::Gt(2 * 1290), testing::Lt(2 * (1290 + 1257))));
  }
  EXPECT_THAT(run("weft replay model.5.et").err, HasSubstr("--gpus 8 repeats it"));
}

TEST_F(Replay, ReplaysThePublicTraces) {
  const std::filesystem::path data = test_data("chakra");
  if (data.empty()) {
    GTEST_SKIP() << "WEFT_TEST_DATA is not set";
  }
  // What all eight ranks store, in MiB.
  const std::map<std::string, int> stored{{"all_gather_8npus", 56},
                                          {"all_reduce_8npus", 14},
                                          {"all_to_all_8npus", 7},
                                          {"custom_allreduce_8npus", 14},
                                          {"reduce_scatter_8npus", 7}};
  for (const auto& [name, mebibytes] : stored) {
    const value result = result_of(fmt::format("'{}'", (data / name).string()));
    EXPECT_EQ(result.at("verified"), true) << name;
    EXPECT_EQ(result.at("stored_bytes"), mebibytes << 20) << name;
  }
}

}  // namespace
}  // namespace weft::cli
