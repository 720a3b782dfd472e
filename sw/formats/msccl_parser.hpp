// Turns MSCCL's XML into a listing.
#pragma once

#include <cstdint>

#include "model/core/warnings.hpp"
#include "sw/formats/msccl_listing.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats::msccl {

struct Parsed {
  /// In place, if the file declares that.
  Listing listing;
  bool also_out_of_place = false;
  /// The messages that a connection holds under the file's protocol.
  std::uint32_t room = 0;
};

/// Throws `BadInput`, with the line, if the file is not a program. Warns, once for each kind, of
/// what a runtime's parser would refuse, misread or pass over.
Parsed parse(const TextFile& file, Warnings& warnings);

}  // namespace weft::formats::msccl
