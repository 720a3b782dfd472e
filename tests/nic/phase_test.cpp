// The detection of phases and iterations, and the factor F.
#include <gtest/gtest.h>

#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

/// Flows 0 and 1 belong to job 0. A silence of 50 ms starts a phase.
class NicPhase : public NicTest {
 public:
  NicPhase() {
    driver().set_job(JobId{0}, driver::mlcc_job(Protocol::kReno));
    open(0, Protocol::kDcqcn);
    open(1, Protocol::kDcqcn);
  }

  void send(unsigned packets, unsigned id = 0) {
    ring(id, packets * kPacket);
    settle();
  }
  void acknowledge(unsigned packets, unsigned id = 0) {
    ack(id, packets * kPacket);
    settle();
  }
  void phase_after(std::uint64_t silence, unsigned packets) {
    jump(silence);
    send(packets);
    acknowledge(packets);
  }
};

INSTANTIATE_TEST_SUITE_P(Nic, NicPhase, ::testing::ValuesIn(engines()),
                         ::testing::PrintToStringParamName());

TEST_P(NicPhase, FRisesWithTheBytesOfAllTheJobsFlows) {
  phase_after(0, 40);
  jump(100 * kMs);
  send(30, 0);
  send(30, 1);
  EXPECT_EQ(job(0).max_bytes, Bytes(40 * kPacket)) << "taken before the count is cleared";
  EXPECT_EQ(job(0).active_flows, 2);
  for (unsigned tens = 0; tens < 6; ++tens) {
    EXPECT_NEAR(job(0).factor, 0.25 + 1.75 * std::min(1.0, tens / 4.0), 0.003);
    acknowledge(10, tens % 2);
  }
  EXPECT_EQ(job(0).active_flows, 0);
  EXPECT_EQ(job(1).phases, 0);
}

TEST_P(NicPhase, OnlyTheLongGapsStartIterations) {
  phase_after(0, 5);
  for (int i = 0; i < 5; ++i) {
    phase_after(300 * kMs, 5);
    phase_after(49 * kMs, 5);
    phase_after(100 * kMs, 5);
  }
  EXPECT_EQ(job(0).phases, 11);
  EXPECT_EQ(job(0).iterations, 6);
  EXPECT_EQ(job(0).max_bytes, Bytes(10 * kPacket));
  EXPECT_NEAR(1024.0 * job(0).iteration_start_ticks, static_cast<double>(ns() - 149 * kMs),
              20 * kUs);
}

TEST_P(NicPhase, AStarvedFlowSeesNoGap) {
  send(10);
  acknowledge(5);
  jump(kSecond);
  send(10, 1);
  acknowledge(5);
  jump(kSecond);
  send(1);
  EXPECT_EQ(job(0).phases, 1);
  EXPECT_EQ(job(0).bytes, Bytes(10 * kPacket));
}

TEST_P(NicPhase, OneStallDoesNotEndTheDetectionOfIterations) {
  phase_after(0, 5);
  phase_after(100 * kMs, 50);
  phase_after(5 * kSecond, 5);
  const std::uint32_t before = job(0).iterations;
  for (int i = 0; i < 10; ++i) {
    phase_after(100 * kMs, 5);
  }
  EXPECT_EQ(job(0).iterations, before);

  // Each phase takes 1/16 off the longest gap, and 1/64 off the largest phase.
  for (int i = 0; i < 150; ++i) {
    phase_after(100 * kMs, 5);
  }
  EXPECT_NEAR(job(0).iterations, before + 101, 2);
  EXPECT_EQ(job(0).max_bytes, Bytes(5 * kPacket));
}

TEST_P(NicPhase, TheHostMayFixBothMaximaAndClearTheJob) {
  driver::JobSettings settings = driver::mlcc_job(Protocol::kReno);
  settings.max_bytes = Bytes(20 * kPacket);
  settings.max_gap = driver::kJobTick * 200'000;
  driver().set_job(JobId{0}, settings);
  phase_after(0, 50);
  phase_after(kSecond, 50);
  phase_after(200 * kMs, 50);
  phase_after(100 * kMs, 10);
  EXPECT_EQ(job(0).max_bytes, settings.max_bytes);
  EXPECT_EQ(job(0).max_gap, settings.max_gap);
  EXPECT_EQ(job(0).iterations, 3);
  EXPECT_NEAR(job(0).factor, 1.125, 0.003);

  driver().clear_job(JobId{0});
  EXPECT_EQ(job(0).max_bytes, Bytes(0));
  EXPECT_EQ(job(0).phases, 0);
}

TEST_P(NicPhase, ClosingAnActiveFlowLetsItsJobRest) {
  send(10, 1);
  driver().close_flow(FlowId{1});
  phase_after(100 * kMs, 1);
  EXPECT_EQ(job(0).phases, 2);
}

}  // namespace
}  // namespace weft::nic_test
