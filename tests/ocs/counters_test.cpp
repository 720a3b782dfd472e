// The RTL's counters, beyond the values that a run can reach.
#include <algorithm>
#include <iterator>

#include "tb/ocs_rtl.hpp"
#include "tests/ocs/rig.hpp"
#include "tests/preset.hpp"

namespace weft::ocs_test {
namespace {

/// Has no scoreboard, which would object to counts that no event explains.
class BareRtl {
 public:
  explicit BareRtl(const ocs::Config& config)
      : port_(tb::make_ocs_rtl(config)),
        bus_(*port_, "the OCS scheduler", kSolveAndPlay, {[] {}, [this] { step(); }}) {
    port_->inputs().schedule_ready = port_->inputs().demand_last = true;
    port_->inputs().ticks = Units(1);
    bus_.write(reg::setup::kOffset, reg::setup::kSwitches.put(1) | reg::setup::kPlay.put(1));
    bus_.flush();
  }

  /// A matrix of one entry.
  void submit(std::uint32_t entry) {
    port_->inputs().demand_row[0] = entry;
    for (std::uint64_t cycle = 0; cycle < kSolveAndPlay.value(); ++cycle) {
      port_->inputs().demand_valid = cycle == 0;
      step();
    }
  }

  void replay() {
    bus_.write(reg::command::kOffset, reg::command::kReplay.put(1));
    for (std::uint64_t cycle = 0; cycle < kSolveAndPlay.value(); ++cycle) {
      step();
    }
  }

  test::Counts read(std::initializer_list<std::uint32_t> offsets) {
    test::Counts counts;
    for (const std::uint32_t offset : offsets) {
      counts.push_back(bus_.read(offset));
    }
    return counts;
  }

 private:
  static constexpr Cycles kSolveAndPlay{200};

  void step() {
    bus_.drive(now_);
    port_->step(now_);
    now_ += Cycles(1);
  }

  std::unique_ptr<ocs::Port> port_;
  AxiLiteMaster bus_;
  Cycle now_;
};

TEST(OcsCounters, EachCountsTo32BitsAndWraps) {
  const auto configs = ocs::named_configs();
  const auto built = std::ranges::find_if(configs, tb::ocs_rtl_is_built, &ocs::NamedConfig::config);
  if (built == configs.end()) {
    GTEST_SKIP() << "no RTL is built";
  }
  constexpr std::uint32_t kTooLarge = ~0U;
  BareRtl rtl(built->config);
  test::expect_counters_of_width(
      32,
      {"schedules_q", "refusals_q", "_plays_q", "replays_q", "reconfigurations_q",
       "u_cycles_count_q", "u_scans_count_q"},
      [&] {
        rtl.submit(1);
        test::Counts counts = rtl.read({reg::last_cycles::kOffset, reg::last_scans::kOffset});
        rtl.submit(kTooLarge);
        rtl.replay();
        std::ranges::copy(
            rtl.read({reg::schedules::kOffset, reg::refusals::kOffset, reg::replays::kOffset,
                      reg::plays::kOffset, reg::reconfigurations::kOffset}),
            std::back_inserter(counts));
        return counts;
      });
}

}  // namespace
}  // namespace weft::ocs_test
