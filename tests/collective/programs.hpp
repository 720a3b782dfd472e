// Programs for tests: one that uses sends and receives, and a way to damage any.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "model/collective/stored_program.hpp"

namespace weft::collective {

inline constexpr std::array kCollectives{Collective::kAllToAll, Collective::kAllReduce,
                                         Collective::kAllGather, Collective::kReduceScatter};

/// An in-place all-reduce on a ring of at least 2 ranks. Each step moves two chunks that lie
/// `ranks` apart. Step s of rank r stands on line 100 r + s.
inline StoredProgram ring_all_reduce(std::uint32_t ranks) {
  StoredProgram ring("ring.xml", {.collective = Collective::kAllReduce,
                                  .ranks = ranks,
                                  .chunks = 2 * ranks,
                                  .in_place = true});
  const std::uint32_t last = 2 * ranks - 2;
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    ring.add_lane(rank, "thread block 7");
    for (std::uint32_t n = 0; n <= last; ++n) {
      Action action = Action::kReceiveReduceCopySend;
      if (n < ranks - 1) {
        action = n == 0 ? Action::kSend : Action::kReceiveReduceSend;
      } else if (n >= ranks) {
        action = n == last ? Action::kReceive : Action::kReceiveCopySend;
      }
      const std::uint32_t chunk = (rank + 2 * ranks - n) % ranks;
      ring.add_step(rank, 0,
                    {.action = action,
                     .source = {Buffer::kInput, chunk, ranks},
                     .destination = {Buffer::kOutput, chunk, ranks},
                     .count = 2,
                     .send_to = (rank + 1) % ranks,
                     .receive_from = (rank + ranks - 1) % ranks},
                    100 * rank + n);
    }
  }
  return ring;
}

/// Another program, with one step changed.
class Edited final : public Program {
 public:
  using Edit = std::function<void(Step&)>;

  Edited(const Program& original, StepId where, Edit edit)
      : Program(original.shape()), original_(original), where_(where), edit_(std::move(edit)) {}

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override {
    return original_.lanes(rank);
  }
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override {
    return original_.steps(rank, lane);
  }
  [[nodiscard]] Step step(StepId id) const override {
    Step found = original_.step(id);
    if (id == where_) {
      edit_(found);
    }
    return found;
  }
  [[nodiscard]] std::string name() const override { return original_.name(); }
  [[nodiscard]] std::string origin(StepId id) const override { return original_.origin(id); }

 private:
  const Program& original_;
  StepId where_;
  Edit edit_;
};

}  // namespace weft::collective
