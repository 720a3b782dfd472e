// The host's driver for the queue pairs of weft_nic_roce.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sw/driver/nic_driver.hpp"

namespace weft::driver {

/// An IPv6 address, or an IPv4 address as a GID holds it.
using IpAddress = std::array<std::uint8_t, 16>;

constexpr IpAddress ipv4_address(const std::array<std::uint8_t, 4>& bytes) {
  return {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, bytes[0], bytes[1], bytes[2], bytes[3]};
}

inline constexpr Range kRoceTimeoutRange{kMicrosecond, kMillisecond * 134};

struct QueuePair {
  IpAddress remote_address{};
  std::uint32_t remote_number = 0;  ///< What sent frames carry, in 24 bits.
  std::uint32_t local_number = 0;   ///< What received frames carry.
  /// It is told to stop when this much waits, or as much as is free in the buffer.
  std::optional<Bytes> share;
};

/// Each wraps. docs/reference/nic-roce-registers.md says what they count.
struct RoceCounters {
  std::uint32_t paced = 0;
  std::uint32_t passed = 0;
  std::uint32_t malformed_sent = 0;
  std::uint32_t too_long = 0;
  std::uint32_t flushed = 0;
  std::uint32_t rewinds = 0;
  std::uint32_t unrecorded = 0;
  std::uint32_t timeouts = 0;
  std::uint32_t acks = 0;
  std::uint32_t sequence_naks = 0;
  std::uint32_t other_naks = 0;
  std::uint32_t cnps = 0;
  std::uint32_t unknown = 0;
  std::uint32_t missed = 0;
  std::uint32_t malformed_received = 0;

  friend bool operator==(const RoceCounters&, const RoceCounters&) = default;
};

/// Errors are as `NicDriver`'s. A queue pair has the number of its flow.
class RoceDriver {
 public:
  /// `bus` leads to the port `qp_csr`, and `nic` drives the port `csr`. Both are kept.
  RoceDriver(RegisterBus& bus, NicDriver& nic,
             std::uint64_t poll_limit = NicDriver::kDefaultPollLimit);

  [[nodiscard]] unsigned queue_pairs() const { return queue_pairs_; }
  [[nodiscard]] Bytes buffer() const { return buffer_; }

  /// Takes over a top that another driver has used: closes every queue pair, and resets `nic`.
  void reset();

  void set_timeout(Picoseconds timeout);

  /// Opens the flow too. Throws `BadInput`, and leaves both closed, if an open queue pair has the
  /// same address and either of the numbers.
  void open(FlowId id, const QueuePair& pair, const FlowSettings& flow);
  /// Drops the frames that wait, and closes the flow.
  void close(FlowId id);

  /// They are read one after another.
  [[nodiscard]] RoceCounters counters();

 private:
  enum class Operation : std::uint8_t { kOpen, kClose };

  /// Returns the status register.
  std::uint32_t wait_until_free();
  /// Returns false if it was refused.
  bool attempt(Operation operation, FlowId id);

  RegisterBus& bus_;
  NicDriver& nic_;
  std::uint64_t poll_limit_;
  unsigned queue_pairs_ = 0;
  Bytes buffer_;
};

}  // namespace weft::driver
