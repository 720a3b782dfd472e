// SPECTRA in integers: the hardware's schedule, ties included, as docs/blocks/ocs-timing.md fixes
// it.
#pragma once

#include <cstdint>

#include "model/circuits/problem.hpp"
#include "model/circuits/spectra/vectors.hpp"
#include "model/core/units.hpp"

namespace weft::ocs {

inline constexpr unsigned kMostSpectraBits = 31;

struct SpectraSettings {
  unsigned demand_bits = 20;
  unsigned slots = kMostPorts;  ///< On each switch. At least the matrix's ports.
  Vectors vectors = widest_vectors();
};

/// What the hardware does for one matrix.
struct SpectraWork {
  std::uint64_t rounds = 0;
  std::uint64_t phases = 0;
  std::uint64_t scans = 0;  ///< With the auctions' bids.
  std::uint64_t steps = 0;
  std::uint64_t splits = 0;
  Cycles cycles;  ///< From decompose to equalize, so without load and output.

  friend bool operator==(const SpectraWork&, const SpectraWork&) = default;
};

struct SpectraResult {
  UnitSchedule schedule;  ///< Each permutation gives every input an output.
  SpectraWork work;

  friend bool operator==(const SpectraResult&, const SpectraResult&) = default;
};

/// Throws `BadInput` unless the problem fits the settings and this processor has their vectors.
SpectraResult spectra(const UnitProblem& problem, const SpectraSettings& settings = {});

}  // namespace weft::ocs
