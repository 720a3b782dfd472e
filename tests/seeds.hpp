// The seeds of a random test.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace weft {

/// From 1 to `count`. For a long run, WEFT_FIRST_SEED and WEFT_SEEDS give another start and count.
inline std::vector<std::uint64_t> seeds(std::uint64_t count) {
  const auto from_environment = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* const text = std::getenv(name);
    return text == nullptr ? otherwise : std::stoull(text);
  };
  const std::uint64_t first = from_environment("WEFT_FIRST_SEED", 1);
  std::vector<std::uint64_t> all(from_environment("WEFT_SEEDS", count));
  std::iota(all.begin(), all.end(), first);
  fmt::print("{} seeds from {}\n", all.size(), first);  // The sign-off counts them.
  return all;
}

}  // namespace weft
