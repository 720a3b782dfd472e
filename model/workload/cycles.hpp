// Breaks the cycles among a trace's dependencies.
#pragma once

#include <cstdint>
#include <vector>

#include "model/workload/trace.hpp"

namespace weft::workload {

/// Drops dependencies that lie on a cycle, and only `droppable` ones, until no such cycle is left.
/// A cycle is cut at its first node in the file that can be freed. `droppable` has an entry for
/// each of the trace's `dependencies`. Returns the dependent node of each that it dropped.
std::vector<std::uint32_t> break_cycles(Trace& trace, const std::vector<bool>& droppable);

}  // namespace weft::workload
