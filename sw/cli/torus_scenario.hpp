// What `weft collective` can be told about a torus and its algorithms.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/collective/torus/step_model.hpp"
#include "model/core/tracked.hpp"

namespace weft::cli {

template <std::size_t kOwn, std::size_t kMore>
constexpr auto joined(const std::array<std::string_view, kOwn>& own,
                      const std::array<std::string_view, kMore>& more) {
  std::array<std::string_view, kOwn + kMore> names;
  std::ranges::copy(more, std::ranges::copy(own, names.begin()).out);
  return names;
}

/// Those of `torus::Algorithm` follow, in their order, and then any others that are registered.
enum class Algorithm : std::uint8_t { kAllPairs, kAuto, kFirstOfTorus };

std::span<const std::string_view> algorithm_names();

/// Those of `torus::Form` follow, in their order.
enum class Form : std::uint8_t { kFastest, kUnmirrored, kFirstOfTorus };

inline constexpr auto kFormNames = joined<2>({"fastest", "unmirrored"}, torus::kFormNames);

enum class Fidelity : std::uint8_t { kPacket, kFlow, kStep };

inline constexpr std::array<std::string_view, 3> kFidelityNames{"packet", "flow", "step"};

/// A value for the links of one dimension, one direction, both or neither.
template <typename Value>
struct LinkRule {
  std::optional<std::uint32_t> dimension;
  std::optional<bool> down;
  Value value;
};

struct TorusScenario {
  std::optional<torus::Shape> shape;
  Form form = Form::kFastest;
  /// The more general rules come first.
  std::vector<LinkRule<BitsPerSecond>> rates{{.value = torus::Link().rate}};
  std::vector<LinkRule<Picoseconds>> latencies{{.value = torus::Link().latency}};
  Picoseconds step_overhead = torus::StepSettings().step_overhead;
  Picoseconds endpoint_latency = torus::StepSettings().endpoint_latency;
  Tracked<Bytes> buffer_size;
  std::vector<Bytes> sizes;  ///< To compare.
  /// Found by the run: what was asked for rules out taking flows only to be quick.
  bool needs_packets = false;
};

/// From `first` to `last`, each four times the one before, except perhaps the last.
std::vector<Bytes> sizes_between(Bytes first, Bytes last);

/// Throws `BadInput` if a rule names a dimension that the shape lacks.
torus::StepSettings step_settings(const TorusScenario& own, const torus::Shape& shape);

}  // namespace weft::cli
