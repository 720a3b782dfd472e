// How fast the NIC rate limiter can grant, for those that estimate it without running it.
#pragma once

namespace weft::nic {

/// Between two packets of one flow, on average. It follows from docs/blocks/nic-timing.md.
inline constexpr double kCyclesPerPacket = 5.5;

}  // namespace weft::nic
