// The RTL's counters, beyond the values that a run can reach.
#include "tb/nic_rtl.hpp"
#include "tests/nic/rig.hpp"
#include "tests/preset.hpp"

namespace weft::nic_test {
namespace {

void cause_every_event(Rig& rig) {
  constexpr unsigned kClosedFlow = 1;
  rig.open(0, Protocol::kReno);
  rig.ring(0, 3 * kPacket);
  rig.ring(kClosedFlow, kPacket);
  rig.settle();
  rig.ack(0, kPacket, true);
  rig.ack(kClosedFlow, kPacket);
  rig.feed(0, FeedbackKind::kCnp);
  rig.feed(0, FeedbackKind::kLoss, kPacket);
  rig.feed(0, FeedbackKind::kTimeout, kPacket);
  rig.settle();
  rig.driver().close_flow(FlowId{0});
}

TEST(NicCounters, EachCountsTo48BitsAndWraps) {
  const nic::Config& config = nic::named_config("tiny");
  if (!tb::nic_rtl_is_built(config)) {
    GTEST_SKIP() << "the RTL of tiny is not built";
  }
  Rig rig(tb::make_nic_rtl(config, {}), {});
  test::expect_counters_of_width(48, {"total_q"}, [&] {
    cause_every_event(rig);
    const driver::NicCounters counted = rig.driver().capture_and_clear_counters();
    EXPECT_EQ(rig.driver().capture_counters(), driver::NicCounters{});
    test::Counts counts;
    for (const auto counter : driver::kNicCounters) {
      counts.push_back(counted.*counter);
    }
    return counts;
  });
}

}  // namespace
}  // namespace weft::nic_test
