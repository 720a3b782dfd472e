#include "tb/board/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "tb/board/replay.hpp"

namespace weft::board {
namespace {

void add(const Outlook& /*outlook*/, Cycle /*now*/, Stimulus& /*stimulus*/) {}

void add(const mmu::Outlook& outlook, Cycle now, Stimulus& stimulus) {
  // A lane gives up a row a cycle at most, so a longer list is cut with the run.
  if (std::max(outlook.requests.size(), outlook.replies.size()) > kLaneRows) {
    stimulus.cycles = std::min(stimulus.cycles, Cycles(kLaneRows));
  }
  const auto usable = [&](const auto& list) {
    return std::span(list).first(std::min<std::size_t>(list.size(), stimulus.cycles.value()));
  };
  for (const mmu::Request& request : usable(outlook.requests)) {
    stimulus.lanes[0].push_back({.payload = payload_of(request)});
  }
  for (const auto& [due, reply] : usable(outlook.replies)) {
    stimulus.lanes[1].push_back({std::max(due, now) - now, payload_of(reply)});
  }
}

void add(const nic::Outlook& outlook, Cycle now, Stimulus& stimulus) {
  stimulus.line = outlook.line;
  if (auto& line = stimulus.line) {
    line->parts_beyond = line->free_from < now ? 0 : line->parts_beyond;
    line->free_from = Cycle((std::max(line->free_from, now) - now).value());
  }
}

/// It asks for every cycle, since it cannot know which the block could do without.
template <typename Port>
class OnBoard : public Port {
 public:
  template <typename... Sizes>
  OnBoard(const std::string& device, Block block, std::optional<Held> held, const Sizes&... sizes)
      : Port(sizes...), held_(held), replay_(device, block, held.value_or(Held{})) {
    unpack(replay_.shown(), this->driven_outputs());
    this->ask_for(&outlook_);
  }

  void step(Cycle now) override {
    Driven driven = driven_by(this->inputs());
    driven.held = held_.value_or(driven.held);
    if (replay_.has_ended()) {
      replay_.run(stimulus_from(now, driven));
    }
    if (replay_.step(driven)) {
      unpack(replay_.shown(), this->driven_outputs());
    }
    this->ask_for(replay_.has_ended() ? &outlook_ : nullptr);
    this->set_next_event(now + Cycles(1));
  }

 private:
  Stimulus stimulus_from(Cycle now, const Driven& driven) {
    const auto outlook = std::exchange(outlook_, {});
    Stimulus stimulus{
        .cycles = std::clamp(std::max(outlook.until, now) - now, Cycles(1), kLongestRun),
        .results = outlook.results,
        .first = driven};
    add(outlook, now, stimulus);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (stimulus.lanes.at(lane).empty() && driven.valid.at(lane)) {
        stimulus.lanes.at(lane).push_back({.payload = driven.payload.at(lane)});
      }
    }
    return stimulus;
  }

  std::optional<Held> held_;  ///< If it is no input of the port.
  Replay replay_;
  std::remove_pointer_t<decltype(std::declval<Port>().outlook())> outlook_;
};

class NicOnBoard final : public OnBoard<nic::Port> {
 public:
  using OnBoard::OnBoard;
  [[nodiscard]] nic::Rest rest(Cycle /*cycle*/) const override { return {}; }
};

void require_board(bool has_its_sizes, Block block) {
  if (!has_its_sizes) {
    throw BadInput(fmt::format(
        "a board has the {} in one size; allowed with --engine fpga: --config board, unchanged",
        name_of(block)));
  }
}

}  // namespace

std::unique_ptr<mmu::Port> make_mmu(const mmu::Config& config, const std::string& device) {
  require_board(config == mmu::named_config(kConfig), Block::kMmu);
  return std::make_unique<OnBoard<mmu::Port>>(device, Block::kMmu, std::nullopt);
}

std::unique_ptr<nic::Port> make_nic(const nic::Config& config, const nic::Clock& clock,
                                    const std::string& device) {
  require_board(config == nic::named_config(kConfig), Block::kNic);
  return std::make_unique<NicOnBoard>(device, Block::kNic, held_for(clock));
}

std::unique_ptr<ocs::Port> make_ocs(const ocs::Config& config, const std::string& device) {
  require_board(config == ocs::named_config(kConfig), Block::kOcs);
  return std::make_unique<OnBoard<ocs::Port>>(device, Block::kOcs, std::nullopt, config);
}

}  // namespace weft::board
