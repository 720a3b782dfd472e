// Any workload on any fabric, at flow and at packet fidelity.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/json.hpp>

#include "model/core/draws.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::HasSubstr;

class Fabrics : public Shell {
 protected:
  js::value result(std::string_view command) const { return run_json(command).at("result"); }
  double time_of(std::string_view command) const { return number(result(command), "/time_ns"); }
  static double number(const js::value& value, std::string_view pointer) {
    return value.at_pointer(pointer).to_number<double>();
  }
};

constexpr std::array kWorkloadsOnRacks{"collective allreduce --gpus 6 --size 48KiB",
                                       "collective examples/ring_allreduce.xml --size 48KiB",
                                       "replay examples/trace"};

class OnEachFabric : public Fabrics, public testing::WithParamInterface<const char*> {};

TEST_P(OnEachFabric, EveryWorkloadVerifiesAndGivesOneResultOnAllEngines) {
  for (const char* workload : kWorkloadsOnRacks) {
    const std::string command =
        fmt::format("weft {} --gpus-per-rack 2 --fabric {} --config fpga", workload, GetParam());
    for (const char* fidelity : {"packet", "flow"}) {
      const std::string own = fmt::format("{} --fidelity {}", command, fidelity);
      SCOPED_TRACE(own);
      const js::value whole = run_json(own);
      const js::value& model = whole.at("result");
      EXPECT_EQ(model.at("verified"), true);
      EXPECT_GT(number(model, "/between_racks_bytes"), 0);
      EXPECT_EQ(model.as_object().contains("ocs"), GetParam() == std::string("ocs"));
      if (fidelity == std::string("packet")) {
        EXPECT_EQ(whole.at("settings").at("check.kind"), "data");
      }
      if (rtl_is_built("fpga") && nic_rtl_is_built("fpga") && ocs_rtl_is_built("fpga")) {
        EXPECT_EQ(result(own + " --engine rtl"), model);
        EXPECT_EQ(result(own + " --engine lockstep"), model);
      }
    }
  }
}

TEST_P(OnEachFabric, FlowsAreNearPacketsAndCarryTheSameBytes) {
  // The last plays in rounds.
  for (const char* workload : {"allgather --gpus 12 --algorithm bucket", "alltoall --gpus 16",
                               "reducescatter --gpus 36"}) {
    const std::string command = fmt::format(
        "weft collective {} --size 11520KB --gpus-per-rack 4 --fabric {}", workload, GetParam());
    const js::value packets = result(command);
    const js::value flows = result(command + " --fidelity flow");
    EXPECT_NEAR(number(flows, "/time_ns") / number(packets, "/time_ns"), 1, 0.15) << command;
    for (const char* bytes : {"in_racks_bytes", "between_racks_bytes"}) {
      EXPECT_EQ(flows.at(bytes), packets.at(bytes)) << command;
    }
  }
}

