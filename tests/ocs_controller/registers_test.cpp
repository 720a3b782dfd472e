// Every register of the controller's half of the window, and what the model refuses.
#include <gmock/gmock.h>

#include <map>

#include "model/ocs/controller/model.hpp"
#include "tests/ocs_controller/rig.hpp"
#include "tests/refusal.hpp"

namespace weft::controller_test {
namespace {

using Words = std::map<std::uint32_t, std::uint32_t>;

/// Those of the second half that are not 0.
Words read_window(RegisterBus& bus) {
  Words words;
  for (std::uint32_t offset = 0x200; offset < 0x400; offset += 4) {
    if (const std::uint32_t word = bus.read(offset); word != 0) {
      words[offset] = word;
    }
  }
  return words;
}

WEFT_CONTROLLER_SUITE(ControllerRegisters, "tiny", "odd", "least", "fpga");

TEST_P(ControllerRegisters, HaveTheirResetValuesAndKeepOnlyTheirFields) {
  const Words fixed{{0x200, 0x574f4343},
                    {0x204, 0x10000},
                    {0x208, config().amount_bits << 8U | config().count_bits}};
  const auto with_fixed = [&](Words words) {
    words.insert(fixed.begin(), fixed.end());
    return words;
  };
  const auto write_window = [this](std::uint32_t value) {
    for (std::uint32_t offset = 0x200; offset < 0x400; offset += 4) {
      bus().write(offset, value);
    }
  };
  until([this] { return out().event_ready[0]; });
  EXPECT_EQ(read_window(bus()), with_fixed({{0x210, 6}, {0x218, 256}, {0x21c, 1U << 24U}}));
  // Both commands are dropped, and the write to `errors` clears that.
  write_window(~0U);
  EXPECT_EQ(read_window(bus()), with_fixed({{0x20c, 0xffffffff},
                                            {0x210, 7},
                                            {0x214, 0x1fffff},
                                            {0x218, 0xffff},
                                            {0x21c, 0xffffffff},
                                            {0x228, 0xffff},
                                            {0x22c, 0x7fffffff}}));
  EXPECT_EQ(bus().read(scheduler_reg::setup::kOffset), 0U);
  EXPECT_EQ(bus().read(scheduler_reg::delta::kOffset), 0U);
  write_window(0);
  EXPECT_EQ(read_window(bus()), fixed);
}

TEST_P(ControllerRegisters, HonourByteStrobes) {
  in().registers.wstrb = 0b0101;
  bus().write(reg::timeout::kOffset, 0xaabbccdd);
  EXPECT_EQ(bus().read(reg::timeout::kOffset), 0x01bb00ddU);
}

TEST_P(ControllerRegisters, ShowTheSizesAndNoCrossbar) {
  driver::OcsControllerDriver host(bus());
  EXPECT_EQ(host.config(), config());
  EXPECT_EQ(host.scheduler().config().link_bits, 0U);
  EXPECT_EQ(host.scheduler().config().crossbar, 0U);
}

TEST_P(ControllerRegisters, TheInterruptFollowsAReportAndItsEnableByOneCycle) {
  const auto next_change = [this] {
    return until([this, before = out().interrupt] { return out().interrupt != before; });
  };
  const Time dropped = write_soon(reg::job::kOffset, 0b111);
  EXPECT_EQ(next_change(), dropped + 2);
  const Time disabled = write_soon(reg::control::kOffset, 0);
  EXPECT_EQ(next_change(), disabled + 1);
  const Time enabled = write_soon(reg::control::kOffset, reg::control::kInterruptEnable.mask());
  EXPECT_EQ(next_change(), enabled + 1);
  bus().write(reg::errors::kOffset, ~reg::errors::kBadCommand.mask());
  const Time cleared = write_soon(reg::errors::kOffset, reg::errors::kBadCommand.mask());
  EXPECT_EQ(next_change(), cleared + 1);
}

TEST(ControllerModel, RefusesSizesThatCannotBeBuilt) {
  const auto with = [](unsigned Config::*member, unsigned value) {
    Config config = sizes_of("tiny");
    config.*member = value;
    return refusal([&] { make_model(config); });
  };
  EXPECT_EQ(with(&Config::ports, 129), "Ports is 129; allowed: 1 to 128");
  EXPECT_EQ(with(&Config::switches, 33), "Switches is 33; allowed: 1 to 32");
  EXPECT_EQ(with(&Config::slots, 2), "Slots is 2; allowed: 3 to 1024");
  EXPECT_EQ(with(&Config::demand_bits, 32), "DemandBits is 32; allowed: 2 to 31");
  EXPECT_EQ(with(&Config::schedules, 0), "Schedules is 0; allowed: 1 to 16");
  EXPECT_EQ(with(&Config::amount_bits, 13), "AmountBits is 13; allowed: 1 to 12");
  EXPECT_EQ(with(&Config::count_bits, 33), "CountBits is 33; allowed: 2 to 32");
}

TEST(ControllerModel, RefusesInputsThatDoNotFitItsPinsAndCyclesThatAreLeftOut) {
  using ::testing::HasSubstr;
  const auto with = [](const std::function<void(Inputs&)>& change, Cycle cycle = Cycle()) {
    const std::unique_ptr<Port> model = make_model(sizes_of("tiny"));
    change(model->inputs());
    return refusal<CheckFailed>([&] { model->step(cycle); });
  };
  EXPECT_THAT(with([](Inputs& in) { in.ticks = Units(256); }), HasSubstr("ticks_i is 256"));
  EXPECT_THAT(with([](Inputs& in) { in.events[1] = {.valid = true, .destination = 4}; }),
              HasSubstr("event_destination_i is 4; allowed: 0 to 3"));
  EXPECT_THAT(with([](Inputs& in) { in.events[1] = {.valid = true, .bytes = Bytes(1024)}; }),
              HasSubstr("event_bytes_i is 1024"));
  EXPECT_THAT(with([](Inputs& in) { in.switches.pop_back(); }), HasSubstr("resized"));
  EXPECT_THAT(with([](Inputs&) {}, Cycle(1)), HasSubstr("past its next event"));
}

}  // namespace
}  // namespace weft::controller_test
