// What lockstep throws at the first difference.
#pragma once

#include <string>

#include "model/core/errors.hpp"

namespace weft::tb {

/// The message names the cycle, the port and both values.
class Mismatch : public CheckFailed {
 public:
  Mismatch(unsigned instance, const std::string& message)
      : CheckFailed(message), instance_(instance) {}

  /// Which block of the run differed, so that a rerun can record its waves.
  [[nodiscard]] unsigned instance() const { return instance_; }

 private:
  unsigned instance_;
};

}  // namespace weft::tb
