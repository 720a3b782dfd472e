// The controller's sizes under test, and what stands behind its port at each.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/ocs/controller/port.hpp"
#include "model/ocs/controller_registers.hpp"
#include "model/ocs/registers.hpp"
#include "tests/engines.hpp"

namespace weft::controller_test {

using namespace ocs::controller;
using ocs::kNoOutput;
using ocs::Matrix;
using ocs::Permutation;
using ocs::Units;
using test::Engine;
namespace scheduler_reg = ocs::reg;

/// `tiny`, `odd`, `least` or `fpga`.
const Config& sizes_of(const std::string& name);

/// For each of these sizes lockstep if its RTL is built, and otherwise the model.
std::vector<Engine> engines(const std::vector<std::string>& names);

/// `seed` gives the RTL its state before reset.
std::unique_ptr<Port> make_port(const Engine& engine, std::uint64_t seed = 1);

}  // namespace weft::controller_test
