#include "tb/board/replay.hpp"

#include <utility>

namespace weft::board {
namespace {

// A record's header.
constexpr RegisterField kStamp{0, 16};
constexpr RegisterField kChanged{16, 15};
constexpr RegisterField kLineTook{31, 1};

}  // namespace

Replay::Replay(const std::string& device, Block block, const Held& held)
    : board_(device, block), capture_(board_.reset(held)) {
  follow();
  now_ += Cycles(1);
  follow();
}

void Replay::run(Stimulus stimulus) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    board_.note_taken(lane, std::exchange(taken_.at(lane), 0));
  }
  stimulus_ = std::move(stimulus);
  capture_ = board_.run(stimulus_);
  now_ = Cycles(0);
  next_word_ = 0;
  follow();
}

bool Replay::step(const Driven& driven) {
  const Driven& first = stimulus_.first;
  const bool offered = is_set(flag::kResult);
  bool same = driven.reset == first.reset && driven.held == first.held;
  same = step_registers(driven.registers) && same;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    same = step_lane(lane, driven) && same;
  }
  now_ += Cycles(1);
  const Changes changes = follow();
  const bool took = stimulus_.line ? changes.line_took : offered && first.accept;
  if (!same || took != (offered && driven.accept)) {
    throw CheckFailed("the board gave its block other inputs than the run did");
  }
  return changes.any;
}

bool Replay::step_lane(unsigned lane, const Driven& driven) {
  const std::vector<Row>& rows = stimulus_.lanes.at(lane);
  std::size_t& taken = taken_.at(lane);
  if (taken == rows.size() || rows[taken].due > now_) {
    return !driven.valid.at(lane);
  }
  const bool same = driven.valid.at(lane) && driven.payload.at(lane) == rows[taken].payload;
  taken += is_set(flag::kLaneReady + lane) ? 1 : 0;
  return same;
}

bool Replay::step_registers(const AxiLiteInputs& driven) {
  AxiLiteInputs& given = stimulus_.first.registers;
  const bool same = driven == given;
  given.awvalid = given.awvalid && !is_set(flag::kAwReady);
  given.wvalid = given.wvalid && !is_set(flag::kWReady);
  given.arvalid = given.arvalid && !is_set(flag::kArReady);
  return same;
}

Replay::Changes Replay::follow() {
  const std::vector<Word>& records = capture_.records;
  if (next_word_ == records.size() || kStamp.get(records[next_word_]) != now_.value()) {
    return {};
  }
  const Word header = records[next_word_++];
  for (unsigned word = 0; word < shown_.size(); ++word) {
    if ((kChanged.get(header) >> word & 1U) != 0) {
      shown_.at(word) = records.at(next_word_++);
    }
  }
  return {kChanged.get(header) != 0, kLineTook.get(header) != 0};
}

}  // namespace weft::board
