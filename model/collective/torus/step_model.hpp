// Step fidelity: what each step of a plan asks of the links, and how long that takes.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "model/collective/torus/plan.hpp"
#include "model/core/journal.hpp"
#include "model/core/units.hpp"
#include "model/topology/torus_links.hpp"

namespace weft::torus {

/// A real number, because a large vector on slow links takes more than 2^64 picoseconds.
using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr Nanoseconds in_nanoseconds(Picoseconds time) {
  return Nanoseconds(static_cast<double>(time.value()) / 1000);
}

struct StepSettings {
  Links links;                            ///< One entry for each dimension.
  Picoseconds step_overhead{1'500'000};   ///< The software's, in each step.
  Picoseconds endpoint_latency{300'000};  ///< Into and out of the network, in each step.
};

/// What one step asks of the links of one dimension and direction.
struct Load {
  std::uint32_t dimension = 0;
  bool down = false;
  std::uint32_t hops = 0;  ///< Of the longest route.
  double share = 0;        ///< Of the vector, on the busiest link.
};

/// Routes one step's messages. Links that carry none get no entry.
std::vector<Load> route(const Shape& shape, std::span<const Traffic> traffic);

/// Holds for every size and all rates, so a plan is routed once.
class StepModel {
 public:
  explicit StepModel(const Plan& plan);
  explicit StepModel(std::vector<std::vector<Load>> steps) : steps_(std::move(steps)) {}

  /// Each step takes both overheads, the latency of its slowest route, and the longest time that
  /// any link needs for its bytes. The sum is rounded to a picosecond.
  [[nodiscard]] Nanoseconds time(Bytes size, const StepSettings& settings,
                                 Journal* journal = nullptr) const;

  /// For each step. A message is an exact share of the vector, so these may be fractions.
  [[nodiscard]] std::vector<double> busiest_link_bytes(Bytes size) const;

 private:
  std::vector<std::vector<Load>> steps_;
};

}  // namespace weft::torus
