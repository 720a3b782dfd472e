#include "tb/random/ocs_register_check.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/ocs/registers.hpp"

namespace weft::tb {
namespace {

using namespace ocs::reg;

constexpr std::uint32_t kOffsetBits = 0x1fc;
constexpr std::uint32_t kSetupBits =
    masks(setup::kSwitches, setup::kPlay, setup::kHold, setup::kTable);

std::uint32_t low_word(std::uint64_t value) { return static_cast<std::uint32_t>(value); }

}  // namespace

OcsRegisterCheck::OcsRegisterCheck(const ocs::Config& config)
    : words_{
          {block_type::kOffset, {block_type::kFixed}},
          {version::kOffset, {version::kFixed}},
          {block_size::kOffset,
           {block_size::kPorts.put(config.ports) | block_size::kSwitches.put(config.switches)}},
          {table_size::kOffset,
           {table_size::kSlots.put(config.slots) | table_size::kDemandBits.put(config.demand_bits) |
            table_size::kLinkBits.put(config.link_bits)}},
          {features::kOffset,
           {features::kSchedules.put(config.schedules) | features::kCrossbar.put(config.crossbar)}},
          {setup::kOffset, {}},
          {delta::kOffset, {}}} {}

OcsControls OcsRegisterCheck::controls() const {
  const std::uint32_t word = words_.at(setup::kOffset).value;
  return {.setup = {setup::kSwitches.get(word), ocs::Units(words_.at(delta::kOffset).value),
                    setup::kPlay.get(word) != 0, setup::kTable.get(word)},
          .hold = setup::kHold.get(word) != 0,
          .abort = command::kAbort.get(commanded_) != 0,
          .replay = command::kReplay.get(commanded_) != 0};
}

void OcsRegisterCheck::observe(const AxiLiteInputs& host, const AxiLiteOutputs& block,
                               const OcsStreamCheck& stream, const OcsPlayCheck& player) {
  // A read returns the value in the cycle before its answer.
  if (read_offset_ && !block.rvalid) {
    answer_ = expected(*read_offset_, stream, player);
  } else if (read_offset_) {
    if (((block.rdata ^ answer_.value) & answer_.bits) != 0) {
      throw CheckFailed(fmt::format("register {:#x} reads {:#x}, not {:#x}", *read_offset_,
                                    block.rdata & answer_.bits, answer_.value & answer_.bits));
    }
    read_offset_.reset();
  }
  if (host.arvalid && block.arready) {
    read_offset_ = host.araddr & kOffsetBits;
  }

  cleared_ = commanded_ = 0;
  if (write_offset_ && write_data_) {
    write(*write_offset_, *write_data_);
    write_offset_.reset();
    write_data_.reset();
  }
  if (host.awvalid && block.awready) {
    write_offset_ = host.awaddr & kOffsetBits;
  }
  if (host.wvalid && block.wready) {
    write_data_ = {host.wdata, strobed_bits(host.wstrb)};
  }
}

void OcsRegisterCheck::record(const OcsOutcome& outcome) {
  const std::uint64_t makespan =
      outcome.replay ? 0 : ocs::makespan_of(outcome.schedule, outcome.setup.delta).value();
  words_[status::kOffset].value |= outcome.refusals;
  ++words_[outcome.refusals != 0 ? refusals::kOffset
           : outcome.replay      ? replays::kOffset
                                 : schedules::kOffset]
        .value;
  words_[last_makespan_low::kOffset] = {low_word(makespan)};
  words_[last_makespan_high::kOffset] = {low_word(makespan >> 32U)};
  words_[last_cycles::kOffset] = {low_word(outcome.cycles.value())};
  words_[last_rounds::kOffset] = {outcome.degree};
  words_[last_splits::kOffset] = {outcome.splits()};
  for (const std::uint32_t offset :
       {last_phases::kOffset, last_scans::kOffset, last_steps::kOffset}) {
    words_[offset] = {0, outcome.degree == 0 ? ~0U : 0};
  }
}

OcsRegisterCheck::Known OcsRegisterCheck::expected(std::uint32_t offset,
                                                   const OcsStreamCheck& stream,
                                                   const OcsPlayCheck& player) const {
  const auto found = words_.find(offset);
  const Known stored = found == words_.end() ? Known{} : found->second;
  switch (offset) {
    case status::kOffset:
      return {stored.value | status::kSolving.put(stream.solving()) |
                  status::kAsked.put(stream.asked()) | status::kWaiting.put(player.waiting()) |
                  status::kPlaying.put(player.playing()),
              player.steady() ? ~0U : ~masks(status::kWaiting, status::kPlaying)};
    case plays::kOffset:
      return {low_word(player.tally().plays), player.steady() ? ~0U : 0};
    case reconfigurations::kOffset:
      return {low_word(player.tally().reconfigurations)};
    default:
      return stored;
  }
}

void OcsRegisterCheck::write(std::uint32_t offset, Data data) {
  if (offset == status::kOffset) {
    cleared_ = data.word & data.bits;
    words_[offset].value &= ~cleared_;
  } else if (offset == command::kOffset) {
    commanded_ = data.word & data.bits;
  } else if (offset == setup::kOffset || offset == delta::kOffset) {
    const std::uint32_t bits = data.bits & (offset == setup::kOffset ? kSetupBits : ~0U);
    words_[offset].value ^= (words_[offset].value ^ data.word) & bits;
  }
}

}  // namespace weft::tb
