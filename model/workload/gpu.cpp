#include "model/workload/gpu.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace weft::workload {
namespace {

__extension__ using Wide = unsigned __int128;

Picoseconds time_for(Wide amount, std::uint64_t per_second) {
  const Wide time = (amount * 1'000'000'000'000 + per_second - 1) / per_second;
  return Picoseconds(
      static_cast<std::uint64_t>(std::min<Wide>(time, std::numeric_limits<std::uint64_t>::max())));
}

}  // namespace

Picoseconds Gpu::roofline(Flops operations, Bytes moved) const {
  const Picoseconds none;
  return std::max(
      operations == Flops(0) ? none : time_for(operations.value(), peak->value()),
      moved == Bytes(0) ? none : time_for(Wide{moved.value()} * 8, memory_rate->value()));
}

}  // namespace weft::workload
