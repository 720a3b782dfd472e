// What every command's output says besides its result.
#pragma once

#include <cstdint>
#include <map>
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

extern const std::string_view kVersion;
/// The engine of a run that has no block.
inline constexpr std::string_view kSoftware = "software";

/// The CRC-32 of each file that a run read, by its absolute path.
using Checksums = std::map<std::string, std::uint32_t>;

/// What may differ between engines, and between two runs.
struct RunFacts {
  std::string_view engine;
  double wall_seconds = 0;
  std::optional<std::uint64_t> cycles_compared;
  /// Says so if the engine that was asked for did not do all of the work.
  std::string note;
  std::vector<std::string> warnings;
  Checksums checksums;

  /// Adds another run, on the same engine or in software.
  RunFacts& operator+=(const RunFacts& other) {
    engine = engine.empty() || engine == kSoftware ? other.engine : engine;
    wall_seconds += other.wall_seconds;
    if (other.cycles_compared) {
      cycles_compared = cycles_compared.value_or(0) + *other.cycles_compared;
    }
    return *this;
  }
};

}  // namespace weft::report
