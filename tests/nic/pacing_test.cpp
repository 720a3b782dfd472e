// Rates, bursts and credit, on a free line and on an over-booked one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

/// Of the one flow in the record, in b/s.
double measured_rate(const std::vector<Taken>& grants, unsigned charged_bytes) {
  return 8e9 * charged_bytes * static_cast<double>(grants.size() - 1) /
         static_cast<double>(grants.back().ns - grants.front().ns);
}

WEFT_NIC_SUITE(NicPacing, {"tiny"});

TEST_P(NicPacing, OneFlowFillsTheLineWith1500BytePackets) {
  struct Case {
    Picoseconds period;
    unsigned gigabits;
  };
  for (const Case& line : {Case{Picoseconds(1000), 800}, Case{Picoseconds(10'000), 100}}) {
    for (const bool capped : {false, true}) {
      Rig rig(GetParam(), {line.period});
      rig.knobs().line = kGigabit * line.gigabits;
      rig.open(0, Protocol::kFixed, {capped ? rig.knobs().line : std::nullopt}, 1500);
      rig.ring(0, kPlenty);
      rig.run(2000);
      rig.grants().clear();
      rig.run(30'000);
      EXPECT_NEAR(measured_rate(rig.grants(), 1500) / (1e9 * line.gigabits), 1, 1e-3)
          << line.gigabits << " Gb/s, capped " << capped;
    }
  }
}

TEST_P(NicPacing, ChargesTheOverheadAndAtLeast64Bytes) {
  driver().open_flow(FlowId{0}, {.packet = Bytes(64), .overhead = Bytes(36), .limit = {kGigabit}});
  for (int i = 0; i < 200; ++i) {
    ring(0, 1);
    run(800);
  }
  ring(0, 64 * 800);
  run(800 * 800);
  EXPECT_NEAR(static_cast<double>(grants().size()), 1000, 1);
  EXPECT_NEAR(measured_rate(grants(), 100), 1e9, 1e6);

  open(1, Protocol::kFixed, {kMegabit});
  ring(1, 1);
  settle();
  ring(1, 1);
  run(500 * kUs);
  EXPECT_EQ(granted(1), 1) << "one byte costs 512 us";
  run(2 * kMs);
  EXPECT_EQ(granted(1), 2);
}

TEST_P(NicPacing, AnIdleFlowSavesUpItsBurstAndNoMore) {
  // A packet costs 80 us.
  open(0, Protocol::kFixed, {kMegabit * 100, Bytes(5 * kPacket)});
  for (const std::uint64_t idle : {kSecond, kSecond, 2 * kWrap + 1, 10 * kSecond}) {
    jump(idle);
    grants().clear();
    ring(0, 10 * kPacket);
    run(70 * kUs);
    EXPECT_EQ(grants().size(), 5);
    run(350 * kUs);
    EXPECT_EQ(grants().size(), 10);
  }
}

TEST_P(NicPacing, ABackloggedFlowKeepsItsCreditUpToTheLimit) {
  driver().apply({.pacer_credit = kMicrosecond * 800});
  open(0, Protocol::kFixed, {kMegabit * 100});
  ring(0, kPlenty);
  const auto packets_after_stall = [this](std::uint64_t stall) {
    run(kMs);
    knobs().takes_grants = false;
    run(stall);
    knobs().takes_grants = true;
    grants().clear();
    run(kUs);
    return static_cast<double>(grants().size());
  };
  EXPECT_NEAR(packets_after_stall(12 * 80 * kUs), 12, 1);
  // 25 grants wait in the block. Then come ten of credit, one more, and the one that is due.
  EXPECT_EQ(packets_after_stall(100 * 80 * kUs), 25 + 10 + 1 + 1);
}

TEST_P(NicPacing, AFlowTakesANewRateWithinItsOldPacketTime) {
  open(0, Protocol::kFixed, {kMegabit * 100});
  ring(0, kPlenty);
  for (const unsigned megabits : {10'000, 200, 3000}) {
    driver().limit_flow(FlowId{0}, {kMegabit * megabits});
    run(200 * kUs);
    grants().clear();
    run(500 * 8 * kMs / megabits);
    EXPECT_NEAR(measured_rate(grants(), kPacket) / (1e6 * megabits), 1, 1e-3);
  }
}

TEST_P(NicPacing, TheClocksWrapsChangeNothing) {
  const auto grant_cycles = [](std::uint64_t wrap) {
    Rig rig(GetParam());
    rig.open(0, Protocol::kFixed, {kGigabit});
    rig.open(1, Protocol::kFixed, {kMegabit * 77}, 9216);
    rig.jump(wrap - 2 * kMs);
    rig.run(wrap - kMs - rig.ns());
    const std::uint64_t start = rig.now();
    rig.ring(0, kPlenty);
    rig.ring(1, kPlenty);
    rig.run(3 * kMs);
    std::vector<std::uint64_t> cycles;
    for (const Taken& taken : rig.grants()) {
      cycles.push_back(taken.cycle - start);
    }
    return cycles;
  };
  const auto without_wrap = grant_cycles(kWrap / 4);
  EXPECT_GT(without_wrap.size(), 375);
  for (const std::uint64_t wrap : {kWrap / 2, kWrap, kWrap << 16U}) {
    EXPECT_EQ(grant_cycles(wrap), without_wrap) << wrap;
  }
}

TEST_P(NicPacing, SkippingCyclesChangesNothing) {
  const auto grants_if = [](bool skips) {
    Rig rig(GetParam(), {Picoseconds(3103), 0U - 200'000});
    rig.knobs() = {.line = kGigabit * 3, .skips_cycles = skips};
    for (unsigned id = 0; id < 3; ++id) {
      rig.open(id, Protocol::kFixed, {kMegabit * (100U << 2 * id)}, 9000U >> 3 * id);
      rig.ring(id, 100'000);
    }
    rig.run(200'000);
    return rig.grants();
  };
  EXPECT_GT(grants_if(true).size(), 500);
  EXPECT_EQ(grants_if(true), grants_if(false));
}

TEST_P(NicPacing, AClosedFlowGetsNoMoreAndStartsAfreshWhenOpened) {
  open(0, Protocol::kFixed, {kGigabit});
  ring(0, kPlenty);
  run(100 * kUs);
  driver().close_flow(FlowId{0});
  grants().clear();
  run(100 * kUs);
  open(0, Protocol::kReno);
  ring(0, 123);
  run(100 * kUs);
  EXPECT_EQ(granted(0), 123);
}

WEFT_NIC_SUITE(NicOverbooking, {"fpga"});

TEST_P(NicOverbooking, StarvesNoOne) {
  struct Asked {
    unsigned megabits;
    unsigned packet;
  };
  constexpr std::array<Asked, 8> kFlows{{{10'000, 1500},
                                         {10'000, 9000},
                                         {5000, 256},
                                         {4000, 4096},
                                         {1000, 1500},
                                         {1000, 9000},
                                         {100, 1500},
                                         {10, 256}}};
  constexpr double kLineMegabits = 10'000;
  constexpr std::uint64_t kDuration = 10 * kMs;
  Rig rig(GetParam(), {Picoseconds(10'000)});
  rig.knobs().line = kGigabit * 10;
  for (unsigned id = 0; id < kFlows.size(); ++id) {
    rig.open(id, Protocol::kFixed, {kMegabit * kFlows[id].megabits}, kFlows[id].packet);
    rig.ring(id, kPlenty);
  }
  rig.run(2 * kMs / 10);
  rig.grants().clear();
  rig.run(kDuration / 10);

  double total = 0;
  for (unsigned id = 0; id < kFlows.size(); ++id) {
    const double megabits = 8e3 * static_cast<double>(rig.granted(id)) / kDuration;
    total += megabits;
    fmt::print("asks {} Mb/s in {}-byte packets, gets {:.1f}\n", kFlows[id].megabits,
               kFlows[id].packet, megabits);
    EXPECT_GT(megabits, 0.1 * kFlows[id].megabits);
    EXPECT_LT(megabits, 1.05 * kFlows[id].megabits);
  }
  EXPECT_NEAR(total / kLineMegabits, 1, 1e-3);
}

TEST_P(NicOverbooking, EqualFlowsGetEqualShares) {
  knobs().line = kGigabit * 100;
  for (unsigned id = 0; id < 50; ++id) {
    open(id, Protocol::kFixed, {kGigabit * 10});
    ring(id, kPlenty);
  }
  run(50 * kUs);
  grants().clear();
  run(200 * kUs);
  for (unsigned id = 0; id < 50; ++id) {
    EXPECT_NEAR(static_cast<double>(granted(id)), 50 * kPacket, kPacket);
  }
}

}  // namespace
}  // namespace weft::nic_test
