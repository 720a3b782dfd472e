// Lets a test look at the message of a refusal.
#pragma once

#include <string>

#include "model/core/errors.hpp"

namespace weft {

/// The message of the `Error` that `action` throws, or "accepted".
template <typename Error = BadInput, typename Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace weft
