// Where a job's time went.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/cluster/ledger.hpp"
#include "model/core/amounts.hpp"
#include "model/core/units.hpp"
#include "model/workload/workload.hpp"

namespace weft::cluster {

/// Each instant of a collective counts in exactly one of these.
struct CollectiveTime {
  /// No message between racks was under way.
  Picoseconds in_racks;
  /// Some were, and a circuit was lit for at least one, or the fabric needs none.
  Picoseconds on_circuits;
  /// Some were, and none had a circuit.
  Picoseconds without_circuits;

  [[nodiscard]] Picoseconds all() const { return in_racks + on_circuits + without_circuits; }
};

/// Ranks in step are in one phase at a time, so those times add up from the start to the end.
struct JobResult {
  std::string name;
  std::vector<std::uint32_t> gpus;
  Picoseconds start;
  Picoseconds end;
  std::vector<Picoseconds> iterations;    ///< With their checkpoints.
  std::vector<Picoseconds> exchanges;     ///< How long each took, the first time that it ran.
  std::vector<Picoseconds> solver_waits;  ///< With circuits, in each iteration.
  std::vector<Ledger> ranks;              ///< Of each that plays a graph.

  std::optional<Picoseconds> alone;  ///< From its start to its end, with the pod to itself.

  Picoseconds compute;     ///< Their mean.
  CollectiveTime program;  ///< In which any other exchange was under way.
  CollectiveTime alltoall;
  CollectiveTime allreduce;
  CollectiveTime checkpoint;

  Bytes in_racks;
  Bytes between_racks;
  Bytes to_storage;

  /// It has run alone too.
  [[nodiscard]] double slowdown() const {
    return alone > Picoseconds(0) ? ratio(end - start, *alone) : 1;
  }

  CollectiveTime& account(workload::Account which) {
    return *std::array{&program, &alltoall, &allreduce, &checkpoint}.at(
        static_cast<std::size_t>(which));
  }
};

}  // namespace weft::cluster
