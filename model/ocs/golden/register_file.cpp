#include "model/ocs/golden/register_file.hpp"

#include <utility>

#include "model/core/axi_lite.hpp"
#include "model/ocs/registers.hpp"

namespace weft::ocs::golden {
namespace {

constexpr std::uint32_t kOffsetBits = 0x1fc;

}  // namespace

std::uint32_t RegisterFile::read(Cycle /*now*/, std::uint32_t address) const {
  using namespace reg;
  switch (address & kOffsetBits) {
    case block_type::kOffset:
      return block_type::kFixed;
    case version::kOffset:
      return version::kFixed;
    case block_size::kOffset:
      return block_size::kPorts.put(config_.ports) | block_size::kSwitches.put(config_.switches);
    case table_size::kOffset:
      return table_size::kSlots.put(config_.slots) |
             table_size::kDemandBits.put(config_.demand_bits) |
             table_size::kLinkBits.put(config_.link_bits);
    case features::kOffset:
      return features::kSchedules.put(config_.schedules) |
             features::kCrossbar.put(config_.crossbar);
    case status::kOffset:
      return status::kSolving.put(solver_.solving()) | status::kWaiting.put(player_.waiting()) |
             status::kPlaying.put(player_.playing()) | status::kAsked.put(solver_.asked()) |
             refusal_bits_;
    case setup::kOffset:
      return setup_;
    case delta::kOffset:
      return delta_;
    case last_makespan_low::kOffset:
      return last_makespan_low::kValue.put(last_.makespan.value());
    case last_makespan_high::kOffset:
      return last_makespan_high::kValue.put(last_.makespan.value() >> 32U);
    case last_cycles::kOffset:
      return last_cycles::kValue.put(last_.cycles.value());
    case last_rounds::kOffset:
      return last_rounds::kValue.put(last_.work.rounds);
    case last_phases::kOffset:
      return last_phases::kValue.put(last_.work.phases);
    case last_scans::kOffset:
      return last_scans::kValue.put(last_.work.scans);
    case last_steps::kOffset:
      return last_steps::kValue.put(last_.work.steps);
    case last_splits::kOffset:
      return last_splits::kValue.put(last_.work.splits);
    case schedules::kOffset:
      return schedules_;
    case refusals::kOffset:
      return refusals_;
    case plays::kOffset:
      return player_.plays();
    case reconfigurations::kOffset:
      return player_.reconfigurations();
    case replays::kOffset:
      return replays_;
    default:
      return 0;
  }
}

void RegisterFile::write(Cycle now, std::uint32_t address, std::uint32_t data,
                         std::uint8_t strobes) {
  using namespace reg;
  const std::uint32_t offset = address & kOffsetBits;
  const std::uint32_t kept = ~strobed_bits(strobes);
  const std::uint32_t set = data & ~kept;
  if (offset == status::kOffset) {
    refusal_bits_ &= ~set;
  } else if (offset == setup::kOffset) {
    setup_ = ((setup_ & kept) | set) &
             masks(setup::kSwitches, setup::kPlay, setup::kHold, setup::kTable);
  } else if (offset == delta::kOffset) {
    delta_ = (delta_ & kept) | set;
  } else if (offset == command::kOffset) {
    command_ = set;
  }
  write_acts_ = now + Cycles(1);
}

Controls RegisterFile::take_controls() {
  using namespace reg;
  const std::uint32_t acting = std::exchange(command_, 0);
  write_acts_ = kNever;
  return {.setup = {.switches = setup::kSwitches.get(setup_),
                    .delta = Units(delta_),
                    .play = setup::kPlay.get(setup_) != 0,
                    .table = setup::kTable.get(setup_)},
          .hold = setup::kHold.get(setup_) != 0,
          .abort = command::kAbort.get(acting) != 0,
          .replay = command::kReplay.get(acting) != 0};
}

void RegisterFile::record(const Report& report) {
  last_ = report;
  refusal_bits_ |= report.refusals;
  ++(report.refusals != 0 ? refusals_ : report.replay ? replays_ : schedules_);
}

}  // namespace weft::ocs::golden
