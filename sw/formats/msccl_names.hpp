// What MSCCL's XML calls steps and buffers.
#pragma once

#include <array>
#include <string_view>

#include "model/collective/program.hpp"

namespace weft::formats {

/// In the order of `collective::Action`, up to the puts, which MSCCL lacks.
inline constexpr std::array<std::string_view, 9> kTypeNames{"nop", "cpy", "re",   "s",  "r",
                                                            "rcs", "rrc", "rrcs", "rrs"};
static_assert(kTypeNames.size() == static_cast<std::size_t>(collective::Action::kPut));

/// The `coll` of a program that does not say what it computes.
inline constexpr std::string_view kCustom = "custom";

/// In the order of `collective::Buffer`.
inline constexpr std::array<std::string_view, 3> kBufferLetters{"i", "o", "s"};

}  // namespace weft::formats
