// The refusal of a run that only flows can carry.
#pragma once

#include "model/core/errors.hpp"

namespace weft {

/// The run is past a limit of packet fidelity. It may fall back to flows.
class TooLarge : public BadInput {
 public:
  using BadInput::BadInput;
};

}  // namespace weft
