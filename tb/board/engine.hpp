// The `fpga` engine: a block of a board behind the usual port.
#pragma once

#include <memory>
#include <string>

#include "model/mmu/config.hpp"
#include "model/mmu/port.hpp"
#include "model/nic/config.hpp"
#include "model/nic/port.hpp"
#include "model/ocs/port.hpp"

namespace weft::board {

/// Each holds the device until it is destroyed, and throws `BadInput`, before it opens it, unless
/// the sizes are those of `board`. A step takes an exchange with the board, unless an `outlook`
/// covered it.
std::unique_ptr<mmu::Port> make_mmu(const mmu::Config& config, const std::string& device);
/// It never rests, and its time cannot jump.
std::unique_ptr<nic::Port> make_nic(const nic::Config& config, const nic::Clock& clock,
                                    const std::string& device);
std::unique_ptr<ocs::Port> make_ocs(const ocs::Config& config, const std::string& device);

}  // namespace weft::board
