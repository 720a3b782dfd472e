// Reads Chakra execution traces.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/warnings.hpp"
#include "model/workload/gpu.hpp"
#include "model/workload/trace.hpp"
#include "sw/formats/chakra_omissions.hpp"
#include "sw/formats/inputs.hpp"

namespace weft::formats {

/// What the files of one trace share.
struct TraceReading {
  /// What is left of the limits on all files together.
  std::uint64_t nodes = workload::kMaxTraceNodes;
  std::uint64_t dependencies = workload::kMaxTraceDependencies;
  /// Times the GPU's nodes that have no duration.
  workload::Gpu gpu;
  Omissions omissions;
};

/// One rank's messages. Throws `BadInput`, which names the file and the node.
workload::Trace parse_chakra(std::string file, std::uint32_t rank, std::string_view bytes,
                             TraceReading& reading);

/// Takes a folder of files NAME.RANK.et, perhaps gzipped; FOLDER/NAME; or one file. Gives a trace
/// for each rank from 0 on, or a lone one of any rank.
std::vector<workload::Trace> read_chakra(const std::filesystem::path& path, const Inputs& inputs,
                                         const workload::Gpu& gpu, Warnings& warnings);

}  // namespace weft::formats
