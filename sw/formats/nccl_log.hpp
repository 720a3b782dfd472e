// Reads the tables that nccl-tests prints.
#pragma once

#include <optional>
#include <vector>

#include "model/collective/program.hpp"
#include "model/core/warnings.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

struct NcclTable {
  collective::Collective collective = {};
  std::uint32_t gpus = 0;
  std::uint32_t hosts = 0;
  std::string device;                               ///< Such as "NVIDIA H100 80GB HBM3".
  std::vector<std::pair<Bytes, Picoseconds>> rows;  ///< Out of place.
};

/// `unnamed` is the collective of a table that does not say which it is. Tests of other
/// collectives, and broken rows, get a warning. Throws `BadInput` if no table is left, or one is
/// ambiguous.
std::vector<NcclTable> read_nccl_log(const TextFile& file,
                                     std::optional<collective::Collective> unnamed,
                                     Warnings& warnings);

}  // namespace weft::formats
