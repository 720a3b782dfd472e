// Fills a collective's inputs with bytes, and checks its outputs against the definition.
#pragma once

#include <cstdint>
#include <span>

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
  using Slice = std::span<std::uint8_t>;
  struct Ranks {
    std::uint32_t first;
    std::uint32_t end;
  };

  void make_input(std::uint32_t rank, std::uint32_t vector_chunk, std::size_t offset,
                  Slice bytes) const;
  /// Each holder's output chunk must be the sum of those ranks' inputs.
  void compare(Ranks summed, std::uint32_t vector_chunk, Ranks holders,
               std::uint32_t output_chunk) const;

  collective::Shape shape_;
  const collective::Layout& layout_;
  std::span<store::GpuMemory* const> memories_;
  std::uint64_t seed_;
};

}  // namespace weft::cluster