TEST_P(OnEachFabric, JobsOfAllKindsShareIt) {
  const std::string command = fmt::format(
      "weft pod --racks 4 --gpus-per-rack 3 --fabric {} --set job.a.allreduce_size=1MiB "
      "--set job.a.compute=1us --set job.b.program=examples/ring_allreduce.xml "
      "--set job.b.rack_ids=0,1,3 --set job.b.compute=1us --set job.c.trace=examples/trace",
      GetParam());
  for (const char* fidelity : {" --fidelity packet", " --fidelity flow"}) {
    const js::value all = run_json(command + fidelity, kIdleGpus).at("result");
    EXPECT_EQ(all.at("verified"), true);
    for (const js::value& job : all.at("jobs").as_array()) {
      EXPECT_EQ(job.at("iteration_ns").as_array().size(), 3);
      EXPECT_GT(number(job, "/between_racks_bytes"), 0);
    }
    EXPECT_EQ(number(all, "/jobs/2/compute_ns"), 3 * 55'000);
  }
}

INSTANTIATE_TEST_SUITE_P(All, OnEachFabric,
                         testing::Values("rail", "fat-tree", "ocs", "dragonfly"));

TEST_F(Fabrics, TwoJobsHalveAnOversubscribedUplink) {
  const std::string one =
      "weft pod --racks 2 --gpus-per-rack 2 --fabric fat-tree --set network.oversubscription=2 "
      "--set job.a.allreduce_size=10MB --set job.a.compute=0s --set job.a.iterations=1 "
      "--set job.b.compute=0s --set job.b.iterations=1";
  for (const char* fidelity : {" --fidelity packet", " --fidelity flow"}) {
    // Each GPU sends half of the vector twice, at 100 Gb/s.
    EXPECT_NEAR(time_of(one + fidelity), 800'000, 25'000);
    EXPECT_NEAR(time_of(one + fidelity + " --set job.b.allreduce_size=10MB"), 1'600'000, 40'000);
  }
}

TEST_F(Fabrics, LinksGoTo1600GbpsAndRacksBeyond72Gpus) {
  const std::string command =
      "weft collective alltoall --gpus 2 --gpus-per-rack 1 --size 400MB "
      "--set network.link_rate=1.6Tbps";
  EXPECT_NEAR(time_of(command), 1'006'000, 5000);
  EXPECT_NEAR(time_of(command + " --fidelity flow"), 1'006'000, 5000);
  EXPECT_EQ(
      result("weft collective allgather --gpus 160 --gpus-per-rack 80 --size 160KB").at("verified"),
      true);
}

TEST_F(Fabrics, StoresFromAnotherRackCanPassALinkMmu) {
  const std::string command = "weft collective alltoall --gpus 2 --gpus-per-rack 1 --size 128KiB";
  EXPECT_EQ(number(result(command), "/requests"), 0);
  const js::value translated = result(command + " --set nic.through_mmu=true");
  EXPECT_EQ(number(translated, "/requests"), 2 * 256);
  EXPECT_EQ(translated.at("verified"), true);
  const auto cost = [&](const js::value& own) {
    return number(own, "/time_ns") - number(own, "/ideal_time_ns");
  };
  EXPECT_NEAR(cost(translated), 1257, 5);
  EXPECT_NEAR(cost(result(command + " --set nic.through_mmu=true --fidelity flow")), 1257, 5);
}

TEST_F(Fabrics, FlowsMeasureTheLinkMmuThatTheyAreGiven) {
  for (const char* settings : {"", "--set pod.table_read_latency=2us", "--set pod.clock=100MHz",
                               "--set tables.page_size=4KiB --set mmu.walkers=4"}) {
    const std::string command =
        fmt::format("weft collective alltoall --gpus 8 --size 16MB {}", settings);
    EXPECT_NEAR(time_of(command + " --fidelity flow") / time_of(command), 1, 0.15) << settings;
  }
}

TEST_F(Fabrics, FailedLinksSlowARunThatStillVerifies) {
  for (const char* network :
       {"--gpus 16 --gpus-per-rack 4 --set network.routing=spray", "--torus 4x4"}) {
    for (const char* fidelity : {"packet", "flow"}) {
      const std::string command =
          fmt::format("weft collective alltoall --size 2MB {} --fidelity {}", network, fidelity);
      const js::value failed = result(command + " --fail 2");
      EXPECT_EQ(failed.at("verified"), true);
      EXPECT_GT(number(failed, "/time_ns"), 1.1 * time_of(command)) << command;
    }
  }
}

TEST_F(Fabrics, AZoomIsThatOperationAtPacketFidelity) {
  const std::string command = "weft collective allreduce --gpus 8 --gpus-per-rack 4 --size 1MiB";
  const js::value zoomed = result(command + " --zoom allreduce");
  const js::value packets = result(command);
  for (const auto& [key, value] : packets.as_object()) {
    EXPECT_EQ(zoomed.at("zoom").at(key), value) << key;
  }
  EXPECT_EQ(zoomed.at("time_ns"), result(command + " --fidelity flow").at("time_ns"));
  EXPECT_EQ(zoomed.at("exact"), js::parse(R"({"mmu": false, "nic": false, "zoom": true})"));
}

TEST_F(Fabrics, EachOperationOfALargePodCanBeZoomed) {
  const std::string command =
      "weft pod --racks 512 --gpus-per-rack 4 --fabric rail --fidelity flow "
      "--set job.big.gpus_per_rack=3 --set job.big.allreduce_size=8MB --set job.big.iterations=1 "
      "--set job.small.rack_ids=3,99,300,511 --set job.small.trace=examples/trace";
  const js::value operations = run_json(command, kIdleGpus).at_pointer("/result/operations");
  ASSERT_EQ(operations.as_array().size(), 6);
  expect_refusal(command + " --zoom big.allreduce", "too large for packets: the run has 1536 GPUs");
  for (const js::value& operation : std::span(operations.as_array()).subspan(1)) {
    const js::value zoom =
        run_json(fmt::format("{} --zoom '{}'", command, operation.at("name").as_string().c_str()),
                 kIdleGpus)
            .at_pointer("/result/zoom");
    EXPECT_EQ(zoom.at("verified"), true);
    EXPECT_EQ(zoom.at("flow_time_ns"), operation.at("time_ns"));
    EXPECT_GT(number(zoom, "/packets"), 0);
  }
}

TEST_F(Fabrics, TheLastOperationOfATraceHasItsOwnTime) {
  const js::value flows = result("weft replay examples/trace --gpus-per-rack 2 --fidelity flow");
  const js::value& barrier = flows.at("operations").at(2);
  EXPECT_EQ(barrier.at("name"), "end of step");
  EXPECT_NEAR(number(barrier, "/time_ns"), 5000, 1000);  // A round trip under one leaf's spines.
}

TEST_F(Fabrics, AZoomRunsOnTheEngineAndHasWaves) {
  if (!rtl_is_built("tiny")) {
    GTEST_SKIP() << "the tiny RTL was not built";
  }
  const js::value whole = run_json(
      "weft replay examples/trace --zoom 'sum 1' --config tiny --engine lockstep --waves w.fst");
  EXPECT_GT(number(whole, "/run/cycles_compared"), 0);
  EXPECT_GT(read("w.fst").size(), 1000);
}

TEST_F(Fabrics, ARunPastTheLimitsOfPacketsTakesFlowsAndSaysSo) {
  for (const char* command :
       {"collective allreduce --gpus 4096 --gpus-per-rack 8", "collective alltoall --gpus 2048",
        "collective allreduce --gpus 64 --gpus-per-rack 8 --size 16GiB",
        "pod --racks 2048 --gpus-per-rack 1 --fabric rail --set job.a.allreduce_size=1MB",
        "mlcc --jobs 2 --iterations 2 --set job.workers=1024 --set background.load=0.01"}) {
    const Outcome outcome = run(fmt::format("weft {} --json", command));
    ASSERT_EQ(outcome.status, 0) << command << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("so it took flow fidelity"));
    const js::value whole = js::parse(outcome.out);
    EXPECT_EQ(whole.at_pointer("/result/fidelity"), "flow");
    EXPECT_EQ(whole.at_pointer("/settings/fidelity"), "flow");
    EXPECT_THAT(js::serialize(whole.at_pointer("/run/note")), HasSubstr("too large for packet"));
  }
}

TEST_F(Fabrics, ALargeAllReduceTakesWhatItsBytesNeed) {
  // Each GPU sends all but its own rack's chunks twice, at 100 Gb/s.
  const double bytes = 2 * 1e9 * (16384 - 8) / 16384;
  for (const char* fabric : {"rail", "fat-tree"}) {
    const double time =
        time_of(fmt::format("weft collective allreduce --gpus 16384 --gpus-per-rack 8 --size 1GB "
                            "--fidelity flow --fabric {}",
                            fabric));
    EXPECT_NEAR(time, bytes * 8 / 100, 0.002 * time);
  }
}

TEST_F(Fabrics, MlccInterleavesJobsAsFlowsToo) {
  const js::value both = result("weft mlcc --protocol dctcp --jobs 4 --fidelity flow --compare");
  EXPECT_LT(number(both, "/final_slowdown"), 1.02);
  EXPECT_GT(number(both, "/plain/final_slowdown"), 1.5);
}

TEST_F(Fabrics, FlowsToTheStorageFollowTheExactCheckpointForm) {
  constexpr std::uint32_t kCycles = 4;
  constexpr std::uint32_t kLongest = 12;  // Of a computation, in seconds.
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Draws draws(seed, 0);
    const std::uint32_t jobs = 2 + draws.below(4);
    std::vector<std::uint32_t> computes;
    std::vector<std::uint32_t> writes;
    std::vector<std::uint32_t> starts;
    std::string pod = fmt::format(
        "weft pod --racks 1 --gpus-per-rack {} --fidelity flow --set network.link_rate=8Gbps --set "
        "network.round_trip=20us",
        jobs);
    for (std::uint32_t job = 0; job < jobs; ++job) {
      computes.push_back(4 + draws.below(kLongest - 3));
      writes.push_back(1 + draws.below(4));
      starts.push_back(draws.below(6));
      // A fleet's job starts with a write, and a pod's with its computation.
      pod += fmt::format(
          " --set job.{0}.compute={1}s --set job.{0}.checkpoint_size={2}GB --set job.{0}.start={3}s"
          " --set job.{0}.iterations=40",
          job, computes[job], writes[job], kLongest + starts[job] - computes[job]);
    }
    const js::value flows = result(pod);
    const js::value exact =
        result(fmt::format("weft checkpoint --compute {} --write {} --start {} --cycles {}",
                           fmt::join(computes, ","), fmt::join(writes, ","), fmt::join(starts, ","),
                           kCycles) +
               " --exact");
    for (std::uint32_t job = 0; job < jobs; ++job) {
      double begins = starts[job];
      for (std::uint32_t cycle = 0; cycle < kCycles; ++cycle) {
        const std::string fraction(exact.at("write_starts").at(job).at(cycle).as_string());
        const std::size_t bar = fraction.find('/');
        EXPECT_NEAR(begins,
                    std::stod(fraction) /
                        (bar == std::string::npos ? 1 : std::stod(fraction.substr(bar + 1))),
                    1e-3)
            << pod;
        begins += number(flows, fmt::format("/jobs/{}/iteration_ns/{}", job, cycle)) / 1e9;
      }
    }
  }
}

