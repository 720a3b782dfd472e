// Lets the page-table builder work in a simulated memory.
#pragma once

#include <cstdint>

#include "model/transport/store/sparse_memory.hpp"
#include "sw/driver/page_table.hpp"

namespace weft::experiments {

class SimulatedTables final : public driver::TableMemory {
 public:
  explicit SimulatedTables(store::SparseMemory& memory) : memory_(memory) {}

  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override {
    return memory_.read_word(address);
  }
  void write_word(SystemAddress address, std::uint64_t value) override {
    memory_.write_word(address, value);
  }

 private:
  store::SparseMemory& memory_;
};

}  // namespace weft::experiments
