// When a visit grants two packets: each condition, on both sides of its edge.
#include <gmock/gmock.h>

#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

using ::testing::ElementsAre;

/// From a doorbell's transfer, in an otherwise empty block.
constexpr unsigned kDoorbellToPick = 89;
/// A byte takes 1 ns, so `cost` is 1,001 ns.
constexpr BitsPerSecond kByteInANanosecond = kGigabit * 8;

WEFT_NIC_SUITE(NicPairs);

TEST_P(NicPairs, NeedTwoWholePackets) {
  open(0, Protocol::kFixed);
  for (const unsigned bytes : {2 * kPacket - 1, 2 * kPacket}) {
    grants().clear();
    ring(0, bytes);
    settle();
    EXPECT_THAT(gaps(grants()), ElementsAre(bytes < 2 * kPacket ? 11 : 1));
    EXPECT_EQ(granted(0), bytes);
  }
}

TEST_P(NicPairs, NeedRoomForMoreThanOnePacket) {
  driver().apply({.homa_window = 2});
  for (const unsigned room : {kPacket, kPacket + 1}) {
    open(0, Protocol::kHoma);
    ring(0, kPlenty);
    settle();
    grants().clear();
    ack(0, room);
    settle();
    EXPECT_EQ(gaps(grants()), std::vector<std::uint64_t>(room - kPacket, 1));
    driver().close_flow(FlowId{0});
  }
}

TEST_P(NicPairs, NeedAFloorThatIsACostAgo) {
  // The pick is 7 ns after the message, and the driver's burst includes the first packet.
  for (const unsigned burst : {993, 994}) {
    Rig rig(GetParam());
    rig.open(0, Protocol::kFixed, {kByteInANanosecond, Bytes(kPacket + burst)});
    rig.ring(0, 2 * kPacket);
    rig.run(2 * kUs);
    EXPECT_THAT(gaps(rig.grants()), ElementsAre(burst + 7 < 1001 ? 11 : 1));
  }
}

TEST_P(NicPairs, NeedAFlowThatIsACostLate) {
  for (const unsigned late : {1000, 1001}) {
    Rig rig(GetParam());
    rig.open(0, Protocol::kFixed, {kByteInANanosecond, Bytes(kPacket + 994)});
    rig.ring(0, kPacket);  // The next packet is due 1 ns before this one's pick.
    rig.run(late - 1);
    rig.grants().clear();
    rig.ring(0, 2 * kPacket);
    rig.run(2 * kUs);
    ASSERT_EQ(rig.grants().size(), 2);
    EXPECT_EQ(gaps(rig.grants()).front() == 1, late == 1001);
  }
}

TEST_P(NicPairs, NeedALeadThatIsNotLong) {
  open(0, Protocol::kFixed);
  open(1, Protocol::kFixed, {}, 9216);
  for (const unsigned lead : {12'287, 12'288}) {
    knobs().takes_grants = false;
    ring(1, lead);
    settle();
    grants().clear();
    ring(0, 2 * kPacket);
    run(kDoorbellToPick - 1);  // A transfer in the cycle before a pick is too late for it.
    knobs().takes_grants = true;
    settle();
    EXPECT_THAT(gaps(grants()), ElementsAre(1, 9, lead < 12'288 ? 1 : 11));
  }
}

TEST_P(NicPairs, AnEventSeesBothPackets7CyclesAfterTheirPick) {
  for (const unsigned later : {6, 7}) {
    open(0, Protocol::kHoma);
    ring(0, 2 * kPacket);
    run(kDoorbellToPick + later - 2);
    ack(0, 2 * kPacket);
    settle();
    EXPECT_EQ(flow(0).flight, Bytes(later < 7 ? 2 * kPacket : 0));
    driver().close_flow(FlowId{0});
  }
}

TEST_P(NicPairs, ShareAPlaceUntilBothHaveLeft) {
  open(0, Protocol::kFixed, {}, 64);
  knobs().takes_grants = false;
  ring(0, 2 * 64);
  for (int i = 0; i < 511 + 8; ++i) {
    run(44);
    ring(0, 1);
  }
  for (const unsigned backlog : {8, 8, 0}) {
    settle();
    EXPECT_EQ(flow(0).backlog, Bytes(backlog));
    knobs().takes_grants = true;
    run(1);
    knobs().takes_grants = false;
  }
}

}  // namespace
}  // namespace weft::nic_test