TEST_F(Fabrics, AResultRepeatsAndFollowsAnotherFabricOrFidelity) {
  const std::string command = "weft collective examples/ring_allreduce.xml --gpus-per-rack 2";
  expect_settings_repeat(command + " --fabric ocs --protocol swift");
  expect_settings_repeat(command + " --fabric rail --fidelity flow");
  ASSERT_EQ(run(command + " --json >r.json").status, 0);
  for (const char* change :
       {" --fabric rail", " --fabric ocs", " --fidelity flow", " --protocol dctcp"}) {
    EXPECT_EQ(result(std::string("weft run r.json") + change), result(command + change)) << change;
  }
}

TEST_F(Fabrics, WhatCannotRunGetsOneClearError) {
  const std::string racks = "weft collective allreduce --gpus 16 --gpus-per-rack 4 ";
  for (const auto& [command, message] : std::vector<std::pair<std::string, std::string>>{
           {racks + "--fabric mesh", "allowed: dragonfly, dumbbell, fat-tree"},
           {racks + "--fail 14", "cut the fabric in two"},
           {racks + "--fail 17", "fail is 17; allowed: at most 16"},
           {racks + "--fail 1 --fabric ocs", "fail needs links between switches"},
           {racks + "--set network.oversubscription=3", "a multiple of 3"},
           {racks + "--fidelity step", "step fidelity has one whole torus"},
           {racks + "--torus 4x4", "a torus is one rack"},
           {racks + "--zoom alreduce", "did you mean 'allreduce'"},
           {racks + "--zoom allreduce --fidelity packet", "allowed with it: --fidelity flow"},
           {racks + "--fidelity flow --engine rtl --waves w.fst",
            "allowed with flows: also --zoom"},
           {"weft collective allreduce --fail 1", "fail needs links between switches"},
           {"weft collective allreduce --torus 8 --fail 2", "cuts a ring of the torus 8 in two"},
           {"weft collective allreduce --gpus 2048 --fidelity packet",
            "at packet fidelity: at most 1024"},
           {"weft collective allreduce --gpus 262145", "from 1 to 262144"},
           {"weft collective allreduce --gpus 4096 --gpus-per-rack 8 --fabric ocs",
            "up to 128 racks"},
           {"weft collective allreduce --gpus 65536 --gpus-per-rack 8 --fail 1 --fidelity flow",
            "unless it is a tree with no failed link"},
           {"weft pod --set job.a.trace=examples/trace",
            "job.a.trace is for 4 GPUs, and the job has 3"},
           {"weft pod --racks 4 --set job.a.trace=examples/trace --set job.a.allreduce_size=1KB",
            "is the whole of an iteration"},
           {"weft mlcc --fidelity flow --set annealing.enabled=true", "--fidelity packet"}}) {
    expect_refusal(command, message);
  }
}

}  // namespace
}  // namespace weft::cli
