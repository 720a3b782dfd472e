// `weft run`, and the files that it reads.

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "sw/cli/scenario.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;

constexpr std::string_view kFormat1 = WEFT_SOURCE_DIR "/tests/cli/format1";

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

class Run : public Shell {
 protected:
  /// `text` starts on line 3 of s.toml.
  void write_scenario(std::string_view command, std::string_view text) const {
    write("s.toml", fmt::format("format = 1\ncommand = \"{}\"\n{}\n", command, text));
  }

  void expect_same(std::string_view command, std::string_view other) const {
    const boost::json::value one = run_json(command);
    const boost::json::value two = run_json(other);
    EXPECT_EQ(one.at("settings"), two.at("settings"));
    EXPECT_EQ(one.at("result"), two.at("result"));
  }

  void refuses(std::string_view text, const std::string& message) const {
    write_scenario("collective", fmt::format("program = \"alltoall\"\n{}", text));
    expect_refusal("weft run s.toml", "s.toml:" + message);
  }

  void refuses_file(std::string_view text, const std::string& message) const {
    write("s", text);
    expect_refusal("weft run s", "weft: s:" + message);
  }
};

TEST_F(Run, TheSettingsOfEveryCommandsResultRepeatIt) {
  for (const std::string_view command : kCommandNames) {
    std::string example = run(fmt::format("weft {} --help", command)).out;
    example.erase(0, example.find("\n  weft ") + 3);
    std::size_t end = example.find('\n');
    while (example.at(end - 1) == '\\') {
      end = example.find('\n', end + 1);
    }
    example.resize(end);
    SCOPED_TRACE(example);
    expect_settings_repeat(example);
  }
}

TEST_F(Run, AFileSaysWhatFlagsDo) {
  write_scenario("collective", R"(program = "allreduce"
Size = 4_096
compare = true
sizes = [32, "1 KiB"]
torus = { shape = [3, 4], link-rate = ["400Gbps", "1:100Gbps"] }
[mmu])");
  expect_same("weft run s.toml",
              "weft collective allreduce --size 4KiB --compare --sizes 32B,1KiB --torus 3x4 "
              "--set torus.link_rate=400Gbps,1:100Gbps");
  write_scenario("translate", R"(requests = "examples/requests.csv"
[tables]
memory = 'examples/memory.csv'
root = 0x8000_0000
mode = "sv39x4")");
  expect_same("weft run s.toml", kTranslateExample);
}

