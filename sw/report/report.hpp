// A run's outcome, as JSON for scripts and as a table for people.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sw/experiments/collective.hpp"
#include "sw/experiments/translate.hpp"

namespace weft::report {

/// A count, or any other value as the text that `--set` takes.
using Value = std::variant<std::uint64_t, std::string>;

struct UsedSetting {
  std::string_view name;
  Value value;
};

/// What may differ between engines, and between two runs.
struct RunFacts {
  std::string_view engine;
  double wall_seconds = 0;
  std::optional<std::uint64_t> cycles_compared;
};

std::string json(std::span<const UsedSetting> settings, const experiments::TranslateResult& result,
                 const RunFacts& run);
std::string json(std::span<const UsedSetting> settings, const experiments::CollectiveResult& result,
                 const RunFacts& run);

std::string table(std::span<const mmu::Request> requests,
                  const experiments::TranslateResult& result, const RunFacts& run);
std::string table(std::string_view title, const experiments::CollectiveResult& result,
                  const RunFacts& run);

/// "0x…" or "page_fault".
std::string response_text(const std::optional<SystemAddress>& response);

}  // namespace weft::report
