// The numbers in docs/blocks/nic-timing.md.
#pragma once

#include <cstdint>

#include "model/core/units.hpp"

namespace weft::nic::golden {

// Admissions.
inline constexpr unsigned kSeats = 24;
inline constexpr Cycles kTransferToAdmission{2};
inline constexpr Cycles kAdmissionToAdmission{2};
inline constexpr Cycles kBusyToAdmission{1};
inline constexpr Cycles kRoomToAdmission{1};

// Events.
inline constexpr Cycles kSpacing{4};
inline constexpr Cycles kHold{40};
inline constexpr Cycles kReturn{44};
inline constexpr Cycles kLatency{80};
inline constexpr Cycles kDrain{88};
inline constexpr Cycles kStartToConstants{1};

// From a pick.
inline constexpr Cycles kPickToPick{2};
inline constexpr Cycles kPickToSlowPick{11};
inline constexpr Cycles kPickToLastMessageSeen{2};
inline constexpr Cycles kPickToSentSeen{7};
inline constexpr Cycles kPickToMove{7};
inline constexpr Cycles kPickToRelease{8};
inline constexpr Cycles kPickToOffer{9};

inline constexpr Cycles kTransferToLead{2};
inline constexpr Cycles kMessageToMove{3};
inline constexpr Cycles kMoveToReadySeen{4};
inline constexpr Cycles kTimeToTick{2};

// Idle.
inline constexpr Cycles kQuietBeforeIdle{16};
inline constexpr Cycles kTimeToWakeTime{5};
inline constexpr Cycles kWatchedToWakeTime{2};
inline constexpr unsigned kUnwatchedSlotBits = 30;

inline constexpr unsigned kPlaces = 512;
/// From this lead on, in bytes, picks are slow; and from the next there are none.
inline constexpr unsigned kLongLead = 12'288;
inline constexpr unsigned kFullLead = 24'576;
inline constexpr unsigned kLevels = 21;
inline constexpr unsigned kHighestWakeLevel = 14;
inline constexpr unsigned kWaitingLists = 9;
inline constexpr unsigned kOverdueAge = 7;

/// Bit l stands for level l.
using LevelMask = std::uint32_t;

/// A slot of `level` lasts 2 to the power of this, in nanoseconds.
constexpr unsigned slot_bits(unsigned level) { return level + 5; }

/// `cycle` + `delay`, where never stays never.
constexpr Cycle after(Cycle cycle, Cycles delay) {
  return cycle == kNever ? kNever : cycle + delay;
}

}  // namespace weft::nic::golden
