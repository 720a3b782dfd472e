// The two tables that `weft translate` reads.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "model/core/units.hpp"
#include "model/core/warnings.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

struct Access {
  NetworkAddress address;
  bool write = false;

  friend bool operator==(const Access&, const Access&) = default;
};

/// The 64-bit words of a memory that is zero elsewhere.
using MemoryWords = std::map<SystemAddress, std::uint64_t>;

/// Columns `address` and `access`, which is `read` or `write`.
std::vector<Access> read_requests(const TextFile& file, Warnings& warnings);

/// Columns `address` and `value`. An address may come twice only with the same value.
MemoryWords read_memory(const TextFile& file, Warnings& warnings);

}  // namespace weft::formats
