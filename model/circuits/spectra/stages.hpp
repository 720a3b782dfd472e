// SPECTRA's four stages. Each adds to `work` what the hardware does for it, and takes arguments
// that `spectra` would accept.
#pragma once

#include <vector>

#include "model/circuits/problem.hpp"
#include "model/circuits/spectra.hpp"

namespace weft::ocs {

struct Decomposition {
  std::vector<UnitSlot> slots;  ///< One for each round, in order.
  Matrix<Units> residual;       ///< What they leave uncovered.
};

Decomposition decompose(const Matrix<Units>& demand, const SpectraSettings& settings,
                        SpectraWork& work);

/// Lengthens the slots until they leave nothing uncovered.
void refine(Decomposition& parts, SpectraWork& work);

/// The stage that the contract calls "schedule".
UnitSchedule place(std::vector<UnitSlot> slots, unsigned switches, Units delta, SpectraWork& work);

void equalize(UnitSchedule& schedule, Units delta, unsigned most_slots, SpectraWork& work);

}  // namespace weft::ocs
