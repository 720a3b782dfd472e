// The pod's circuits, against times worked by hand. A link has 50 Gb/s and a round trip of 12 us.

#include <gmock/gmock.h>

#include <memory>
#include <random>

#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/model.hpp"
#include "sw/experiments/cluster.hpp"
#include "tb/ocs_lockstep.hpp"
#include "tb/ocs_rtl.hpp"

namespace weft::experiments::circuits_test {
namespace {

using workload::JobSettings;

// In microseconds.
constexpr double kPacket = 0.65536;
constexpr double kTick = 0.656;
constexpr double kLink = (12 - 3 * kPacket) / 6;
constexpr unsigned kPackets = 100;
/// From a doorbell until the first packet is at the top of its rack.
constexpr double kToTheTop = 0.1 + kPacket + kLink;
/// From when the last packet begins to cross until it is acknowledged.
constexpr double kAfterCrossing = 2 * kPacket + 5 * kLink;
/// From when the first does.
constexpr double kMessage = (kPackets - 1) * kPacket + kAfterCrossing;

Picoseconds us(double time) { return Picoseconds(std::llround(time * 1e6)); }
double in_us(Picoseconds time) { return real(time) / 1e6; }

/// Each pair of its GPUs that is listed has one message in each iteration.
JobSettings sending(unsigned gpus, const std::vector<std::pair<unsigned, unsigned>>& pairs) {
  JobSettings job{.iterations = 4, .compute = us(20)};
  job.shares = ocs::Demand(gpus);
  for (const auto& [from, to] : pairs) {
    job.shares->at(from, to) = 4096 * kPackets;
  }
  return job;
}

ClusterSetup setup_of(std::map<std::string, JobSettings> jobs, unsigned racks, unsigned switches,
                      Picoseconds delta) {
  ClusterSetup setup{.cluster = {.pod = {.jobs = std::move(jobs)}}};
  setup.cluster.pod.racks = racks;
  setup.cluster.switches = switches;
  setup.cluster.delta = delta;
  setup.racks.data_limit = Bytes(0);
  setup.nics.protocol = nic::Protocol::kFixed;
  setup.nics.network.links.shape = "ocs";
  setup.nics.network.links.jitter = 0;
  derive_defaults(setup.cluster, setup.nics);
  return setup;
}

ClusterResult result_of(const ClusterSetup& setup) {
  sysc::Simulator simulator({});
  return run_cluster(setup, simulator);
}

class ByDelta : public testing::TestWithParam<double> {
 protected:
  static ClusterResult run_job(const JobSettings& job, unsigned racks, unsigned switches) {
    return result_of(setup_of({{"a", job}}, racks, switches, us(GetParam())));
  }
  /// A message that waits so long for its circuit, which hides its way to the top of the rack.
  static double after_waiting(double wait) { return std::max(kToTheTop, wait) + kMessage; }

