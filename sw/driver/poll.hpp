// How every driver waits for its block.
#pragma once

#include <cstdint>

namespace weft::driver {

/// Asks `done` until it says yes, at most `limit` times. Returns whether it did.
template <typename Done>
[[nodiscard]] bool poll(std::uint64_t limit, Done done) {
  for (std::uint64_t polls = 0; polls < limit; ++polls) {
    if (done()) {
      return true;
    }
  }
  return false;
}

}  // namespace weft::driver
