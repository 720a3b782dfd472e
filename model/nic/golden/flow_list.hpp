// First-in, first-out lists of flows, which join in constant time.
#pragma once

#include <cstdint>
#include <vector>

namespace weft::nic::golden {

using FlowId = std::uint16_t;

/// Never empty: whoever keeps a list knows whether there is one.
struct FlowList {
  FlowId first = 0;
  FlowId last = 0;
};

/// For each flow in a list, the one behind it.
using Links = std::vector<FlowId>;

inline void append(FlowList& list, bool exists, FlowList more, Links& links) {
  (exists ? links[list.last] : list.first) = more.first;
  list.last = more.last;
}

}  // namespace weft::nic::golden