  const double delta_ = std::ceil(GetParam() / kTick) * kTick;
};

TEST_P(ByDelta, TwoRacksLightEverySwitchAtOnceAndPayItOnce) {
  JobSettings job = sending(8, {{0, 4}, {1, 5}, {2, 6}, {3, 7}, {4, 0}, {5, 1}, {6, 2}, {7, 3}});
  job.gpus_per_rack = 4;
  const ClusterResult result = run_job(job, 2, 4);
  EXPECT_EQ(result.circuits.counters.schedules, 1);
  EXPECT_EQ(result.circuits.counters.reconfigurations, 4);
  EXPECT_NEAR(in_us(result.circuits.dark), 4 * delta_, 0.01);
  const std::vector<Picoseconds>& times = result.jobs[0].iterations;
  EXPECT_NEAR(in_us(times[0]), 20 + after_waiting(delta_), 0.5);
  for (const Picoseconds time : std::span(times).subspan(1)) {
    EXPECT_NEAR(in_us(time), 20 + after_waiting(0), 0.2);
  }
}

TEST_P(ByDelta, ThreeRacksWithASwitchForEachPeerPayItOnceToo) {
  JobSettings job = sending(6, {{0, 2}, {1, 4}, {2, 5}, {3, 0}, {4, 1}, {5, 3}});
  job.gpus_per_rack = 2;
  const ClusterResult result = run_job(job, 3, 2);
  EXPECT_EQ(result.circuits.counters.reconfigurations, 2);
  EXPECT_NEAR(in_us(result.time), 4 * 20 + after_waiting(delta_) + 3 * after_waiting(0), 1);
}

TEST_P(ByDelta, ARackWithThreePeersAndOneSwitchBeginsWithTheCircuitThatIsLit) {
  JobSettings job = sending(12, {{0, 3}, {1, 6}, {2, 9}});
  job.gpus_per_rack = 3;
  const std::vector<Picoseconds> times = run_job(job, 4, 1).jobs[0].iterations;
  const double others = 2 * (delta_ + kPackets * kPacket);
  EXPECT_NEAR(in_us(times[0]), 20 + after_waiting(delta_) + others, 3);
  for (const Picoseconds time : std::span(times).subspan(1)) {
    EXPECT_NEAR(in_us(time), 20 + after_waiting(0) + others, 3);
  }
}

TEST_P(ByDelta, ComputationHidesAsMuchOfItAsItLasts) {
  // The All-to-All goes one way round three racks, and the all-reduce the other.
  JobSettings job = sending(3, {{0, 2}, {1, 0}, {2, 1}});
  job.allreduce_size = Bytes(3 * 4096 * kPackets);
  job.algorithm = {"ring"};
  for (const double compute : {2 * delta_, delta_ / 4}) {
    job.compute = us(compute);
    const ClusterResult result = run_job(job, 3, 1);
    // The switch turns a tick after the first iteration has ended, and in later ones a tick after
    // the all-reduce's last packet has begun to cross.
    const double left = kTick + delta_ - compute;
    EXPECT_NEAR(
        in_us(result.jobs[0].alltoall.all()),
        after_waiting(delta_) + after_waiting(left) + 2 * after_waiting(left - kAfterCrossing), 3)
        << compute;
    EXPECT_EQ(result.circuits.counters.reconfigurations, 8);
    EXPECT_GE(result.circuits.counters.replays, 6);
  }
}

TEST_P(ByDelta, APairDoesNotStarveBesideOnesThatAreAlwaysBusy) {
  JobSettings busy = sending(3, {{0, 1}});
  busy.compute = Picoseconds(1);
  busy.iterations = 60;
  JobSettings late = sending(3, {{0, 2}});
  late.iterations = 1;
  late.start = us(delta_ + 500);
  const ClusterResult result = result_of(
      setup_of({{"a", busy}, {"b", busy}, {"c", busy}, {"late", late}}, 3, 1, us(delta_)));
  EXPECT_LT(in_us(result.jobs[3].alltoall.all()), 2 * delta_ + 8 * kMessage);
  EXPECT_GT(result.jobs[0].end, result.jobs[3].end);
}

INSTANTIATE_TEST_SUITE_P(Circuits, ByDelta, testing::Values(1, 10, 100, 1000, 25'000));

TEST(Circuits, OnlyTheFirstIterationWaitsForASlowSolver) {
  for (const double delta : {1, 10, 1000}) {
    for (const bool flows : {false, true}) {
      const JobSettings job{.iterations = 4,
                            .compute = us(20),
                            .alltoall_size = Bytes(400'000),
                            .allreduce_size = Bytes(400'000)};
      ClusterSetup setup = setup_of({{"a", job}}, 16, 2, us(delta));
      setup.cluster.pod.gpus_per_rack = 1;
      setup.flows_only = flows;
      setup.cluster.ocs_clock = Hertz(100'000'000);
      const ClusterResult result = result_of(setup);
      const cluster::JobResult& slow = result.jobs[0];
      // Its first matrix has 15 rounds, each of more than 16 bids.
      EXPECT_GT(in_us(slow.solver_waits[0]), 15 * 16 * 0.01);
      for (std::size_t later = 1; later < 4; ++later) {
        EXPECT_LT(ratio(slow.solver_waits[later], slow.iterations[later]), 0.01)
            << delta << " us, flows " << flows << ", iteration " << later;
      }
      EXPECT_GT(result.circuits.counters.replays, 0);
    }
  }
}

TEST(Circuits, TheWaitForTheSolverIsWhatAQuickerOneSaves) {
  ClusterSetup setup = setup_of({{"a", sending(2, {{0, 1}})}}, 2, 1, us(1000));
  const ClusterResult quick = result_of(setup);
  setup.cluster.ocs_clock = Hertz(10'000'000);
  const ClusterResult slow = result_of(setup);
  EXPECT_GT(slow.time, quick.time + us(5));
  EXPECT_NEAR(in_us(slow.time - quick.time), in_us(slow.solver_wait() - quick.solver_wait()), 1.5);
}

TEST(Circuits, TheRtlGivesTheModelsResultOnRandomPods) {
  const ocs::Config& tiny = ocs::named_config("tiny");
  if (!tb::ocs_rtl_is_built(tiny)) {
    GTEST_SKIP() << "this build lacks the RTL of tiny";
  }
  const auto outcome = [](const ClusterSetup& setup, ocs::Port& scheduler) {
    std::vector<std::unique_ptr<mmu::Port>> mmus;
    std::vector<std::unique_ptr<nic::Port>> nics;
    Blocks blocks{.scheduler = &scheduler};
    for (unsigned gpu = 0; gpu < setup.cluster.pod.gpus(); ++gpu) {
      blocks.mmus.push_back(mmus.emplace_back(mmu::make_model(setup.racks.mmu)).get());
      blocks.nics.push_back(nics.emplace_back(nic::make_model(setup.nics.nic, {})).get());
    }
    Timeline timeline;
    const ClusterResult result = run_cluster(setup, {blocks, timeline});
    return std::tuple(result.jobs[0].iterations, result.jobs[1].iterations, result.solver_wait(),
                      result.circuits.lit, result.circuits.counters.replays);
  };
  std::mt19937_64 random(19);
  const auto below = [&](unsigned end) { return static_cast<std::uint32_t>(random() % end); };
  for (unsigned trial = 0; trial < 20; ++trial) {
    std::map<std::string, JobSettings> jobs;
    for (const char* name : {"a", "b"}) {
      jobs[name] = {.gpus_per_rack = 1 + below(2),
                    .iterations = 3,
                    .compute = Picoseconds(1 + below(60'000'000)),
                    .alltoall_size = Bytes(below(2) * below(400'000)),
                    .allreduce_size = Bytes(below(400'000)),
                    .algorithm = {below(2) == 0 ? "ring" : "all-pairs"}};
    }
    ClusterSetup setup = setup_of(jobs, 3, 1 + trial % 3, us(below(3) * below(50)));
    setup.scheduler = tiny;
    tb::OcsLockstep both(ocs::make_model(tiny), tb::make_ocs_rtl(tiny, {}), 0);
    EXPECT_EQ(outcome(setup, both), outcome(setup, *ocs::make_model(tiny))) << trial;
  }
}

}  // namespace
}  // namespace weft::experiments::circuits_test
