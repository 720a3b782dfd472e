#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <sstream>

#include "sw/sweep/part.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kSweep =
    "weft sweep examples/allreduce.toml --vary size=4KiB,16KiB,64KiB --vary "
    "warm.kind=none,prefetch";

class Sweep : public Shell {
 protected:
  [[nodiscard]] Outcome sweep(std::string_view more, std::string_view before = "") const {
    return run(fmt::format("{} {} {}", before, kSweep, more));
  }

  [[nodiscard]] std::vector<js::value> rows(const std::string& folder) const {
    std::vector<js::value> all;
    std::istringstream lines(read(folder + "/rows.jsonl"));
    for (std::string line; std::getline(lines, line);) {
      all.push_back(js::parse(line));
    }
    return all;
  }

  void expect_rows_of_a_local_run(const std::string& folder) const {
    ASSERT_EQ(sweep("--out local --workers 1").status, 0);
    EXPECT_EQ(rows(folder).size(), 6);
    EXPECT_EQ(read(folder + "/rows.csv"), read("local/rows.csv"));
    EXPECT_EQ(read(folder + "/rows.jsonl"), read("local/rows.jsonl"));
  }
};

TEST_F(Sweep, EachRowIsTheRunOfItsPoint) {
  ASSERT_EQ(sweep("--out all --set mmu.l1_entries=4 --workers 3").status, 0);
  const std::vector<js::value> all = rows("all");
  ASSERT_EQ(all.size(), 6);
  EXPECT_EQ(all[2].at("vary"), js::parse(R"({"size": "16KiB", "warm.kind": "none"})"));
  const js::value alone =
      run_json("weft run examples/allreduce.toml --size 16KiB --warm none --set mmu.l1_entries=4")
          .at("result");
  EXPECT_EQ(all[2].at("result"), alone);
  EXPECT_EQ(run_json("weft run all/points/2.json").at("result"), alone);
  EXPECT_THAT(read("all/rows.csv"), StartsWith("point,size,warm.kind,status,error,time_ns,"));
  EXPECT_THAT(
      read("all/rows.csv"),
      HasSubstr(fmt::format("\n2,16KiB,none,done,,{},", alone.at("time_ns").to_number<double>())));
}

TEST_F(Sweep, AValueMayHoldAComma) {
  write("s.toml", "format = 1\ncommand = 'checkpoint'\ncompute = 10\nwrite = 1\n");
  ASSERT_EQ(run("weft sweep s.toml --vary 'start=0,1;' --out one").status, 0);
  EXPECT_EQ(rows("one").at(0).at("vary"), js::parse(R"({"start": "0,1"})"));
}

TEST_F(Sweep, AFailedPointIsRecordedAndStopsNothing) {
  const Outcome outcome =
      run("weft sweep examples/allreduce.toml --vary 'size==1+1,4KiB' --out some");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, "weft: 1 of 2 points failed; the rows say why\n");
  EXPECT_THAT(rows("some").at(0).at("error").as_string().c_str(), StartsWith("size is '=1+1'"));
  EXPECT_EQ(rows("some").at(1).at("status"), "done");
  EXPECT_THAT(read("some/rows.csv"), HasSubstr("\n0,'=1+1,failed,\"size is"));
}

TEST_F(Sweep, APointThatIsKilledFailsAloneAndIsTriedAgain) {
  write("s.toml", "format = 1\ncommand = 'mlcc'\n");
  const std::string command = "weft sweep s.toml --vary iterations=10000,1 --out some";
  EXPECT_EQ(run("ulimit -t 1; " + command).status, 1);
  EXPECT_THAT(rows("some").at(0).at("error").as_string().c_str(), StartsWith("ended by a signal"));
  EXPECT_EQ(rows("some").at(1).at("status"), "done");
  EXPECT_THAT(run("ulimit -t 1; " + command).out, HasSubstr("Ran 1 point."));
}

