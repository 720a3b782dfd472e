// What every driver checks first. All register maps start with a type word and a version word.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "model/core/errors.hpp"
#include "model/core/register_bus.hpp"

namespace weft::driver {

/// Throws `CheckFailed` unless the block has this type, and this version's major part.
inline void identify(RegisterBus& bus, std::string_view block, std::uint32_t type,
                     std::uint32_t version, std::uint32_t base = 0) {
  constexpr std::uint32_t kTypeOffset = 0;
  constexpr std::uint32_t kVersionOffset = 4;
  constexpr RegisterField kMajor{16, 16};

  const std::uint32_t found = bus.read(base + kTypeOffset);
  if (found != type) {
    throw CheckFailed(
        fmt::format("the block's type word is {:#010x}; a {}'s is {:#010x}", found, block, type));
  }
  const std::uint32_t major = kMajor.get(bus.read(base + kVersionOffset));
  if (major != kMajor.get(version)) {
    throw CheckFailed(fmt::format("the {}'s major version is {}; this driver knows {}", block,
                                  major, kMajor.get(version)));
  }
}

}  // namespace weft::driver
