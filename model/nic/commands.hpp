// The numbers of the NIC rate limiter's commands and counters.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft::nic {

/// As `command.operation` numbers them.
enum class Operation : std::uint8_t {
  kOpenFlow,
  kLimitFlow,
  kCloseFlow,
  kReadFlow,
  kSetJob,
  kClearJob,
  kReadJob,
  kApply,
  kCapture,
  kCaptureAndClear,
};

/// An index into the `counter` registers.
enum Counter : std::uint8_t {
  kGrants,
  kGrantedBytes,
  kDoorbells,
  kRefusedDoorbells,
  kAcks,
  kMarkedAcks,
  kCnps,
  kLosses,
  kTimeouts,
  kIgnoredFeedback,
  kCuts,
};

inline constexpr std::array<std::string_view, 11> kCounterNames{
    "grants", "granted_bytes", "doorbells", "refused_doorbells", "acks", "marked_acks",
    "cnps",   "losses",        "timeouts",  "ignored_feedback",  "cuts"};

using Counters = std::array<std::uint64_t, kCounterNames.size()>;

}  // namespace weft::nic
