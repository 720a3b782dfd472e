// How each block's ports lie in the board's words. docs/reference/board-registers.md has the
// tables.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/mmu/port.hpp"
#include "model/nic/port.hpp"
#include "model/ocs/port.hpp"

namespace weft::board {

enum class Block : std::uint8_t { kMmu, kNic, kOcs };

constexpr std::string_view name_of(Block block) {
  constexpr std::array kNames{"Link MMU", "NIC rate limiter", "OCS scheduler"};
  return kNames.at(static_cast<std::size_t>(block));
}

inline constexpr unsigned kLanes = 2;
using Payload = std::array<std::uint32_t, 3>;
using Held = std::array<std::uint32_t, 11>;
using Shown = std::array<std::uint32_t, 13>;

/// Of word 0 of what a block shows.
namespace flag {
inline constexpr unsigned kAwReady = 0;
inline constexpr unsigned kWReady = 1;
inline constexpr unsigned kArReady = 3;
inline constexpr unsigned kLaneReady = 5;  ///< And the next.
inline constexpr unsigned kResult = 7;
}  // namespace flag

/// A block's inputs in one cycle.
struct Driven {
  AxiLiteInputs registers;
  bool reset = false;
  bool accept = false;
  std::array<bool, kLanes> valid{};
  std::array<Payload, kLanes> payload{};
  Held held{};
};

Payload payload_of(const mmu::Request& request);
Payload payload_of(const mmu::TableReply& reply);
Held held_for(const nic::Clock& clock);

Driven driven_by(const mmu::Inputs& in);
/// Without what is held.
Driven driven_by(const nic::Inputs& in);
Driven driven_by(const ocs::Inputs& in);

void unpack(const Shown& words, mmu::Outputs& out);
void unpack(const Shown& words, nic::Outputs& out);
void unpack(const Shown& words, ocs::Outputs& out);

/// A payload is 0 while its valid bit is low.
Shown packed(const mmu::Outputs& out);
Shown packed(const nic::Outputs& out);
Shown packed(const ocs::Outputs& out);

}  // namespace weft::board
