// The two ends of a message.
#pragma once

#include <cstdint>

#include "model/collective/program.hpp"

namespace weft {

/// From one GPU to another.
struct Route {
  std::uint32_t source = 0;
  std::uint32_t destination = 0;
  collective::Way way = collective::Way::kShortest;
  /// Between racks, it tells apart the flows of one pair and chooses the path of each. With 0 the
  /// pair has one flow, whose path follows from its ends.
  std::uint32_t entropy = 0;

  friend auto operator<=>(const Route&, const Route&) = default;
};

/// Of a seed's draws, the one that picks failed links.
inline constexpr std::uint64_t kFailureStream = 1U << 30U;

/// As a destination.
inline constexpr std::uint32_t kStorage = ~std::uint32_t{0};

/// Of a step that sends.
inline Route route_of(collective::StepId id, const collective::Step& step) {
  return {id.rank, step.send_to, step.way};
}

}  // namespace weft
