#include "tests/roce/scoreboard.hpp"

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::roce {

namespace {

void require(bool holds, const char* rule) {
  if (!holds) {
    throw CheckFailed(std::string("the top broke the rule: ") + rule);
  }
}

/// RC, UC, UD or XRC.
bool is_paced_service(std::uint8_t opcode) {
  const unsigned service = opcode >> 5U;
  return service == 0 || service == 1 || service == 3 || service == 5;
}

}  // namespace

void Scoreboard::open(unsigned id, const driver::QueuePair& pair) {
  ids_[{pair.remote_address, pair.remote_number}] = id;
}

void Scoreboard::close(unsigned id) {
  std::erase_if(ids_, [&](const auto& entry) { return entry.second == id; });
  for (Held& held : held_) {
    held.may_be_dropped |= held.way != Way::kPasses && held.id == id;
  }
}

void Scoreboard::enter(const Frame& frame) {
  if (frame.size() > kLongestFrame) {
    return;
  }
  Held held{.frame = frame};
  const std::optional<Packet> packet = parse(frame).packet;
  const auto found = packet ? ids_.find({packet->destination, packet->number}) : ids_.end();
  if (found != ids_.end() && is_paced_service(packet->opcode)) {
    held.id = found->second;
    held.way = is_read_response(packet->opcode) ? Way::kResponse : Way::kPaced;
    held.way = is_acknowledge(packet->opcode) ? Way::kAnswer : held.way;
    held.atomic = held.way == Way::kAnswer && (packet->opcode & 0x1fU) == kAtomicAcknowledge;
    held.follows_response = std::ranges::any_of(held_, [&](const Held& other) {
      return (other.way == Way::kResponse || (other.atomic && other.follows_response)) &&
             other.id == held.id;
    });
  }
  held_.push_back(std::move(held));
}

void Scoreboard::leave(const Frame& frame, bool paced) {
  const auto found = std::ranges::find(held_, frame, &Held::frame);
  require(found != held_.end(), "a frame leaves once, as it came");
  const Held& held = *found;
  if (held.way == Way::kAnswer) {
    require(!paced || held.follows_response, "an ACK waits only behind a READ response");
  } else {
    require(paced == (held.way != Way::kPasses), "just the frames of open queue pairs are paced");
  }

  for (auto earlier = held_.begin(); earlier != found; ++earlier) {
    const bool same_pair = earlier->id == held.id && !earlier->may_be_dropped;
    if (paced) {
      require(!same_pair || earlier->way == Way::kPasses || earlier->way == Way::kAnswer,
              "a queue pair's frames keep their order");
    } else {
      require(earlier->way != Way::kPasses, "frames that pass keep their order");
      require(!same_pair || held.way != Way::kAnswer ||
                  (earlier->way != Way::kResponse && !earlier->atomic),
              "an ACK overtakes no READ response or atomic ACK");
    }
  }
  held_.erase(found);
}

std::size_t Scoreboard::owed() const {
  return std::ranges::count(held_, false, &Held::may_be_dropped);
}

}  // namespace weft::roce
