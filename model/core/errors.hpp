// The two ways in which a run fails.
#pragma once

#include <stdexcept>

namespace weft {

/// The input is at fault. The message says where, what was found and what is allowed.
/// `weft` exits with status 2.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A check failed: wrong data, a deadlock, a broken contract. `weft` exits with status 1.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace weft
