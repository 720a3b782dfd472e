// Everything that a command can be told.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sw/experiments/collective.hpp"

namespace weft::cli {

enum class Command : std::uint8_t { kTranslate, kCollective };

inline constexpr std::array<std::string_view, 2> kCommandNames{"translate", "collective"};

enum class Algorithm : std::uint8_t { kAllPairs };

inline constexpr std::array<std::string_view, 1> kAlgorithmNames{"all-pairs"};

/// An optional that is empty is for the run to decide. A run writes in what it decided,
/// so that its scenario repeats it.
struct Scenario {
  Command command = Command::kCollective;
  std::string config = "paper";
  /// `translate` takes the block's sizes, the clock, the table latency and the mode from here too.
  experiments::CollectiveSettings run;

  std::string program;
  std::optional<std::uint32_t> gpus;
  std::optional<Algorithm> algorithm;
  std::optional<experiments::Check> check;

  std::string requests;
  std::string memory;
  SystemAddress root;
  std::optional<mmu::PageSize> merge_size;
};

inline constexpr std::uint32_t kDefaultGpus = 16;

}  // namespace weft::cli
