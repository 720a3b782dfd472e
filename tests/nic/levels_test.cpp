// The scheduler's rules at every level that the driver's rates reach.
#include "tb/random/rng.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

constexpr unsigned kLevels = 20;
constexpr unsigned kJumbo = 9216;

constexpr std::uint64_t slot_ns(unsigned level) { return std::uint64_t{32} << level; }

/// Its packets take a little over four slots.
constexpr std::uint64_t packet_ns(unsigned level) { return slot_ns(level) * 17 / 4; }

void start(Rig& rig, unsigned flow, unsigned level, std::uint32_t bytes = kPlenty) {
  rig.open(flow, Protocol::kFixed, {BitsPerSecond(8 * kJumbo * kSecond / packet_ns(level))},
           kJumbo);
  rig.ring(flow, bytes);
}

WEFT_NIC_SUITE(NicLevels);

TEST_P(NicLevels, EachWakesItsFlowWithinASlot) {
  for (unsigned level = 0; level < kLevels; ++level) {
    Rig rig(GetParam());
    start(rig, 0, level, 8 * kJumbo);
    rig.run(9 * packet_ns(level) + 200);
    ASSERT_EQ(rig.grants().size(), 8) << level;
    EXPECT_NEAR(static_cast<double>(rig.grants()[7].ns - rig.grants()[3].ns),
                static_cast<double>(4 * packet_ns(level)), static_cast<double>(slot_ns(level) + 16))
        << level;
  }
}

// A tick that finds an expired list must leave the waiting lists alone.
TEST_P(NicLevels, TicksInEveryCycleLoseNoFlow) {
  for (unsigned level = 3; level < kLevels; ++level) {
    Rig rig(GetParam());
    for (unsigned flow = 0; flow < 3; ++flow) {
      start(rig, flow, level, 12 * kJumbo);
      rig.run(slot_ns(level));
    }
    for (unsigned burst = 0; burst < 12; ++burst) {
      for (unsigned tick = 0; tick < 3 + burst % 4; ++tick) {
        rig.jump(slot_ns(level));
      }
      rig.run(40);
    }
    rig.run(12 * packet_ns(level));
    EXPECT_EQ(rig.grants().size(), 3 * 12) << level;
  }
}

/// Two faster flows ask for more than the line takes, which is one packet in each of the slow
/// flow's slots. Returns the packets that the slow one gets.
std::uint64_t served_behind_faster_flows(const Engine& engine, unsigned level, unsigned faster_by,
                                         unsigned slots) {
  Rig rig(engine);
  rig.knobs().takes_grants = false;
  start(rig, 0, level - faster_by);
  start(rig, 1, level - faster_by);
  start(rig, 2, level);
  for (unsigned slot = 0; slot < slots; ++slot) {
    for (unsigned part = 0; part < 8; ++part) {
      rig.jump(slot_ns(level) / 8);
      rig.run(3);
    }
    rig.knobs().takes_grants = true;
    rig.run(1);
    rig.knobs().takes_grants = false;
  }
  return rig.granted(2) / kJumbo;
}

TEST_P(NicLevels, AnOverdueOneIsServedAfterSevenTicks) {
  for (unsigned level = 4; level < kLevels; ++level) {
    const std::uint64_t packets = served_behind_faster_flows(GetParam(), level, 2, 80);
    EXPECT_GE(packets, 80 / 12) << level;
    EXPECT_LE(packets, 80 / 7 + 2) << level;
  }
}

TEST_P(NicLevels, OneThatIsNotOwedWaitsForTheFasterOnesShare) {
  for (unsigned level = 5; level < kLevels; ++level) {
    const std::uint64_t packets = served_behind_faster_flows(GetParam(), level, 5, 160);
    EXPECT_GE(packets, 1) << level;
    EXPECT_LE(packets, 160 / 32 + 1) << level;
  }
}

// Levels of any distance age at once, so lockstep sees whether one's age disturbs another's.
TEST_P(NicLevels, NoneStarvesWhenAnyThreeAreLate) {
  tb::Rng rng(1);
  for (unsigned round = 0; round < 120; ++round) {
    Rig rig(GetParam());
    rig.knobs().takes_grants = false;
    const std::array levels{rng.below(kLevels), rng.below(kLevels), rng.below(kLevels)};
    for (unsigned flow = 0; flow < 3; ++flow) {
      start(rig, flow, levels[flow], 12 * kJumbo);
    }
    for (unsigned turn = 0; turn < 400 && rig.grants().size() < 3 * 12; ++turn) {
      for (unsigned tick = rng.below(6); tick != 0; --tick) {
        rig.jump(slot_ns(rng.among(levels)));
        rig.run(2);
      }
      rig.knobs().takes_grants = true;
      rig.run(1);
      rig.knobs().takes_grants = false;
      rig.run(10);
    }
    EXPECT_EQ(rig.grants().size(), 3 * 12) << round;
  }
}

}  // namespace
}  // namespace weft::nic_test
