// The table that `weft pace` reads.
#pragma once

#include <vector>

#include "model/core/warnings.hpp"
#include "sw/driver/nic_settings.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

/// Columns `rate` and `packet_bytes`; under a header also `burst_bytes` and `overhead_bytes`.
/// Gives 1 to `max_flows` flows of a fixed rate, each of which the driver takes.
std::vector<driver::FlowSettings> read_flows(const TextFile& file, unsigned max_flows,
                                             Warnings& warnings);

}  // namespace weft::formats
