// Checks a program on symbols, with no fabric and no data.
#pragma once

#include "model/collective/machine.hpp"
#include "model/collective/program.hpp"

namespace weft::collective {

/// Returns if the program finishes and every output holds each of its contributions exactly once,
/// in whatever order its lanes run.
///
/// Throws `BadInput` as `validate` does. Throws `CheckFailed`, naming the step at which it went
/// wrong or who waits for whom, if it computes something else, has a race or cannot finish.
void check(const Program& program, const Machine::OnSteps& on_steps = {});

}  // namespace weft::collective
