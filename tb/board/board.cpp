#include "tb/board/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/board/registers.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/nic_driver.hpp"
#include "sw/driver/ocs_driver.hpp"

namespace weft::board {
namespace {

constexpr Address kWindowBytes = 0x1000;
constexpr Address kCosts = 0x4000;
constexpr Address kLaneRams = 0x8000;
constexpr Address kCaptureRam = 0xc000;
constexpr Address kWordBytes = sizeof(Word);
constexpr Address kRowBytes = 4 * kWordBytes;
/// Enough for most short runs, which then take one exchange.
constexpr std::size_t kWordsReadAtOnce = 8;

/// Any time beyond a run is as good as another.
Word within_a_run(std::uint64_t cycles) {
  return static_cast<Word>(std::min(cycles, 2 * kLongestRun.value()));
}

Word drive_word(const Driven& driven) {
  namespace drive = reg::drive;
  const AxiLiteInputs& bus = driven.registers;
  return drive::kWriteAddress.put(bus.awaddr) | drive::kReadAddress.put(bus.araddr) |
         drive::kStrobes.put(bus.wstrb) |
         drive::kValid.put((bus.awvalid ? 1U : 0U) | (bus.wvalid ? 2U : 0U) |
                           (bus.arvalid ? 4U : 0U)) |
         drive::kReady.put((bus.bready ? 1U : 0U) | (bus.rready ? 2U : 0U)) |
         drive::kAccept.put(driven.accept ? 1 : 0) | drive::kBlockReset.put(driven.reset ? 1 : 0);
}

}  // namespace

Board::Board(const std::string& device, Block block)
    : bridge_(device), block_(block), written_(kCaptureRam / kWordBytes) {
  reset({});
  check_sizes();
}

void Board::check_sizes() {
  const bool same =
      block_ == Block::kMmu   ? driver::MmuDriver(*this).config() == mmu::named_config(kConfig)
      : block_ == Block::kNic ? driver::NicDriver(*this).config() == nic::named_config(kConfig)
                              : driver::OcsDriver(*this).config() == ocs::named_config(kConfig);
  if (!same) {
    throw CheckFailed(
        fmt::format("{}: the board's {} has other sizes than this program's `board`; build both "
                    "from one source",
                    bridge_.device(), name_of(block_)));
  }
}

Capture Board::reset(const Held& held) { return run({.first = {.reset = true, .held = held}}); }

Capture Board::run(const Stimulus& stimulus) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    std::size_t index = first_rows_.at(lane);
    for (const Row& row : stimulus.lanes.at(lane)) {
      auto address =
          static_cast<Address>(kLaneRams + (lane * kLaneRows + index++ % kLaneRows) * kRowBytes);
      put(address, within_a_run(row.due.value()));
      for (const Word word : row.payload) {
        put(address += kWordBytes, word);
      }
    }
  }
  if (stimulus.line) {
    put_line(*stimulus.line);
  }
  for (Address index = 0; index < stimulus.first.held.size(); ++index) {
    put(reg::held_word::kOffset + index * kWordBytes, stimulus.first.held.at(index));
  }
  put(reg::setup::kOffset, reg::setup::kBlock.put(static_cast<Word>(block_)) |
                               reg::setup::kLine.put(stimulus.line ? 1 : 0) |
                               reg::setup::kResults.put(within_a_run(stimulus.results)));
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    put(reg::lane_rows::kOffset + lane * kWordBytes,
        reg::lane_rows::kFirst.put(first_rows_.at(lane)) |
            reg::lane_rows::kMost.put(stimulus.lanes.at(lane).size()));
  }
  put(reg::write_data::kOffset, stimulus.first.registers.wdata);
  put(reg::drive::kOffset, drive_word(stimulus.first));
  bridge_.write(reg::run::kOffset,
                reg::run::kCycles.put(stimulus.cycles.value()) | reg::run::kStart.mask());

  const std::vector<Word> words =
      bridge_.read({{reg::edges::kOffset, 2}, {kCaptureRam, kWordsReadAtOnce}});
  Capture capture{Cycles(reg::outcome::kCycles.get(words[1])), {words.begin() + 2, words.end()}};
  edges_ = stimulus.first.reset ? 0 : edges_ + static_cast<Word>(capture.cycles.value());
  if (words[0] != edges_ || capture.cycles == Cycles(0)) {
    throw CheckFailed(fmt::format("{}: the block's clock has had {} edges, and not {}",
                                  bridge_.device(), words[0], edges_));
  }
  const std::size_t count = reg::outcome::kWords.get(words[1]);
  if (count > kWordsReadAtOnce) {
    const std::vector<Word> rest =
        bridge_.read({{kCaptureRam + kWordsReadAtOnce * kWordBytes, count - kWordsReadAtOnce}});
    capture.records.insert(capture.records.end(), rest.begin(), rest.end());
  }
  capture.records.resize(count);
  return capture;
}

void Board::note_taken(unsigned lane, std::size_t rows) {
  first_rows_.at(lane) = (first_rows_.at(lane) + rows) % kLaneRows;
}

void Board::put_line(const nic::LineOutlook& line) {
  Address row = kCosts;
  for (const std::uint64_t cost : line.costs) {
    put_long(row, cost % line.parts_in_a_cycle);
    put(row + 2 * kWordBytes, within_a_run(cost / line.parts_in_a_cycle));
    row += kRowBytes;
  }
  put(reg::busy_cycles::kOffset, within_a_run(line.free_from.value()));
  put_long(reg::busy_parts::kOffset, line.parts_beyond);
  put_long(reg::cycle_parts::kOffset, line.parts_in_a_cycle);
}

void Board::start_generator() {
  put(reg::drive::kOffset, 0);
  put(reg::setup::kOffset,
      reg::setup::kBlock.put(static_cast<Word>(block_)) | reg::setup::kTesting.mask());
}

Word Board::run_at_full_speed(Cycles cycles) {
  bridge_.write(reg::run::kOffset, reg::run::kCycles.put(cycles.value()) |
                                       masks(reg::run::kFullSpeed, reg::run::kStart));
  return bridge_.read({{reg::signature::kOffset, 1}})[0];
}

Address Board::window() const { return (static_cast<Address>(block_) + 1) * kWindowBytes; }

std::uint32_t Board::read(std::uint32_t offset) {
  return bridge_.read({{window() + offset, 1}})[0];
}

void Board::write(std::uint32_t offset, std::uint32_t value) {
  bridge_.write(window() + offset, value);
}

void Board::put(Address address, Word word) {
  if (std::exchange(written_.at(address / kWordBytes), word) != word) {
    bridge_.write(address, word);
  }
}

void Board::put_long(Address address, std::uint64_t value) {
  put(address, static_cast<Word>(value));
  put(address + kWordBytes, static_cast<Word>(value >> 32U));
}

}  // namespace weft::board
