// One flow as the scheduler knows it, and what a visit decides.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include "model/nic/config.hpp"
#include "model/nic/golden/fixed_point.hpp"
#include "model/nic/golden/timing.hpp"

namespace weft::nic::golden {

/// What a message carries.
struct Terms {
  Word rung = 0;
  Word limit = 0;
  Word pace = 0;
  std::uint32_t cost = 0;
  std::uint32_t credit = 0;
  std::uint32_t burst_time = 0;
  std::uint16_t packet = 0;
  std::uint8_t overhead = 0;
  std::uint8_t level = 0;
  std::uint8_t priority = 0;
  bool open = false;
  bool limited = false;
  bool backlogged = false;
};

struct Verdict {
  static constexpr unsigned kReadyList = 0;
  static constexpr unsigned kReleased = kWaitingLists + 1;

  unsigned list = kReleased;  ///< One of those two, or the number of a waiting list.
  unsigned bytes = 0;         ///< Of each grant.
  unsigned grants = 0;
};

class Pacer {
 public:
  Terms terms;
  bool queued = false;

  /// `sent`, as an event that starts in `start` sees it. Visits to one flow are so far apart that
  /// only the last can be hidden.
  [[nodiscard]] Word sent(Cycle start) const {
    return start < sent_seen_from_ ? wrap_bytes(sent_ - last_bytes_) : sent_;
  }

  void wake(Word time) { floor_ = time - terms.burst_time; }

  Verdict visit(Cycle pick, Word time, std::predicate auto lead_is_long) {
    const Word backlog = wrap_bytes(terms.rung - sent_);
    const Word room = terms.limited ? wrap_bytes(terms.limit - sent_) : kEndlessRoom;
    if (!terms.open || backlog == 0 || room == 0 || room > kEndlessRoom) {
      return {};
    }
    const Word early = wrap_time(due_ - time);
    if (early != 0 && early < kLongestWait) {
      if (early <= terms.cost) {
        return {list_after(time, early)};
      }
      restart_at(time + terms.cost);
      return {kWaitingLists};
    }

    const Word late = wrap_time(time - due_);
    const Word awake = wrap_time(time - floor_);
    const Word lag = std::min<Word>(awake, terms.credit);
    if (late > lag) {
      restart_at(time - lag);
    }
    const auto bytes = static_cast<unsigned>(std::min<Word>(backlog, terms.packet));
    if (std::min(backlog, room) <= terms.packet) {
      charge(pick, bytes, 1);
      return {Verdict::kReleased, bytes, 1};
    }
    if (late < terms.cost) {
      charge(pick, bytes, 1);
      return {list_after(time, terms.cost - late), bytes, 1};
    }
    const bool twice = awake >= terms.cost && backlog >= 2 * Word{terms.packet} && !lead_is_long();
    const unsigned grants = twice ? 2 : 1;
    charge(pick, bytes, grants);
    return {Verdict::kReadyList, bytes, grants};
  }

 private:
  static constexpr Word kEndlessRoom = ones(35);
  static constexpr Word kLongestWait = Word{1} << 28U;

  [[nodiscard]] unsigned list_after(Word time, Word wait) const {
    const unsigned bits = slot_bits(terms.level);
    return static_cast<unsigned>(((time & ones(bits)) + wait + ones(bits)) >> bits);
  }

  void restart_at(Word time) {
    due_ = time;
    fraction_ = 0;
  }

  void charge(Cycle pick, Word bytes, Word grants) {
    const Word gain =
        fraction_ + grants * (std::max<Word>(bytes, kSmallestPacket) + terms.overhead) * terms.pace;
    due_ += gain >> kPaceFraction;
    fraction_ = static_cast<std::uint32_t>(gain & ones(kPaceFraction));
    last_bytes_ = static_cast<std::uint16_t>(grants * bytes);
    sent_ = wrap_bytes(sent_ + last_bytes_);
    sent_seen_from_ = pick + kPickToSentSeen;
  }

  std::uint16_t last_bytes_ = 0;
  std::uint32_t fraction_ = 0;  ///< With `due_`, this is `next`.
  Word due_ = Word{1} << 47U;
  Word floor_ = 0;
  Word sent_ = 0;
  Cycle sent_seen_from_;
};

}  // namespace weft::nic::golden
