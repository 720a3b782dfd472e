// What `weft checkpoint` can be told.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/checkpoint/fleet.hpp"
#include "model/core/tracked.hpp"
#include "model/core/units.hpp"
#include "sw/formats/exact_number.hpp"

namespace weft::cli {

enum class CheckpointForm : std::uint8_t { kFast, kExact, kPacket };

inline constexpr std::array<std::string_view, 3> kCheckpointFormNames{"fast", "exact", "packet"};

using ExactTimes = std::vector<formats::ExactTime>;
using Starts = std::variant<checkpoint::Launch, ExactTimes>;

/// `checkpoint::Fleet` says what these mean.
struct CheckpointScenario {
  ExactTimes compute;
  ExactTimes write;
  std::optional<std::uint32_t> jobs;
  std::optional<Starts> start;
  std::optional<std::uint32_t> cycles;

  std::string throughput = "1";  ///< For `formats::parse_function`.
  std::optional<checkpoint::Fraction> cap;
  Tracked<std::vector<checkpoint::Fraction>> draw = std::vector<checkpoint::Fraction>{1};
  formats::ExactTime lag;
  formats::ExactTime jitter;
  bool asynchronous = false;

  std::optional<CheckpointForm> form;
  /// Another way to choose the form. A run moves it there.
  std::optional<bool> exact;
  bool plan = false;
  std::optional<formats::ExactTime> mtbf;
  std::optional<formats::ExactTime> restart;

  // The packet form takes its blocks and its network from the scenario's `mlcc`.
  bool mlcc = false;
  std::optional<Picoseconds> time_scale;
};

}  // namespace weft::cli
