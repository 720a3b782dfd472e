// Faults that can be planted in the simulated board, to show that its checks catch them.
#pragma once

#include <verilated.h>
#include <verilated_syms.h>

#include <cstdint>
#include <map>
#include <string>

#include "model/core/errors.hpp"

namespace weft::board {

/// One bit of a register, which tb/board.vlt makes public.
struct Fault {
  const char* scope;
  const char* variable;
  unsigned bit;
};

inline const std::map<std::string, Fault>& faults() {
  static const std::map<std::string, Fault> all{
      {"mmu", {"weft_board.u_mmu.u_block.u_core.u_shared.u_reader", "entry_q", 30}},
      {"nic", {"weft_board.u_nic.u_block.u_scheduler.u_pacer", "charged_8", 9}},
      {"ocs", {"weft_board.u_ocs.u_block.u_core.u_solver.u_planner.u_loads", "load_q", 12}}};
  return all;
}

/// Holds the bit at 0, when it is called after every edge.
class StuckBit {
 public:
  StuckBit(const VerilatedContext& context, const Fault& fault)
      : mask_(static_cast<std::uint8_t>(1U << fault.bit % 8)) {
    const VerilatedScope* scope = context.scopeFind((std::string("TOP.") + fault.scope).c_str());
    const VerilatedVar* variable = scope == nullptr ? nullptr : scope->varFind(fault.variable);
    if (variable == nullptr) {
      throw BadInput(std::string("this build has no register ") + fault.variable);
    }
    byte_ = static_cast<std::uint8_t*>(variable->datap()) + fault.bit / 8;
  }

  void hold() const { *byte_ &= static_cast<std::uint8_t>(~mask_); }

 private:
  std::uint8_t* byte_ = nullptr;
  std::uint8_t mask_;
};

}  // namespace weft::board