TEST_F(Run, AFileChoosesTheEngineAndTheOutput) {
  write_scenario("ocs", "workload = \"gpt\"\nalgorithm = \"less\"\nengine = \"rtl\"\njson = true");
  EXPECT_THAT(run("weft run s.toml").out, HasSubstr(R"("note": "No RTL ran)"));
  EXPECT_THAT(run("weft run --engine model s.toml").out, testing::Not(HasSubstr("No RTL ran")));
  write_scenario("ocs", "workload = \"gpt\"\nwaves = \"w.fst\"");
  expect_refusal("weft run s.toml", "needs --engine rtl");
  expect_refusal("weft run s.toml --engine rtl --waves-block 1", "allowed: 0 to 0");
}

TEST_F(Run, FlagsOverrideTheFileFromEitherSideOfIt) {
  write_scenario("collective", "program = \"alltoall\"\ngpus = 4\nsize = \"1MiB\"\nseed = 7");
  expect_same("weft run --size 8KiB s.toml --set program=allgather --set mmu.l2_entries=64",
              "weft collective allgather --gpus 4 --size 8KiB --seed 7 --set mmu.l2_entries=64");
  expect_refusal("weft run s.toml --size 1KiB --set size=2KiB", "allowed: one value");
  expect_refusal("weft run s.toml s.toml", "one argument too many");
  expect_refusal("weft run --sise 1KiB s.toml", "did you mean '--size'");
  expect_refusal("weft run s.toml --jobs 3", "there is no flag '--jobs'");
  expect_refusal("weft run --json", "SCENARIO is missing");
  EXPECT_EQ(run("weft run s.toml --help").out, run("weft collective --help").out);
  EXPECT_THAT(run("weft run --help").out, HasSubstr("Usage: weft run SCENARIO"));
}

TEST_F(Run, AFlagOverridesTheOtherWayToMakeItsChoice) {
  write_scenario("checkpoint", "compute = 10\nwrite = 2\nstart = [0, 0.1, \"1/3\"]\nexact = true");
  expect_same("weft run s.toml --form fast",
              "weft checkpoint --compute 10 --write 2 --start 0,1/10,1/3");
  write_scenario("ocs", "matrix = \"examples/demand.csv\"");
  expect_same("weft run s.toml --workload gpt", "weft ocs --workload gpt");
}

TEST_F(Run, AResultTakesAnotherConfigurationAndKeepsItsOwnChanges) {
  const std::string command = "weft ocs examples/demand.csv --delta 1000 --set ocs.link_bits=3";
  ASSERT_EQ(run(command + " --json >r.json").status, 0);
  expect_same("weft run r.json --config fpga", command + " --config fpga");
  expect_same("weft run r.json --set ocs.demand_bits=12", command + " --set ocs.demand_bits=12");
}

TEST_F(Run, TheDerivedConstantsOfAResultFollowAFlagAndThoseOfAScenarioStay) {
  const std::string command = "weft mlcc --jobs 2 --iterations 2 --iteration 1ms --set seed=3 ";
  const std::string own = command + "--set transport.timeout=300us ";
  ASSERT_EQ(run(own + "--protocol dctcp --json >r.json").status, 0);
  expect_same("weft run r.json --protocol dcqcn", own + "--protocol dcqcn");

  const boost::json::value usual = run_json(command + "--protocol dctcp").at("settings");
  write_scenario("mlcc", fmt::format("protocol = 'dctcp'\niterations = 2\nphase.gap = {}",
                                     boost::json::serialize(usual.at("phase.gap"))));
  EXPECT_EQ(run_json("weft run s.toml --iteration 2ms").at("settings").at("phase.gap"),
            usual.at("phase.gap"));
}

TEST_F(Run, AFlagChangesAFilesJobsAndAddsNone) {
  expect_refusal("weft run examples/pod.toml --set job.dens.iterations=1",
                 "examples/pod.toml has no 'dens' (did you mean 'dense'?)");
  write_scenario("pod", "racks = 2");
  EXPECT_EQ(run("weft run s.toml --set job.new.iterations=1").status, 0);
}

TEST_F(Run, PathsStartAtTheFileAndThoseOfFlagsAtTheWorkingFolder) {
  write_scenario("ocs", "matrix = \"m–1.csv\"\nmatrix_out = \"out.csv\"");
  write("m–1.csv", "0,5\n7,0\n");
  ASSERT_EQ(run("mkdir in && mv s.toml m–1.csv in && weft run in/s.toml").status, 0);
  EXPECT_EQ(read("in/out.csv"), "0,5\n7,0\n");
  ASSERT_EQ(run("weft run in/s.toml --matrix-out here.csv").status, 0);
  EXPECT_EQ(read("here.csv"), "0,5\n7,0\n");
  EXPECT_EQ(run("cd in && cat s.toml | weft run /dev/stdin").status, 0);
  EXPECT_EQ(run("cd in && weft run /dev/stdin <s.toml").status, 0);
}

TEST_F(Run, AFileFromWindowsIsTheSame) {
  ASSERT_EQ(run("cp examples/ring_allreduce.xml . && "
                "sed 's/$/\\r/' examples/allreduce.toml >s.toml")
                .status,
            0);
  EXPECT_EQ(run_json("weft run s.toml").at("result"),
            run_json("weft run examples/allreduce.toml").at("result"));
}

TEST_F(Run, AMistakeGetsItsFileAndLine) {
  refuses("\n[mmu]\nl2_entires = 4",
          "6: there is no setting 'mmu.l2_entires' (did you mean 'mmu.l2_entries'?)");
  refuses("engin = \"rtl\"", "4: there is no setting 'engin' (did you mean 'engine'?)");
  refuses("torus = \"8x8\"", "4: there is no setting 'torus' (did you mean 'torus.shape'?)");
  refuses("[mmu]\nsize = 4", "5: there is no setting 'mmu.size'; 'size' belongs above");
  refuses("duty = 0.5", "4: duty is a setting of `weft mlcc`");
  refuses("gpus = -1", "4: gpus is '-1'; allowed: ");
  refuses("gpus = 2.5", "4: gpus is '2.5'");
  refuses("gpus = nan", "4: gpus is 'nan'");
  refuses("gpus = [2, 4]", "4: gpus is an array; allowed: one value");
  refuses(R"("gpus\n" = [2, 4])", "4: gpus is an array");
  refuses(R"("gpus\n" = "\u0000")", "4: gpus is '\\x00'");
  refuses("gpus = 2\nGPUs = 4", "5: gpus is given as '2' and as '4'");
  refuses("gpus = 2\ngpus = 4", "5: 'gpus = 4' is not TOML");
  refuses("size = 1MiB", "4: 'size = 1MiB' is not TOML");
  refuses("size = \"1MiB", "4: 'size = \"1MiB' is not TOML");
  refuses("warm.lead = 00:00:01", "4: 'warm.lead' is a date or a time of day");
  refuses("engine = \"verilog\"", "4: engine is 'verilog'");
  refuses("msccl_out = \"a\\u0000b\"", "4: msccl_out is ");
  refuses("[mum]", "4: the table 'mum' is empty");
  refuses("[[mmu]]\nl2_entries = 4", "4: the array 'mmu' holds a table or an array");
  refuses("[run]\nengine = \"rtl\"", "5: there is no setting 'run.engine'");
  write_scenario("pod", "[job.mine]\nrack_id = [0, 1]");
  expect_refusal("weft run s.toml", "(did you mean 'job.mine.rack_ids'?)");
  write_scenario("pod", "[job.mine]\nracks = [0, 1]");
  expect_refusal("weft run s.toml", "'job.mine.rack_ids'");
  write_scenario("pod", "[jobs.mine]\ngpus_per_rack = 1");
  expect_refusal("weft run s.toml", "(did you mean 'job.mine.gpus_per_rack'?)");
  write_scenario("pod", "[job.\"two\\nlines\"]\ngpus_per_rack = 1");
  expect_refusal("weft run s.toml", "text on one line");
  write_scenario("pod", "[job.mine]");
  expect_refusal("weft run s.toml", "s.toml:3: the table 'job.mine' is empty");
  write_scenario("pace", "");
  expect_refusal("weft run s.toml", "s.toml: flows is missing");
  expect_refusal("weft run absent.toml", "absent.toml: cannot read the file");
}

TEST_F(Run, TheFormatIsJudgedBeforeAllElse) {
  refuses_file("", " format is missing; above its first [table], a scenario needs format = 1");
  refuses_file("command = \"ocs\"\nfromat = 1", "2: found 'fromat', but no format");
  refuses_file("command = \"new\"\nformat = 2", "2: format is 2, so the file needs a newer weft");
  refuses_file("format = 0", "1: format is '0'");
  refuses_file("format = 1", " command is missing");
  refuses_file("format = 1\ncommand = \"mlc\"", "2: command is 'mlc'; allowed: translate, ");
  refuses_file(R"({"format": 2, "settings": {"format": 1}})", "1: format is 2");
}

TEST_F(Run, JsonIsHeldToTheSameRules) {
  const std::string start = "{\"format\": 1, \"command\": \"ocs\",\n\"workload\": \"gpt\",\n";
  write("s.json", start + R"("ocs": {"link_bits": 3}, "delta": 1.25e-2, "seed": 0})");
  expect_same("weft run s.json",
              "weft ocs --workload gpt --set ocs.link_bits=3 --delta 0.0125 --seed 0");
  refuses_file(start + R"("swiches": 2})", "3: there is no setting 'swiches' (did you mean");
  refuses_file(start + R"("seed": null})", "3: 'seed' is null");
  refuses_file(start + R"("run": {"engine": "rtl"}})", "3: there is no setting 'run.engine'");
  refuses_file(start + R"("seed": 1)", "3: '\"seed\": 1' is not JSON");
  refuses_file(start + "\"seed\": 1}\n\n{}", "5: '{}' is not JSON");
}

TEST_F(Run, LimitsHoldBeforeATreeIsBuilt) {
  const std::string deep = "1: this is nested too deeply; allowed: up to 64 levels";
  refuses_file(repeated("a.", 500'000) + "a = 1", deep);
  refuses_file("[" + repeated("'a'.", 500'000) + "a]", deep);
  refuses_file(repeated("a.", 64) + "a = 1", deep);
  refuses_file(repeated("a.", 63) + "a = 1", " format is missing");
  refuses_file("a = " + repeated("[", 500'000), deep);
  refuses_file("a = " + repeated("{a=", 500'000), deep);
  refuses_file("{\"result\": " + repeated("[", 500'000), deep);
  refuses_file("a = [" + repeated("1,", 5'000'000) + "]", "1: found too many items");
  refuses_file("{\"a\": [" + repeated("1,", 5'000'000) + "1]}", "1: found too many items");
  refuses_file("{" + repeated("\"a\": 1,", 70'000), "1: found too many keys");
  refuses_file(repeated("a", 2000) + " = 1", "1: the key 'aaa");
  expect_refusal("truncate -s 257M big && weft run big", "up to 256 MiB");

  const std::string marks = repeated(".[", 100);
  write_scenario("ocs", fmt::format("# {0}\nworkload = 'gpt'\nmatrix_out = \"\\\"{0}\"", marks));
  EXPECT_EQ(run("weft run s.toml").status, 0);
}

TEST_F(Run, TheFilesOfFormat1StillOpen) {
  // Slots of 6 and 2, one of them split, with a delta before each, on two switches.
  EXPECT_EQ(
      run_json(fmt::format("weft run {}/scenario.toml", kFormat1)).at("result").at("makespan"),
      boost::json::parse("5.5"));
  const std::string path = fmt::format("{}/result.json", kFormat1);
  const boost::json::value stored = boost::json::parse(contents(path));
  const boost::json::value again = run_json("weft run " + path);
  for (const auto& [key, value] : stored.at("settings").as_object()) {
    EXPECT_EQ(again.at("settings").at(key), value) << key;
  }
  EXPECT_EQ(again.at("result").at("requests"), stored.at("result").at("requests"));
  EXPECT_EQ(again.at("result").at("verified"), true);
}

}  // namespace
}  // namespace weft::cli
