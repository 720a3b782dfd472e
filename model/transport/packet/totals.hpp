// What the packet network counts.
#pragma once

#include <cstdint>

#include "model/core/units.hpp"

namespace weft::packet {

struct Totals {
  std::uint64_t packets = 0;  ///< Data packets that hosts sent, with those that they sent again.
  std::uint64_t marks = 0;    ///< Packets that got an ECN mark.
  std::uint64_t drops = 0;
  std::uint64_t pauses = 0;  ///< PFC pause frames.
  std::uint64_t cnps = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t resent = 0;  ///< Packets that were given up as lost, rightly or not.
  Picoseconds on_circuits;   ///< That packets took to cross them, summed.
};

}  // namespace weft::packet
