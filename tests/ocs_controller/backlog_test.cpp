// Events, the ends of a backlog's range, and the peek.
#include <algorithm>

#include "tests/ocs_controller/rig.hpp"

namespace weft::controller_test {
namespace {

WEFT_CONTROLLER_SUITE(ControllerBacklog, "tiny", "odd", "fpga");

TEST_P(ControllerBacklog, EveryInputCountsAnEventInEveryCycle) {
  driver::OcsControllerDriver& host = set_up();
  until([this] { return out().event_ready[0]; });
  for (unsigned cycle = 0; cycle < 9; ++cycle) {
    for (unsigned input = 0; input < config().ports; ++input) {
      const bool leaves = cycle % 3 == 2;
      in().events[input] = {true, leaves, cycle / 6, Bytes(leaves ? 1 : 10 + input)};
    }
    run_to(now() + 1);
  }
  in().events.assign(config().ports, {});
  for (unsigned input = 0; input < config().ports; ++input) {
    EXPECT_EQ(host.backlog(input, 0).value(), 38 + 4 * input);
    EXPECT_EQ(host.backlog(input, 1).value(), 19 + 2 * input);
    EXPECT_EQ(host.backlog(input, 2).value(), 0U);
  }
  EXPECT_FALSE(host.take_faults().any());
}

TEST_P(ControllerBacklog, StopsAtEitherEndAndSaysSo) {
  driver::OcsControllerDriver& host = set_up();
  const std::uint64_t most = (std::uint64_t{1} << config().count_bits) - 1;
  const std::uint64_t largest_event = (std::uint64_t{1} << config().amount_bits) - 1;
  for (std::uint64_t left = most; left != 0; left -= std::min(left, largest_event)) {
    enqueue(2, 1, std::min(left, largest_event));
  }
  EXPECT_EQ(host.backlog(2, 1).value(), most);
  enqueue(1, 2, 7);
  dequeue(1, 2, 7);
  EXPECT_EQ(host.backlog(1, 2).value(), 0U);
  EXPECT_FALSE(host.take_faults().any());

  enqueue(2, 1, 1);
  EXPECT_EQ(host.backlog(2, 1).value(), most);
  EXPECT_EQ(host.take_faults(), driver::OcsFaults{.saturated = true});
  enqueue(1, 2, 7);
  dequeue(1, 2, 8);
  EXPECT_EQ(host.backlog(1, 2).value(), 0U);
  EXPECT_EQ(host.take_faults(), driver::OcsFaults{.underflow = true});
}

TEST_P(ControllerBacklog, DropsAnEventOfARackThatIsNotInUse) {
  driver::OcsControllerDriver& host = set_up();
  // The new n holds from the cycle after the field has it.
  run_to(write_soon(reg::fabric::kOffset, reg::fabric::kPorts.put(2)));
  enqueue(2, 0, 1);
  enqueue(2, 0, 2);
  EXPECT_EQ(host.backlog(2, 0).value(), 1U);
  EXPECT_EQ(host.take_faults(), driver::OcsFaults{.bad_event = true});
  enqueue(0, 2, 4);
  EXPECT_EQ(host.backlog(0, 2).value(), 0U);
  EXPECT_EQ(host.take_faults(), driver::OcsFaults{.bad_event = true});
}

TEST_P(ControllerBacklog, AReportComesFiveCyclesAfterItsEventAndBeatsAClear) {
  const std::uint32_t underflow = reg::errors::kUnderflow.mask();
  expect_change(reg::errors::kOffset, ~0U, 0, underflow, [this] { return dequeue(0, 1, 1) + 6; });
  for (const Time executes : {5, 6}) {
    const Time event = dequeue(0, 1, 1);
    write_at(event + executes + 1, reg::errors::kOffset, underflow);
    EXPECT_EQ(read_at(event + 20, reg::errors::kOffset), executes == 5 ? underflow : 0);
  }
}

TEST_P(ControllerBacklog, APeekStallsOneInputForOneCycleAndSeesEveryEarlierEvent) {
  const auto peek = [this] {
    set_up();
    bus().write(reg::pair::kOffset, reg::pair::kSource.put(1) | reg::pair::kDestination.put(2));
    const Time begins = write_soon(reg::job::kOffset, reg::job::kPeek.mask()) + 1;
    run_to(begins + 1);
    EXPECT_EQ(enqueue(1, 2, 5), begins + 1);
    EXPECT_EQ(out().event_ready.count(), config().ports - 1);
    EXPECT_EQ(enqueue(1, 2, 100), begins + 3);
    return begins + 15;
  };
  expect_change(reg::backlog::kOffset, ~0U, 0, 5, peek);
  expect_change(reg::job_status::kOffset, ~0U, 1, 0, peek);
}

TEST_P(ControllerBacklog, ResetClearsThemBeforeAnyEventIsTaken) {
  const Time clear = config().ports * config().ports;
  enqueue(2, 2, 9);
  const Time zero = reset();
  EXPECT_EQ(until([this] { return out().event_ready.any(); }), zero + clear + 1);
  EXPECT_EQ(set_up().backlog(2, 2).value(), 0U);
  expect_change(reg::job_status::kOffset, ~0U, 1, 0, [&] { return now() + clear; });
}

}  // namespace
}  // namespace weft::controller_test