// Point 1 reads a pipe, so the sweep is killed at a known place.
TEST_F(Sweep, ResumesAfterAKillAndLosesNoFinishedPoint) {
  write("s.toml", "format = 1\ncommand = 'ocs'\n");
  const std::string command =
      "weft sweep s.toml --vary matrix=examples/demand.csv,pipe --out some --workers 1";
  EXPECT_EQ(run(fmt::format("mkfifo pipe; {} & exec 3>pipe; kill -9 $!; wait $!", command)).status,
            128 + 9);
  const std::string first = read("some/points/0.json");
  // A new pipe, because the killed point may hold the old one for a moment.
  const Outcome again =
      run(fmt::format("rm pipe; mkfifo pipe; cat examples/demand.csv >pipe & {}", command));
  EXPECT_THAT(again.out, HasSubstr("Ran 1 point."));
  EXPECT_EQ(read("some/points/0.json"), first);
  EXPECT_EQ(rows("some").at(1).at("result"), js::parse(first).at("result"));
}

TEST_F(Sweep, AFolderTakesOnlyItsOwnSweep) {
  ASSERT_EQ(sweep("--out all").status, 0);
  const std::string before = read("all/rows.csv");
  for (const std::string_view change : {"--seed 2", "--vary seed=1", "--gpus 3", "--engine rtl"}) {
    expect_refusal(fmt::format("{} --out all {}", kSweep, change),
                   "the folder holds another sweep");
  }
  EXPECT_EQ(read("all/rows.csv"), before);
  expect_refusal(fmt::format("{} --out all/points", kSweep), "a new or empty folder");
  write("all/sweep.json", R"({"format": 1, "en\ngine": "model"})");
  expect_refusal(fmt::format("{} --out all", kSweep), R"(whose 'en\x0agine' is 'model')");

  write("s.toml", "format = 1\ncommand = 'ocs'\nmatrix = 'm.csv'\n");
  write("m.csv", "0,1\n1,0\n");
  ASSERT_EQ(run("weft sweep s.toml --vary switches=1,2 --out two").status, 0);
  write("m.csv", "0,2\n1,0\n");
  expect_refusal("weft sweep s.toml --vary switches=1,2 --out two", "m.csv has changed");
}

TEST_F(Sweep, AFolderOfFormat1Opens) {
  const std::string stored = WEFT_SOURCE_DIR "/tests/cli/format1/sweep";
  const Outcome outcome = run(fmt::format(
      "cp -r {0} old && rm old/rows.* && weft sweep {0}.toml --vary write=1,2,-1 --out old",
      stored));
  EXPECT_THAT(outcome.out, HasSubstr("Ran 1 point."));
  // The rows have gained two last columns.
  EXPECT_EQ(run("sed -E 's/,(fidelity)?,(warnings)?$//' old/rows.csv").out,
            contents(stored + "/rows.csv"));
  EXPECT_EQ(run(R"(sed 's/, "fidelity": null, "warnings": \[\]//' old/rows.jsonl)").out,
            contents(stored + "/rows.jsonl"));
}

TEST_F(Sweep, AFinishedFolderOpensThoughADefaultHasChanged) {
  ASSERT_EQ(sweep("--out all").status, 0);
  ASSERT_EQ(run(R"(sed -i 's/"warm.pages": 2/"warm.pages": 3/' all/sweep.json)").status, 0);
  EXPECT_THAT(sweep("--out all").out, HasSubstr("Ran 0 points."));
  expect_refusal(fmt::format("rm all/points/1.json; {} --out all", kSweep), "warm.pages' is '3'");
}

TEST_F(Sweep, OfTwoThatStartTogetherOneIsRefused) {
  write("s.toml", "format = 1\ncommand = 'checkpoint'\nwrite = 1\n");
  for (unsigned trial = 0; trial < 20; ++trial) {
    const Outcome outcome = run(
        "rm -rf both; for t in 10 20; do { weft sweep s.toml --compute $t --vary jobs=2,3 --out "
        "both >/dev/null; echo $?; } & done | sort");
    ASSERT_EQ(outcome.out, "0\n2\n") << outcome.err;
    ASSERT_THAT(outcome.err, HasSubstr("the folder holds another sweep"));
    ASSERT_EQ(run("cat both/sweep.json both/points/* | grep '\"compute\":' | uniq | wc -l").out,
              "1\n");
  }
}

