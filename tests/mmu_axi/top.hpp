// A Verilated weft_mmu_axi of either size.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/mmu_axi/wires.hpp"

namespace weft::mmu_axi {

/// As in CMakeLists.txt.
struct Size {
  unsigned stations;
  unsigned bus_bytes;
  unsigned id_bits;
  unsigned fault_limit;
  unsigned fault_records;
};
/// With parity, and the block's `tiny` sizes.
inline constexpr Size kSmall{2, 8, 3, 6, 3};
/// The block's `fpga` sizes, and the top's defaults.
inline constexpr Size kWide{1, 64, 4, 16, 16};

struct Ram {
  std::string name;
  unsigned words;
  unsigned bits;
  std::size_t word_bytes;
  std::uint8_t* bytes;

  void flip(unsigned word, unsigned bit) const {
    bytes[word * word_bytes + bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
  }
};

class Top {
 public:
  Top() = default;
  Top(const Top&) = delete;
  Top& operator=(const Top&) = delete;
  virtual ~Top() = default;

  /// Copies the top's outputs.
  virtual void sample(Wires& wires) = 0;
  /// Takes its inputs, and ends the cycle.
  virtual void tick(Wires& wires, bool reset, std::uint64_t now) = 0;
};

std::unique_ptr<Top> make_top(const Size& size, std::uint64_t seed);

/// These act on the top that ticked last. Only the small one shows its RAMs.
std::vector<Ram> find_rams();
void enable_assertions(bool enable);

}  // namespace weft::mmu_axi
