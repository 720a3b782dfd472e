// Gathers a matrix from its rows, and decides whether it is refused.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/ocs/config.hpp"
#include "model/ocs/golden/controls.hpp"

namespace weft::ocs::golden {

/// Why a replay is refused, as bits of `status`. A matrix is refused for the same, and for more.
std::uint32_t replay_refusals(const Config& config, const Setup& setup);

class Loader {
 public:
  explicit Loader(const Config& config) : config_(config) {}

  void begin();
  void add_row(std::span<const std::uint32_t> row);

  /// As bits of `status`.
  [[nodiscard]] std::uint32_t refusals(const Setup& setup) const;
  /// Only if there are no refusals.
  [[nodiscard]] UnitProblem problem(const Setup& setup) const;

 private:
  Config config_;
  std::uint64_t rows_ = 0;
  unsigned columns_ = 0;  ///< Up to the last that has demand.
  std::uint32_t largest_ = 0;
  std::vector<std::uint32_t> entries_;  ///< The rows that fit, each of the configuration's ports.
};

}  // namespace weft::ocs::golden