TEST_F(Sweep, ASettingThatNoPointReadsIsRefused) {
  write("s.toml", "format = 1\ncommand = 'mlcc'\niteration = '100us'\niterations = 2\n");
  const std::string command = "weft sweep s.toml --out o --vary swift.beta=0.5,0.6";
  expect_refusal(command + " --vary protocol=reno,dctcp", "--vary swift.beta would change nothing");
  EXPECT_THAT(files(), testing::ElementsAre("s.toml"));

  const Outcome outcome = run(command + " --vary protocol=reno,swift");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, StartsWith("weft: warning: point 0: swift.beta is '0.5'"));
  EXPECT_EQ(rows("o").at(0).at("warnings").as_array().size(), 1);
  EXPECT_EQ(rows("o").at(1).at("warnings").as_array().size(), 0);
  EXPECT_THAT(read("o/rows.csv"), HasSubstr(",fidelity,warnings\n"));
  EXPECT_THAT(read("o/rows.csv"), HasSubstr(",packet,\"swift.beta is '0.5', and has no effect"));
  EXPECT_THAT(read("o/report.html"), HasSubstr("Warning: point 2: swift.beta is '0.6'"));
}

TEST_F(Sweep, AllPointsHaveOneFidelity) {
  write("s.toml", "format = 1\ncommand = 'collective'\nprogram = 'allreduce'\ntorus.shape = 4\n");
  const auto fidelities = [&](const std::string& sizes) {
    EXPECT_EQ(run("rm -rf o; weft sweep s.toml --out o --vary size=" + sizes).status, 0);
    std::vector<js::value> all = rows("o");
    EXPECT_LT(all.at(0).at("result").at("time_ns").to_number<double>(),
              all.at(1).at("result").at("time_ns").to_number<double>());
    return js::serialize(js::array{all.at(0).at("fidelity"), all.at(1).at("fidelity")});
  };
  EXPECT_EQ(fidelities("4KiB,64KiB"), R"(["packet","packet"])");
  EXPECT_EQ(fidelities("4KiB,16GiB"), R"(["flow","flow"])");

  // As in a folder of version 0.1.0, whose points chose their own.
  const std::string again = "weft sweep s.toml --out o --vary size=4KiB,16GiB";
  ASSERT_EQ(run("weft run s.toml --size 4KiB --json >o/points/0.json").status, 0);
  EXPECT_THAT(run(again).err, HasSubstr("the points differ in fidelity"));
  expect_refusal("rm o/points/1.json; " + again, "points/0.json in --out is not at flow fidelity");
}

TEST_F(Sweep, ItsReportMayGoIntoItsNewFolder) {
  ASSERT_EQ(sweep("--out all --report all/mine.html").status, 0);
  EXPECT_THAT(read("all/mine.html"), HasSubstr("6 of 6 points ran to the end."));
}

