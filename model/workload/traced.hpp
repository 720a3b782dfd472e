// A workload from traces, whose calls it matches across the ranks.
#pragma once

#include <optional>
#include <span>

#include "model/topology/torus_shape.hpp"
#include "model/workload/workload.hpp"

namespace weft::workload {

/// That may repeat a lone trace.
inline constexpr std::uint32_t kMostTracedGpus = 16384;

/// Where buffers start.
struct Alignment {
  Bytes page;   ///< Those of an exchange of at least half a page.
  Bytes small;  ///< The others, which share pages.

  [[nodiscard]] Bytes of(Bytes size) const { return size * 2 >= page ? page : small; }
};

/// Takes a trace for each GPU or a lone one, which outlive it. Throws `BadInput`, naming the file
/// and the node, if they do not fit together or are beyond the limits.
Workload traced(std::span<const Trace> traces, std::uint32_t gpus, Alignment alignment,
                std::optional<torus::Shape> shape = {});
/// The same for a trace for each GPU, which it keeps.
Workload traced(std::vector<Trace>&& traces, Alignment alignment);

}  // namespace weft::workload
