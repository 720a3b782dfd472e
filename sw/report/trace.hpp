// A journal in the Trace Event Format, which Perfetto opens.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "model/core/journal.hpp"

namespace weft::report {

/// What 1 is in a journal. Nothing if the user's times had no unit.
using TimeUnit = std::optional<std::chrono::duration<double, std::nano>>;
inline constexpr TimeUnit kNanosecond{1};
inline constexpr TimeUnit kSecond{1e9};

/// Each track is a process, with as many threads as it needs for no two spans to overlap.
std::string trace(const Journal& journal, TimeUnit unit);

}  // namespace weft::report