TEST_F(Sweep, BadInputMakesNoFolder) {
  const auto refuses = [&](std::string_view flags, const std::string& message) {
    expect_refusal(fmt::format("weft sweep examples/allreduce.toml {}", flags), message);
  };
  refuses("--out o", "--vary is missing");
  refuses("--vary size=1", "--out is missing");
  refuses("--out o --vary", "--vary takes exactly one value");
  refuses("--out o --vary size", "KEY=A,B,C");
  refuses("--out o --vary size=1,,2", "neither empty nor repeated");
  refuses("--out o --vary size=1 --vary Size=2", "twice");
  refuses("--out o --vary mmu.l2_entrys=1,2", "did you mean 'mmu.l2_entries'");
  refuses("--out o --vary size=1 --part 3/2", "K of --part");
  refuses("--out o --vary size=1 --engine rtl --waves w.fst", "every point would write");
  refuses("--out o --vary size=1 --report absent/r.html", "cannot write");
  refuses("--out o --vary size=1 --trace o/points/0.json", "outside the folder of the points");
  refuses("--out o --vary size=1,2 --gpus 4", "the program is for 3 GPUs");
  refuses("--out o --vary warm.lead=1us,2us --warm none", "no point reads that setting");
  refuses("--out o --vary size=$(seq -s, 1001) --vary seed=$(seq -s, 1000)", "too many points");
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST_F(Sweep, AJobArrayGivesTheRowsOfALocalRun) {
  const auto task = [&](unsigned id) {
    return sweep(
               "--out array",
               fmt::format("SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=5 SLURM_ARRAY_TASK_STEP=2 "
                           "SLURM_ARRAY_TASK_COUNT=3 SLURM_ARRAY_TASK_ID={}",
                           id))
        .out;
  };
  EXPECT_THAT(task(5), StartsWith("Ran 2 points. Other parts have yet to finish 4"));
  EXPECT_THAT(task(1), StartsWith("Ran 2 points. Other parts have yet to finish 2"));
  EXPECT_THAT(task(3), HasSubstr("Ran 2 points. array has rows.csv"));
  expect_rows_of_a_local_run("array");
}

// The variables are those that Slurm 22.05 gives to the tasks of `srun -n 3 --mpi=KIND`.
TEST_F(Sweep, EachTaskOfSrunRunsItsShare) {
  for (const auto& [kind, more] : {std::pair{"none", ""},
                                   {"pmi2", "PMI_SIZE=3 PMI_RANK=$task PMI_FD=9"},
                                   {"pmix", "PMIX_NAMESPACE=slurm.pmix.1.0 PMIX_RANK=$task"}}) {
    const Outcome outcome = run(fmt::format(
        "for task in 0 1 2; do SLURM_NTASKS=3 SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=$task {} {} "
        "--out {} | grep -o 'Ran . points'; done",
        more, kSweep, kind));
    EXPECT_EQ(outcome.out, "Ran 2 points\nRan 2 points\nRan 2 points\n") << kind;
    expect_rows_of_a_local_run(kind);
  }
}

TEST_F(Sweep, SrunInAJobArrayDividesEachJobsShare) {
  const Outcome outcome =
      run(fmt::format("for job in 0 1; do for task in 0 1 2; do SLURM_ARRAY_TASK_COUNT=2 "
                      "SLURM_ARRAY_TASK_ID=$job SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=$task {} --out "
                      "both; done; done | grep -c 'Ran 1 point'",
                      kSweep));
  EXPECT_EQ(outcome.out, "6\n");
  expect_rows_of_a_local_run("both");
}

TEST_F(Sweep, AProcessThatIsAloneInAJobOfSeveralTasksRunsEveryPoint) {
  const std::string job = "SLURM_NTASKS=3 SLURM_PROCID=0 ";
  const std::string step = job + "SLURM_STEP_NUM_TASKS=3 ";
  EXPECT_THAT(sweep("--out script", job).out, HasSubstr("Ran 6 points"));
  EXPECT_THAT(sweep("--out typed", step + "SLURM_PTY_PORT=1").out, HasSubstr("Ran 6 points"));
  EXPECT_THAT(sweep("--out rank", step + "OMPI_COMM_WORLD_SIZE=1").out, HasSubstr("Ran 6 points"));
  EXPECT_THAT(sweep("--out own --part 1/1", step).out, HasSubstr("Ran 6 points"));
}

TEST_F(Sweep, TheLauncherOfAnotherMpiIsRefused) {
  const Outcome outcome = sweep("--out each", "PMI_SIZE=3 PMI_RANK=1 MPI_LOCALNRANKS=3");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("MPI"));
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST_F(Sweep, PartsMayRunAtOnce) {
  EXPECT_EQ(run(fmt::format("seq 4 | xargs -P 4 -I @ {} --out parts --part @/4", kSweep)).status,
            0);
  expect_rows_of_a_local_run("parts");
}

TEST(SweepParts, HoldEachPointOnce) {
  for (const std::uint64_t count : {1, 2, 7, 64}) {
    for (sweep::Point point = 0; point < 500; ++point) {
      unsigned holders = 0;
      for (std::uint64_t index = 0; index < count; ++index) {
        holders += sweep::Part{index, count}.has(point) ? 1 : 0;
      }
      ASSERT_EQ(holders, 1);
    }
  }
}

TEST_F(Sweep, MpiGivesTheRowsOfALocalRun) {
#ifndef WEFT_HAS_MPI
  GTEST_SKIP() << "this build has no MPI";
#endif
  const std::string mpirun = "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 4";
  const Outcome outcome = sweep("--out ranks --trace t.json", mpirun);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              testing::EndsWith("Ran 6 points. ranks has rows.csv, rows.jsonl and report.html.\n"));
  EXPECT_THAT(read("t.json"), HasSubstr("worker 3"));
  expect_rows_of_a_local_run("ranks");

  // Some launchers speak only PMIx, and do not say how many they started.
  EXPECT_EQ(sweep("--out pmix --trace p.json", mpirun + " env -u OMPI_COMM_WORLD_SIZE").status, 0);
  EXPECT_THAT(read("p.json"), HasSubstr("worker 3"));

  const Outcome refused = sweep("--out ranks --vary seed", mpirun);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("weft: --vary is"));
  EXPECT_EQ(refused.err.find("weft: "), refused.err.rfind("weft: "));
}

}  // namespace
}  // namespace weft::cli
