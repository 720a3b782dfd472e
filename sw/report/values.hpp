// What every command's output says besides its result.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace weft::report {

/// A count, a number, a truth, or any other value as the text that `--set` takes.
using Value = std::variant<std::uint64_t, double, bool, std::string>;

struct UsedSetting {
  std::string name;
  Value value;
};

/// What may differ between engines, and between two runs.
struct RunFacts {
  std::string_view engine;
  double wall_seconds = 0;
  std::optional<std::uint64_t> cycles_compared;
  /// Says so if the engine that was asked for did not do all of the work.
  std::string note;
  std::vector<std::string> warnings;

  /// Adds another run on the same engine.
  RunFacts& operator+=(const RunFacts& other) {
    engine = other.engine;
    wall_seconds += other.wall_seconds;
    if (other.cycles_compared) {
      cycles_compared = cycles_compared.value_or(0) + *other.cycles_compared;
    }
    return *this;
  }
};

}  // namespace weft::report
