#include <zlib.h>

#include "sw/formats/inputs.hpp"

namespace weft::formats {

std::uint32_t checksum(std::string_view bytes, std::uint32_t before) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return bytes.empty() ? before : static_cast<std::uint32_t>(crc32_z(before, data, bytes.size()));
}

}  // namespace weft::formats
