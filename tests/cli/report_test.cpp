// --report, as headless Chromium shows it, and --trace.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/hex.hpp>
#include <boost/json.hpp>
#include <map>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::HasSubstr;
using testing::IsEmpty;

struct Case {
  std::string name;
  std::string command;
  std::size_t plots;
  std::string conclusion;
};

void PrintTo(const Case& one, std::ostream* out) { *out << one.name; }

std::vector<Case> cases() {
  return {
      {"Translate", std::string(kTranslateExample), 3, "The Link MMU answered"},
      {"Collective", "weft collective alltoall", 4, "1.413 times"},
      {"Torus", "weft collective allreduce --torus 8x8 --compare", 4, "then bucket up to 128MiB"},
      {"Replay", "weft replay examples/trace", 5, "The replay of"},
      {"Train",
       "weft train examples/tiny_model.json --gpus 16 --batch 16 --sequence 64 --search --compare",
       6, "A step takes"},
      {"Decode", "weft decode examples/tiny_model.json --gpus 4 --ep 4 --batch 8", 1,
       "A token takes"},
      {"Pace", "weft pace examples/flows.csv --duration 1ms", 2, "Gb/s of a line"},
      {"Mlcc", "weft mlcc --iteration 4ms --iterations 12 --compare", 4, "its speed-up is"},
      {"Ocs", "weft ocs examples/demand.csv --switches 2 --compare", 3, "lower bound"},
      {"Checkpoint", "weft checkpoint --compute 10 --write 2 --start 0,1/4,1/2", 3, "up to 3 jobs"},
      {"Plan", "weft checkpoint --compute 30min --write 1min --jobs 8 --jitter 5s --plan", 1,
       "leaves 2.875 min"},
      {"Pod", "weft run examples/pod.toml", 3, "The pod ran"},
      {"Sweep", "weft sweep examples/allreduce.toml --vary size=4KiB,64KiB --out sizes", 2,
       "2 of 2 points"},
      {"Repro", "weft repro trivance", 1, "published claims hold"}};
}

class Browser : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    if (run("command -v chromium").status != 0) {
      GTEST_SKIP() << "Chromium is not installed";
    }
  }

  /// What probe.js found.
  [[nodiscard]] js::object open(std::string page) const {
    page.insert(page.find("<title>"),
                "<script>" + contents(WEFT_SOURCE_DIR "/tests/cli/probe.js") + "</script>");
    write("probed.html", page);
    // It may run as root, which its sandbox refuses. It resolves no name, so it reaches no host.
    const std::string dom =
        run("chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile "
            "--host-resolver-rules='MAP * ~NOTFOUND' --disable-background-networking "
            "--window-size=1000,800 --dump-dom probed.html")
            .out;
    const std::size_t start = dom.find("PROBED ") + 7;
    return js::parse(boost::algorithm::unhex(dom.substr(start, dom.find(' ', start) - start)))
        .as_object();
  }

  [[nodiscard]] std::string report_of(const std::string& command) const {
    const Outcome outcome = run(command + " --report report.html");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read("report.html");
  }
};

std::string faults_of(const js::object& page) {
  std::string faults;
  for (const js::value& error : page.at("errors").as_array()) {
    faults += fmt::format("error: {}\n", error.as_string().c_str());
  }
  for (const js::value& plot : page.at("plots").as_array()) {
    if (plot.at("pixels").as_int64() < 20) {
      faults += fmt::format("empty: {}\n", plot.at("title").as_string().c_str());
    }
    if (std::ranges::count(plot.at("axes").as_array(), js::value("")) > 0) {
      faults += fmt::format("no label: {}\n", plot.at("title").as_string().c_str());
    }
  }
  return faults;
}

