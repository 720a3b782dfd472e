// Fills a collective's inputs with bytes, and checks its outputs against the definition.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/collective/layout.hpp"
#include "model/collective/program.hpp"
#include "model/transport/store/gpu_memory.hpp"

namespace weft::cluster {

/// Both go through each GPU's page table. It never looks at the program's steps or at symbols.
class DataCheck {
 public:
  DataCheck(const collective::Shape& shape, const collective::Layout& layout,
            std::span<store::GpuMemory* const> memories, std::uint64_t seed);

  void fill_inputs() const;

  /// Throws `CheckFailed` at the first byte that is wrong.
  void check_outputs() const;

 private:
  using Chunk = std::vector<std::uint8_t>;

  [[nodiscard]] Chunk input(std::uint32_t rank, std::uint32_t vector_chunk) const;
  [[nodiscard]] Chunk sum_over_ranks(std::uint32_t vector_chunk) const;
  void compare(std::uint32_t rank, std::uint32_t output_chunk, const Chunk& expected) const;

  collective::Shape shape_;
  const collective::Layout& layout_;
  std::span<store::GpuMemory* const> memories_;
  std::uint64_t seed_;
};

}  // namespace weft::cluster
