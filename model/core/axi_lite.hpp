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

}  // namespace weft
