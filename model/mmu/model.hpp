// The golden model of the Link MMU: docs/blocks/mmu-timing.md as queues and time stamps.
#pragma once

#include <memory>

#include "model/mmu/config.hpp"
#include "model/mmu/port.hpp"

namespace weft::mmu {

/// Throws `BadInput` if `validate` does.
///
/// The port's `next_event()` is `kNever` whenever only its surroundings can make anything happen.
/// While the block is quiescing, `idle` learns of a request's offer from the next step.
/// Its `step` throws `CheckFailed` if the caller breaks the port's contract: a cycle out of order,
/// a request too wide for the wires, or a table reply that no read asked for.
std::unique_ptr<Port> make_model(const Config& config);

}  // namespace weft::mmu
