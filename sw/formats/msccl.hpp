// Reads collective programs in MSCCL's XML.
#pragma once

#include "model/workloads/stored_program.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

/// Each thread block becomes a lane. Throws `BadInput`, with the line, if the file is not a
/// program. What the program computes, and whether it finishes, is for `workloads::check`.
workloads::StoredProgram read_msccl(const TextFile& file);

}  // namespace weft::formats
