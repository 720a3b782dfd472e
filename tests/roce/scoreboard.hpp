// What docs/blocks/nic-roce.md says of sent frames, with no timing.
#pragma once

#include <deque>
#include <map>

#include "tests/roce/frames.hpp"

namespace weft::roce {

inline constexpr std::size_t kLongestFrame = 10'240;

/// Throws `CheckFailed` when a frame leaves that should not.
class Scoreboard {
 public:
  void open(unsigned id, const driver::QueuePair& pair);
  /// Its frames that are held may now be dropped.
  void close(unsigned id);

  void enter(const Frame& frame);
  void leave(const Frame& frame, bool paced);

  /// The frames that have yet to leave.
  [[nodiscard]] std::size_t owed() const;

 private:
  enum class Way : std::uint8_t { kPasses, kPaced, kResponse, kAnswer };

  struct Held {
    Frame frame;
    Way way = Way::kPasses;
    unsigned id = 0;
    bool follows_response = false;
    bool atomic = false;
    bool may_be_dropped = false;
  };

  std::map<std::pair<driver::IpAddress, std::uint32_t>, unsigned> ids_;
  std::deque<Held> held_;
};

}  // namespace weft::roce
