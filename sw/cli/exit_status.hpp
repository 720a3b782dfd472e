// Turns the way in which a command ends into its message and exit status.
#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string>

namespace weft::cli {

/// Calls `command`. Returns 0 if it returns, 2 for `BadInput` and 1 for any other failure, of which
/// it writes one message to `errors`. A mismatch also gets the command that records its waves.
int exit_status_of(const std::function<void()>& command, std::span<const std::string> arguments,
                   std::ostream& errors);

}  // namespace weft::cli
