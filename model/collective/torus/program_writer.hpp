// Turns a schedule into a program.
#pragma once

#include <cstdint>
#include <memory>

#include "model/collective/program.hpp"
#include "model/collective/torus/plan.hpp"
#include "model/collective/torus/schedule.hpp"

namespace weft::torus {

/// Of the schedule's first `steps`. Its `program_shape` must be valid.
/// Each stream has the channel of its number.
std::unique_ptr<collective::Program> write_program(const Schedule& schedule, std::uint32_t steps,
                                                   const OnStep& on_step = {});

}  // namespace weft::torus
