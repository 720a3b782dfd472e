// Training and decoding, as JSON, as a table and as a page.
#pragma once

#include "model/core/journal.hpp"
#include "sw/experiments/decode.hpp"
#include "sw/report/html/page.hpp"
#include "sw/report/values.hpp"

namespace weft::report {

struct TrainRuns {
  experiments::TrainResult asked;
  std::optional<experiments::Search> search;
  std::vector<std::pair<std::string, experiments::TrainResult>> fabrics;
  std::string machine;
  /// The means against measured runs, if the machine says them.
  std::optional<double> collective_error;
  std::optional<double> step_error;
};

inline constexpr experiments::ByParallelism<std::string_view> kParallelismWords{
    "tensor", "expert", "context", "data", "pipeline"};

inline constexpr std::string_view kHowFabricsDiffer =
    "By default rails spray, the fat tree uses ECMP, and there are 2 circuit switches.";

/// Those that are not at their defaults.
std::string flags_of(const workload::Layout& layout);

std::string json(std::span<const UsedSetting> settings, const TrainRuns& runs, const RunFacts& run);
std::string table(std::string_view title, const TrainRuns& runs, const RunFacts& run);
Page page(const TrainRuns& runs, const Journal& journal);

std::string json(std::span<const UsedSetting> settings, const experiments::DecodeResult& result,
                 const RunFacts& run);
std::string table(std::string_view title, const experiments::DecodeResult& result,
                  const RunFacts& run);
Page page(const experiments::DecodeResult& result);

}  // namespace weft::report