class Report : public Browser, public testing::WithParamInterface<Case> {};
INSTANTIATE_TEST_SUITE_P(Cli, Report, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

TEST_P(Report, ShowsItsConclusionPlotsSettingsAndCommand) {
  const js::object page = open(report_of(GetParam().command));
  EXPECT_THAT(faults_of(page), IsEmpty());
  EXPECT_EQ(page.at("plots").as_array().size(), GetParam().plots);
  EXPECT_THAT(page.at("conclusion").as_string().c_str(), HasSubstr(GetParam().conclusion));
  EXPECT_GE(page.at("settings").as_int64(), 2);
  EXPECT_EQ(page.at("command").as_string(), GetParam().command + " --report report.html");
}

TEST_F(Browser, TheProbeFindsPlantedFaults) {
  std::string page = report_of("weft ocs examples/demand.csv");
  const auto plant = [&](std::string_view from, std::string_view to) {
    page.replace(page.find(from), from.size(), to);
  };
  plant(R"("label":"output")", R"("label":"")");
  plant("barPercentage: 0.8", "barPercentage: 0");
  plant("</body>", "<script>missing()</script><img src='picture.png'></body>");
  const std::string faults = faults_of(open(page));
  EXPECT_THAT(faults, HasSubstr("no label: The demand"));
  EXPECT_THAT(faults, HasSubstr("empty: Each switch's time line"));
  EXPECT_THAT(faults, HasSubstr("error: Uncaught ReferenceError"));
}

TEST_F(Browser, MarkupInANameStaysText) {
  const std::string name = "<img src=x onerror=missing()><b>&amp;<!--<script>";
  write("pod.toml",
        fmt::format("format = 1\ncommand = 'pod'\n[job.'{0}']\nallreduce_size = '4KiB'\n"
                    "[job.'</script>']\ncompute = '1us'\n",
                    name));
  const js::object page =
      open(report_of("mv pod.toml '<b>.toml' && weft run '<b>.toml' --trace t.json"));
  EXPECT_THAT(faults_of(page), IsEmpty());
  EXPECT_EQ(page.at("foreign"), 0);
  EXPECT_THAT(page.at("plots").at(1).at("rows").as_array(),
              testing::UnorderedElementsAre(js::value(name), js::value("</script>")));
  EXPECT_NO_THROW(js::parse(read("t.json")));
}

class Traces : public Shell {
 protected:
  struct Span {
    std::string track;
    std::string activity;
    std::int64_t from_ns;
    std::int64_t to_ns;
  };

  /// Also checks what Perfetto needs: on each thread, spans in order that do not overlap.
  [[nodiscard]] std::vector<Span> spans_in(const std::string& file) const {
    const js::value trace = js::parse(read(file));
    std::map<std::int64_t, std::string> tracks;
    std::map<std::int64_t, std::int64_t> free_from;
    std::vector<Span> spans;
    for (const js::value& event : trace.at("traceEvents").as_array()) {
      if (event.at("ph") == "M") {
        tracks[event.at("pid").as_int64()] = event.at_pointer("/args/name").as_string();
        continue;
      }
      const std::int64_t from = std::llround(1000 * event.at("ts").as_double());
      const std::int64_t to = from + std::llround(1000 * event.at("dur").as_double());
      EXPECT_LE(from, to);
      EXPECT_LE(std::exchange(free_from[event.at("tid").as_int64()], to), from);
      spans.push_back(
          {tracks.at(event.at("pid").as_int64()), event.at("cat").as_string().c_str(), from, to});
    }
    return spans;
  }

  [[nodiscard]] double time_in(const std::string& track, const std::string& activity) const {
    std::int64_t sum = 0;
    for (const Span& span : spans_in("t.json")) {
      sum += span.track == track && (activity.empty() || span.activity == activity)
                 ? span.to_ns - span.from_ns
                 : 0;
    }
    return static_cast<double>(sum);
  }

  [[nodiscard]] js::value traced(const std::string& command) const {
    return run_json(command + " --trace t.json").at("result");
  }
};

class Trace : public Traces, public testing::WithParamInterface<Case> {};
INSTANTIATE_TEST_SUITE_P(Cli, Trace, testing::ValuesIn(cases()), testing::PrintToStringParamName());

TEST_P(Trace, HasSpansAndLeavesTheResultAlone) {
  const js::value result = traced(GetParam().command);
  EXPECT_GE(spans_in("t.json").size(), 2);
  EXPECT_EQ(result, run_json(GetParam().command).at("result"));
}

TEST_F(Traces, SpansAddUpToTheResult) {
  js::value result = traced("weft collective allreduce --torus 9 --fidelity step");
  EXPECT_NEAR(time_in("every node", ""), result.at("time_ns").to_number<double>(), 1);

  result = traced("weft mlcc --iteration 2ms --iterations 1");
  EXPECT_NEAR(time_in("job 1", ""), result.at_pointer("/jobs/1/iteration_ns/0").to_number<double>(),
              1);

  result = traced("weft replay examples/trace");
  EXPECT_NEAR(time_in("GPU 0", "computing"),
              result.at_pointer("/ranks/0/compute_ns").to_number<double>(), 10);

  result =
      traced("weft pod --gpus-per-rack 1 --set job.a.allreduce_size=64KiB --set job.a.compute=5us");
  EXPECT_NEAR(time_in("job a", ""), result.at("time_ns").to_number<double>(), 1);

  result = traced("weft ocs examples/demand.csv --switches 1 --link-rate 1Gbps");
  EXPECT_NEAR(time_in("switch 0", ""), result.at("time_ns").to_number<double>(), 1);

  result = traced("weft checkpoint --compute 10s --write 2s --start 0,500ms --cycles 2");
  EXPECT_EQ(time_in("job 0", "writing"), 3.5e9 + 0.5e9);
  EXPECT_EQ(spans_in("t.json").size(), 4);

  result = traced("weft collective alltoall --gpus 4");
  EXPECT_EQ(spans_in("t.json").size(), 4 * 3);
}

TEST_F(Traces, AreTheSameOnEveryEngine) {
  if (!rtl_is_built("fpga") || !nic_rtl_is_built("fpga") || !ocs_rtl_is_built("fpga")) {
    GTEST_SKIP() << "this build has no RTL for fpga";
  }
  EXPECT_EQ(
      run("for engine in model rtl; do weft pod --config fpga --racks 2 --set gpus_per_rack=2 "
          "--set job.a.allreduce_size=16KiB --engine $engine --trace $engine.json || exit 2; done; "
          "cmp model.json rtl.json")
          .status,
      0);
}

TEST_F(Traces, ALongOneSaysWhatItLeavesOut) {
  const Outcome outcome =
      run("weft checkpoint --compute 10 --write 1 --jobs 3000 --cycles 101 --trace t.json");
  EXPECT_THAT(outcome.err, HasSubstr("the first 250000 spans, and leaves out 53000"));
}

TEST_F(Traces, ABadNameIsRefusedBeforeTheRun) {
  write("result.json", run("weft ocs examples/demand.csv --json").out);
  write("matrix.json", "[[0, 1], [1, 0]]");
  expect_refusal("weft run result.json --trace result.json", "--trace is 'result.json'");
  expect_refusal("weft ocs matrix.json --trace ./matrix.json", "a file other than the input");
  expect_refusal("weft ocs matrix.json --report matrix.json", "a name that ends in .html");
  expect_refusal("weft mlcc --iterations 10000 --report missing/r.html", "cannot write the file");
  expect_refusal("weft ocs missing.csv --report r.html --trace t.json", "missing.csv");
  EXPECT_THAT(files(), testing::UnorderedElementsAre("result.json", "matrix.json"));
}

TEST_F(Traces, AnOddFileNameIsNotObeyed) {
  write("e\x1b[31m.csv", "0,1\n1,0\n");
  EXPECT_THAT(run("weft ocs e*m.csv").out, testing::StartsWith("e?[31m.csv"));
}

TEST_F(Traces, ARunWithNothingToShowStillHasBoth) {
  write("zeros.csv", "0,0\n0,0\n");
  for (const std::string_view command :
       {"collective alltoall --size 0", "collective allreduce --gpus 1", "ocs zeros.csv",
        "collective allreduce --torus 1 --compare", "mlcc --jobs 1 --iterations 1",
        "checkpoint --compute 10 --write 2 --cycles 1",
        "checkpoint --compute 1 --write 2 --plan"}) {
    const Outcome outcome = run(fmt::format("weft {} --report r.html --trace t.json", command));
    EXPECT_EQ(outcome.status, 0) << command << outcome.err;
    const std::string page = read("r.html");
    EXPECT_THAT(page.substr(0, page.find("<script>")),
                testing::Not(testing::ContainsRegex("[^a-z](nan|inf)[^a-z]")))
        << command;
    EXPECT_NO_THROW(js::parse(read("t.json"))) << command;
  }
}

}  // namespace
}  // namespace weft::cli
