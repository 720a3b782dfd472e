// What a listing does on GPUs, by the sources of Microsoft's MSCCL and of its executor in RCCL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sw/formats/msccl_listing.hpp"

namespace weft::formats::msccl {

/// The messages that a connection holds. It has 8 slots, and a message of Simple takes 4.
inline constexpr std::uint32_t kRoomOfSimple = 2;
inline constexpr std::uint32_t kRoomOfLowLatency = 8;

/// A line for each limit on its size that the listing passes.
std::vector<std::string> limits_passed(const Listing& listing);

/// Makes each step wait for the one whose signal releases it on a GPU. Throws `CheckFailed` if none
/// does, or if a GPU would do something else than the steps say. `named` has the same steps, has
/// passed `validate`, and gives their origins.
void follow_runtime(Listing& listing, const collective::Program& named);

/// A send that waits for ever if each connection holds `room` messages and each step is one.
std::optional<collective::StepId> stalled_send(const Listing& listing, std::uint32_t room);

}  // namespace weft::formats::msccl
