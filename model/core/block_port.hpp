// What every block's C++ port has: its inputs, its outputs and its clock edge.
#pragma once

#include <cstdint>

#include "model/core/units.hpp"

namespace weft {

/// What a caller promises to an engine that is far away, which can then run many cycles at once.
///
/// From the next step on it holds the inputs, except that it lowers a valid after its transfer.
/// That ends before `until`, or with a register's response, or with the last of `results`.
struct Outlook {
  Cycle until;
  /// Transfers of responses, grants or beats. 0 sets no limit.
  std::uint64_t results = 0;
};

/// No output depends on an input of the same cycle. So in each cycle the caller reads `outputs()`,
/// sets `inputs()`, and calls `step`; a transfer happens wherever valid and ready are both set.
///
/// Each block says which cycles before `next_event()` the caller may leave out. The outputs hold
/// through them, and stepping them anyway changes nothing. The engines may differ in
/// `next_event()`, so nothing that a caller does may depend on it.
template <typename Driven, typename Shown, typename Foreseen = Outlook>
class BlockPort {
 public:
  BlockPort() = default;
  BlockPort(const BlockPort&) = delete;
  BlockPort& operator=(const BlockPort&) = delete;
  virtual ~BlockPort() = default;

  [[nodiscard]] Driven& inputs() { return inputs_; }
  [[nodiscard]] const Driven& inputs() const { return inputs_; }

  /// The outputs in every cycle after the last one stepped, up to and including the next.
  [[nodiscard]] const Shown& outputs() const { return outputs_; }

  /// The first cycle that must be stepped even if the inputs ask for none, or `kNever`.
  [[nodiscard]] Cycle next_event() const { return next_event_; }

  /// Null unless the engine asks for one before the next step. A caller may leave it empty.
  [[nodiscard]] Foreseen* outlook() { return outlook_; }

  /// Gives the clock edge that ends cycle `now`, which is later than the last cycle stepped and
  /// no later than `next_event()`.
  virtual void step(Cycle now) = 0;

 protected:
  [[nodiscard]] Shown& driven_outputs() { return outputs_; }
  void set_next_event(Cycle cycle) { next_event_ = cycle; }
  void ask_for(Foreseen* outlook) { outlook_ = outlook; }

 private:
  Cycle next_event_{0};
  Foreseen* outlook_ = nullptr;
  Driven inputs_;
  Shown outputs_;
};

}  // namespace weft
