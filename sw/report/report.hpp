// A run's outcome, as JSON for scripts and as a table for people.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sw/experiments/collective.hpp"
#include "sw/experiments/mlcc.hpp"
#include "sw/experiments/ocs.hpp"
#include "sw/experiments/pace.hpp"
#include "sw/experiments/stepped.hpp"
#include "sw/experiments/translate.hpp"
#include "sw/report/values.hpp"

namespace weft::report {

struct CollectiveRuns {
  std::optional<experiments::CollectiveResult> packets;  ///< At packet fidelity.
  std::optional<experiments::SteppedResult> steps;  ///< Of a torus algorithm, at either fidelity.
  bool proved = false;  ///< At step fidelity: the checker ran, and passed.
  std::vector<experiments::Comparison> compared;

  /// On a machine: in bytes a second, by nccl-tests' rules.
  struct Bandwidths {
    double algorithm = 0;
    double bus = 0;
  };
  std::optional<Bandwidths> bandwidths;
};

struct MlccRuns {
  experiments::MlccResult asked;
  /// The same run without MLCC, if the two are compared.
  std::optional<experiments::MlccResult> plain;
  bool asked_has_mlcc = true;

  [[nodiscard]] std::string_view heading() const { return asked_has_mlcc ? "MLCC" : "plain"; }
};

struct OcsRuns {
  experiments::OcsResult asked;
  /// Of every algorithm in turn, if they are compared.
  std::vector<experiments::OcsResult> compared;
  double delta = 0;
  /// One of the block's units, in the matrix's.
  double scale = 1;
  /// With it, the matrix is in bytes.
  std::optional<BitsPerSecond> link_rate;
};

std::string json(std::span<const UsedSetting> settings, const experiments::TranslateResult& result,
                 const RunFacts& run);
std::string json(std::span<const UsedSetting> settings, const CollectiveRuns& runs,
                 const RunFacts& run);
std::string json(std::span<const UsedSetting> settings, const experiments::PaceResult& result,
                 const RunFacts& run);
std::string json(std::span<const UsedSetting> settings, const MlccRuns& runs, const RunFacts& run);
std::string json(std::span<const UsedSetting> settings, const OcsRuns& runs, const RunFacts& run);

std::string table(std::span<const mmu::Request> requests,
                  const experiments::TranslateResult& result, const RunFacts& run);
std::string table(std::string_view title, const CollectiveRuns& runs, const RunFacts& run);
std::string table(std::span<const driver::FlowSettings> flows,
                  const experiments::PaceSettings& settings, const experiments::PaceResult& result,
                  const RunFacts& run);
std::string table(std::string_view title, const MlccRuns& runs, const RunFacts& run);
std::string table(std::string_view title, const OcsRuns& runs, const RunFacts& run);

double nanoseconds_for(double bytes, BitsPerSecond rate);

/// The longest of the jobs' own.
Picoseconds ideal_iteration(const periodic::Result& result);

/// "0x…", "page_fault" or "access_fault".
std::string response_text(const experiments::TranslateResult& result, std::size_t request);

}  // namespace weft::report
