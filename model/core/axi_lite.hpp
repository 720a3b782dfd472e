// The wires of a block's AXI4-Lite register port. Every response is OKAY.
#pragma once

#include <cstdint>

namespace weft {

/// Driven by the host.
struct AxiLiteInputs {
  bool awvalid = false;
  bool wvalid = false;
  bool bready = false;
  bool arvalid = false;
  bool rready = false;
  std::uint8_t wstrb = 0xf;
  std::uint32_t awaddr = 0;
  std::uint32_t wdata = 0;
  std::uint32_t araddr = 0;

  friend bool operator==(const AxiLiteInputs&, const AxiLiteInputs&) = default;
};

/// Driven by the block.
struct AxiLiteOutputs {
  bool awready = false;
  bool wready = false;
  bool bvalid = false;
  bool arready = false;
  bool rvalid = false;
  std::uint32_t rdata = 0;
};

/// The bits that a write with this `wstrb` may change.
constexpr std::uint32_t strobed_bits(std::uint8_t strobes) {
  std::uint32_t bits = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    bits |= ((strobes >> byte) & 1U) * (0xffU << (8 * byte));
  }
  return bits;
}

}  // namespace weft
