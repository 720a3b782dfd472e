#include "sw/experiments/cluster.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <memory>
#include <numeric>
#include <random>

#include "model/collective/all_pairs.hpp"
#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/registers.hpp"
#include "tests/ocs/altered.hpp"
#include "tests/refusal.hpp"

namespace weft::experiments {
namespace {

using cluster::JobResult;
using testing::ElementsAre;
using testing::HasSubstr;
using workload::JobSettings;

constexpr Picoseconds kUs = driver::kMicrosecond;
constexpr Bytes kKiB{1024};
constexpr BitsPerSecond kGbps{1'000'000'000};

ClusterSetup pod_of(std::map<std::string, JobSettings> jobs,
                    nic::Protocol protocol = nic::Protocol::kFixed) {
  ClusterSetup setup{.cluster = {.pod = {.jobs = std::move(jobs)}}};
  setup.racks.page_size = mmu::PageSize::k4KiB;
  setup.nics.protocol = protocol;
  setup.nics.network.links.shape = "ocs";
  derive_defaults(setup.cluster, setup.nics);
  return setup;
}

JobSettings full_job() {
  return {.gpus_per_rack = 2,
          .iterations = 2,
          .compute = kUs * 20,
          .alltoall_size = kKiB * 60,
          .allreduce_size = Bytes(50'001),
          .checkpoint_size = kKiB * 32};
}

ClusterResult run(const ClusterSetup& setup) {
  sysc::Simulator simulator({});
  return run_cluster(setup, simulator);
}

void expect_sound(const ClusterResult& result) {
  EXPECT_TRUE(result.verified);
  for (const JobResult& job : result.jobs) {
    const Picoseconds whole = job.end - job.start;
    EXPECT_EQ(job.compute + job.alltoall.all() + job.allreduce.all() + job.checkpoint.all(), whole);
    EXPECT_EQ(std::accumulate(job.iterations.begin(), job.iterations.end(), Picoseconds()), whole);
  }
  EXPECT_LE(result.circuit_use, 1);
}

TEST(Pod, AJobThatOnlyComputesTakesExactlyThatLong) {
  const ClusterResult result =
      run(pod_of({{"a", {.iterations = 4, .start = kUs * 7, .compute = kUs * 10}}}));
  EXPECT_EQ(result.time, kUs * 47);
  EXPECT_EQ(result.circuits.counters.schedules, 0);
  EXPECT_THAT(result.jobs[0].gpus, ElementsAre(0, 4, 8));
}

TEST(Pod, AJobInOneRackTakesWhatItsCollectiveTakesAlone) {
  const ClusterSetup setup = pod_of({{"a",
                                      {.rack_ids = {1},
                                       .gpus_per_rack = 4,
                                       .iterations = 1,
                                       .compute = kUs,
                                       .allreduce_size = kKiB * 64,
                                       .algorithm = {"all-pairs"}}}});
  const ClusterResult result = run(setup);
  CollectiveSettings alone = setup.racks;
  alone.size = kKiB * 64;
  sysc::Simulator simulator({});
  const CollectiveResult expected =
      run_collective(collective::AllPairs(collective::Collective::kAllReduce, 4), alone, simulator);
  EXPECT_EQ(result.requests, expected.requests);
  EXPECT_EQ(result.mmu, expected.counters);
  EXPECT_EQ(result.network.packets, 0);
  // A job goes on when its last store has landed, and does not wait for the acknowledgement.
  EXPECT_EQ((expected.time - result.jobs[0].allreduce.in_racks).value(), 1'140'000);
}

TEST(Pod, CheckpointsShareTheStoragesRate) {
  const JobSettings writer{.iterations = 2, .checkpoint_size = kKiB * 1000, .checkpoint_every = 2};
  ClusterSetup setup = pod_of({{"a", writer}});
  setup.cluster.storage_rate.edit() = kGbps * 8;
  const auto written_in = [&] {
    return static_cast<double>(run(setup).jobs[0].checkpoint.all() / kUs);
  };
  EXPECT_NEAR(written_in(), 3 * 1024 + 12, 2);
  setup.cluster.pod.jobs["b"] = writer;
  EXPECT_NEAR(written_in(), 6 * 1024 + 12, 30);
}

class Coupling : public testing::Test {
 protected:
  static ClusterSetup usual() { return pod_of({{"a", full_job()}, {"b", full_job()}}); }
  static ClusterResult changed(const std::function<void(ClusterSetup&)>& change) {
    ClusterSetup setup = usual();
    change(setup);
    return run(setup);
  }

  ClusterResult before_ = run(usual());
};

TEST_F(Coupling, SlowerWalksLengthenTheRun) {
  const ClusterResult after =
      changed([](ClusterSetup& setup) { setup.racks.pod.table_read_latency = kUs * 10; });
  EXPECT_GT(after.time, before_.time + kUs * 10);
  EXPECT_GT(after.jobs[0].alltoall.in_racks, before_.jobs[0].alltoall.in_racks);
}

TEST_F(Coupling, ALowerRateCapLengthensTheRunAndLeavesCircuitsEmpty) {
  const ClusterResult after =
      changed([](ClusterSetup& setup) { setup.cluster.flow_rate_cap.edit() = kGbps * 2; });
  EXPECT_GT(after.time, before_.time + kUs * 10);
  EXPECT_LT(after.circuit_use, before_.circuit_use);
}

TEST_F(Coupling, ALongerDeltaLengthensTheRun) {
  const ClusterResult after = changed([](ClusterSetup& setup) { setup.cluster.delta = kUs * 40; });
  EXPECT_GT(after.time, before_.time + kUs * 25);
  EXPECT_GT(after.jobs[0].alltoall.without_circuits, before_.jobs[0].alltoall.without_circuits);
}

TEST_F(Coupling, ASlowerSchedulerLengthensTheRun) {
  const ClusterResult after =
      changed([](ClusterSetup& setup) { setup.cluster.ocs_clock = Hertz(10'000'000); });
  EXPECT_GT(after.time, before_.time + kUs * 10);
}

TEST_F(Coupling, AJobIsFasterWithoutTheOther) {
  const ClusterResult after =
      changed([](ClusterSetup& setup) { setup.cluster.pod.jobs.erase("b"); });
  EXPECT_LT(after.jobs[0].end, before_.jobs[0].end);
  EXPECT_EQ(after.jobs[0].between_racks, before_.jobs[0].between_racks);
}

TEST(Pod, RandomPodsVerifyAndAccountForAllTheirTime) {
  std::mt19937_64 random(6);
  const auto below = [&](unsigned end) { return static_cast<std::uint32_t>(random() % end); };
  for (unsigned trial = 0; trial < 70; ++trial) {
    SCOPED_TRACE(trial);
    std::map<std::string, JobSettings> jobs;
    for (const char* name : {"a", "b"}) {
      jobs[name] = {
          .gpus_per_rack = 1 + below(2),
          .iterations = 1 + below(2),
          .start = Picoseconds(below(5'000'000)),
          .compute = Picoseconds(below(30'000'000)),
          .alltoall_size = Bytes(below(3) * below(50'000)),
          .allreduce_size = Bytes(below(3) * below(50'000)),
          .algorithm = std::string(torus::kAlgorithmNames.at(below(torus::kAlgorithms.size()))),
          .checkpoint_size = Bytes(below(2) * below(100'000))};
    }
    ClusterSetup setup = pod_of(jobs, static_cast<nic::Protocol>(trial % 7));
    setup.cluster.pod.racks = 1 + below(5);
    setup.cluster.switches = 1 + below(3);
    setup.cluster.delta = Picoseconds(below(3) * below(20'000'000));
    setup.cluster.ocs_clock = Hertz(below(2) == 0 ? 125'000'000 : 2'000'000'000);
    setup.nics.network.links.packet_size = Bytes(below(2) == 0 ? 1500 : 4096);
    setup.nics.network.switches.buffer = kKiB * (8 + below(100));
    setup.racks.seed = trial;
    expect_sound(run(setup));
  }
}

/// A pod of golden models, in which a test may replace one.
struct Planted {
  Planted() {
    for (unsigned gpu = 0; gpu < setup.cluster.pod.gpus(); ++gpu) {
      blocks.mmus.push_back(mmus.emplace_back(mmu::make_model(setup.racks.mmu)).get());
      blocks.nics.push_back(nics.emplace_back(nic::make_model(setup.nics.nic, {})).get());
    }
    blocks.scheduler = scheduler.get();
  }

  [[nodiscard]] std::string outcome() const {
    Timeline timeline;
    return refusal<CheckFailed>([&] { run_cluster(setup, {blocks, timeline}); });
  }
  std::string outcome_with(const ocs_test::Altered::Change& change) {
    scheduler = std::make_unique<ocs_test::Altered>(setup.scheduler, change);
    blocks.scheduler = scheduler.get();
    return outcome();
  }

  ClusterSetup setup = [] {
    ClusterSetup small = pod_of({{"a", full_job()}});
    small.scheduler = ocs::named_config("tiny");
    return small;
  }();
  std::vector<std::unique_ptr<mmu::Port>> mmus;
  std::vector<std::unique_ptr<nic::Port>> nics;
  std::unique_ptr<ocs::Port> scheduler = ocs::make_model(setup.scheduler);
  Blocks blocks;
};

/// Flips one bit of one translation.
class WrongAddress final : public mmu::Port {
 public:
  explicit WrongAddress(mmu::Port& model) : model_(model) {}

  void step(Cycle now) override {
    model_.inputs() = inputs();
    model_.step(now);
    driven_outputs() = model_.outputs();
    set_next_event(model_.next_event());
    if ((outputs().response_valid & 1U) != 0 && ++responses_ == 3) {
      SystemAddress& address = driven_outputs().response[0].address;
      address = SystemAddress(address.value() ^ 1U << 20U);
    }
  }

 private:
  mmu::Port& model_;
  unsigned responses_ = 0;
};

TEST(PlantedFault, AWrongTranslationFailsTheJobsData) {
  ASSERT_EQ(Planted().outcome(), "accepted");
  Planted pod;
  WrongAddress faulty(*pod.mmus[5]);
  pod.blocks.mmus[5] = &faulty;
  EXPECT_THAT(pod.outcome(), HasSubstr("job a, iteration 0"));
}

TEST(PlantedFault, ASchedulerThatSolvesPlaysOrCountsWronglyFails) {
  ASSERT_EQ(Planted().outcome_with({}), "accepted");
  EXPECT_THAT(Planted().outcome_with(
                  {.on_inputs = [](ocs::Inputs& in) { std::ranges::fill(in.demand_row, 0); }}),
              HasSubstr("the schedule serves 0 of"));
  EXPECT_THAT(Planted().outcome_with({.on_outputs =
                                          [](ocs::Outputs& out) {
                                            ocs::Permutation& lit = out.switches[0].destinations;
                                            std::swap(lit[0], lit[1]);
                                          }}),
              HasSubstr("its schedule says"));
  EXPECT_THAT(Planted().outcome_with({.misread = ocs::reg::reconfigurations::kOffset}),
              HasSubstr("its ports showed"));
}

TEST(PlantedFault, ASchedulerThatDropsItsCircuitsOrReplaysWronglyFails) {
  const auto is_setup = [](const ocs::Inputs& in) {
    return in.registers.awaddr == ocs::reg::setup::kOffset;
  };
  EXPECT_THAT(Planted().outcome_with({.on_inputs =
                                          [&](ocs::Inputs& in) {
                                            in.registers.wdata &=
                                                ~ocs::reg::setup::kHold.put(is_setup(in) ? 1 : 0);
                                          }}),
              HasSubstr("its schedule says"));
  bool has_solved = false;
  EXPECT_THAT(Planted().outcome_with({.on_outputs =
                                          [&](ocs::Outputs& out) {
                                            out.beat.duration += ocs::Units(has_solved ? 1 : 0);
                                            has_solved |= out.schedule_valid && out.beat.last;
                                          }}),
              HasSubstr("as another schedule"));
  EXPECT_THAT(Planted().outcome_with({.misread = ocs::reg::replays::kOffset}),
              HasSubstr("its ports showed"));
}

TEST(Refusal, NamesTheSettingAndWhatIsAllowed) {
  const auto with = [](const std::function<void(ClusterSetup&, JobSettings&)>& change) {
    ClusterSetup setup = pod_of({{"a", full_job()}});
    change(setup, setup.cluster.pod.jobs["a"]);
    return refusal([&] { run(setup); });
  };
  using S = ClusterSetup&;
  using J = JobSettings&;
  EXPECT_THAT(with([](S s, J) { s.cluster.pod.jobs.clear(); }), HasSubstr("the pod has no job"));
  EXPECT_THAT(with([](S, J j) { j.rack_ids = {0, 3}; }), HasSubstr("job.a.rack_ids names rack 3"));
  EXPECT_THAT(with([](S, J j) { j.rack_ids = {1, 1}; }), HasSubstr("names rack 1 twice"));
  EXPECT_THAT(with([](S s, J) { s.cluster.pod.jobs["b"].gpus_per_rack = 3; }),
              HasSubstr("other jobs leave 2 of the 4 GPUs in rack 0"));
  EXPECT_THAT(with([](S, J j) { j.shares = ocs::Demand(5); }), HasSubstr("5 rows; allowed: 6"));
  EXPECT_THAT(with([](S s, J) { s.cluster.switches = 9; }), HasSubstr("1 to 8 switches"));
  EXPECT_THAT(with([](S s, J) { s.nics.nic = nic::named_config("tiny"); }),
              HasSubstr("needs 5 flows"));
  EXPECT_THAT(with([](S s, J) {
                s.scheduler = ocs::named_config("tiny");
                s.cluster.delta = kUs * 1000;
              }),
              testing::AllOf(HasSubstr("delta is 1 ms"), HasSubstr("fit in ocs.demand_bits")));
  EXPECT_THAT(with([](S, J j) {
                j.iterations = 10'000;
                j.checkpoint_size = kKiB * 1'000'000;
              }),
              HasSubstr("allowed: up to 10000000000"));
}

}  // namespace
}  // namespace weft::experiments
