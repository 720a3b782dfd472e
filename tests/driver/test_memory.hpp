// A sparse memory that the page-table builder can write.
#pragma once

#include "model/transport/store/sparse_memory.hpp"
#include "sw/driver/page_table.hpp"

namespace weft::driver {

struct TestMemory final : TableMemory {
  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override {
    return words.read_word(address);
  }
  void write_word(SystemAddress address, std::uint64_t value) override {
    words.write_word(address, value);
  }

  store::SparseMemory words;
};

}  // namespace weft::driver
