// Takes a caller through a run that the board has already made, a cycle at a time.
#pragma once

#include "tb/board/board.hpp"

namespace weft::board {

class Replay {
 public:
  /// Resets the block.
  Replay(const std::string& device, Block block, const Held& held);

  /// The next step needs a run.
  [[nodiscard]] bool has_ended() const { return now_ == capture_.cycles; }
  void run(Stimulus stimulus);

  /// Returns whether `shown()` has changed. Throws `CheckFailed` unless the board gave the block
  /// these very inputs, so a caller that breaks its outlook gets no wrong answer.
  bool step(const Driven& driven);
  [[nodiscard]] const Shown& shown() const { return shown_; }

 private:
  struct Changes {
    bool any = false;
    bool line_took = false;
  };

  /// Applies the record of `now_`, if there is one.
  Changes follow();
  [[nodiscard]] bool is_set(unsigned flag) const { return (shown_[0] >> flag & 1U) != 0; }
  bool step_lane(unsigned lane, const Driven& driven);
  bool step_registers(const AxiLiteInputs& driven);

  Board board_;
  Stimulus stimulus_;
  Capture capture_;
  Cycles now_;
  std::size_t next_word_ = 0;
  std::array<std::size_t, kLanes> taken_{};
  Shown shown_{};
};

}  // namespace weft::board
