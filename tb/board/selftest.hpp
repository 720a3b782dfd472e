// Runs each block of a board at full speed, and holds what it showed against the golden model.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "model/core/progress.hpp"
#include "tb/board/wiring.hpp"

namespace weft::board {

struct BlockTest {
  Block block = Block::kMmu;
  Cycles cycles;                ///< At full speed. A test ends soon after a difference.
  std::uint32_t signature = 0;  ///< The board's.
  std::uint32_t predicted = 0;
  std::uint64_t results = 0;  ///< Responses, grants or beats, in the model.

  [[nodiscard]] bool verified() const { return signature == predicted; }
};

/// `cycles` for each block. Throws only if the link to the board fails.
std::array<BlockTest, 3> self_test(const std::string& device, Cycles cycles,
                                   const Progress& progress = {});

}  // namespace weft::board
