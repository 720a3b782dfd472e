// Reads collective programs in MSCCL's XML.
#pragma once

#include "model/collective/stored_program.hpp"
#include "model/core/warnings.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

/// Each thread block becomes a lane. The program is in place if the file declares that. Throws
/// `BadInput`, with the line, if the file is not a program. It gives no verdict.
collective::StoredProgram read_msccl(const TextFile& file);

/// The same, as GPUs would run it. It also throws `CheckFailed` if the program would hang or go
/// wrong by the runtime's own rules, or is wrong in a second placement that it declares. It warns
/// of what a runtime would refuse. What it returns is still for `collective::check`.
collective::StoredProgram read_msccl_for_gpus(const TextFile& file, Warnings& warnings);

}  // namespace weft::formats
