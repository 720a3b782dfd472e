// Something for each connection of a program.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/collective/program.hpp"

namespace weft::collective {

/// Its keys are those of `connection`. An all-pairs program uses a million of them, so they index
/// arrays: one for each channel and distance between ranks that is in use. A ring needs one.
template <typename Value>
class ConnectionTable {
 public:
  ConnectionTable(std::uint32_t ranks, Value initial) : ranks_(ranks), initial_(initial) {}

  Value& operator[](std::uint64_t connection) {
    const auto sender = static_cast<std::uint32_t>(connection / kMaxChannels / kMaxRanks);
    const auto receiver = static_cast<std::uint32_t>(connection / kMaxChannels % kMaxRanks);
    std::vector<BySender>& distances = channels_[connection % kMaxChannels];
    distances.resize(ranks_);
    BySender& values = distances[distance(sender, receiver)];
    values.resize(ranks_, initial_);
    return values[sender];
  }

  /// Of those that satisfy it, the one with the least key. Null if there is none.
  template <typename Predicate>
  [[nodiscard]] const Value* find_first(Predicate predicate) const {
    for (std::uint32_t sender = 0; sender < ranks_; ++sender) {
      for (std::uint32_t receiver = 0; receiver < ranks_; ++receiver) {
        const std::uint32_t at = distance(sender, receiver);
        for (const std::vector<BySender>& distances : channels_) {
          if (!distances.empty() && !distances[at].empty() && predicate(distances[at][sender])) {
            return &distances[at][sender];
          }
        }
      }
    }
    return nullptr;
  }

 private:
  using BySender = std::vector<Value>;

  [[nodiscard]] std::uint32_t distance(std::uint32_t sender, std::uint32_t receiver) const {
    return receiver >= sender ? receiver - sender : receiver + ranks_ - sender;
  }

  std::uint32_t ranks_;
  Value initial_;
  std::array<std::vector<BySender>, kMaxChannels> channels_;
};

}  // namespace weft::collective
