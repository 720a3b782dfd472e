// The NIC rate limiter's ports in C++. The model, the RTL and lockstep all stand behind this
// interface.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/core/axi_lite.hpp"
#include "model/core/block_port.hpp"
#include "model/core/units.hpp"

namespace weft::nic {

inline constexpr unsigned kDelayBits = 28;

struct Doorbell {
  std::uint32_t bytes = 0;
  std::uint16_t flow = 0;
};

enum class FeedbackKind : std::uint8_t { kAck, kCnp, kLoss, kTimeout };

struct Feedback {
  std::uint32_t bytes = 0;     ///< What is no longer in flight: acknowledged, or given up as lost.
  std::uint32_t delay_ns = 0;  ///< An ACK's round trip, in `kDelayBits` bits.
  std::uint16_t flow = 0;
  FeedbackKind kind = FeedbackKind::kAck;
  bool ecn = false;
};

struct Grant {
  std::uint16_t flow = 0;
  std::uint16_t bytes = 0;
  std::uint8_t priority = 0;

  friend bool operator==(const Grant&, const Grant&) = default;
};

/// What drives `time_i`: in cycle n it is `start_ns` + n × `period` in whole nanoseconds, plus
/// every jump so far, modulo 2^32.
struct Clock {
  Picoseconds period{1000};  ///< At most `kLongestPeriod`.
  std::uint32_t start_ns = 0;
};

inline constexpr Picoseconds kLongestPeriod{32000};

/// What the surroundings drive. Values hold until they are changed.
struct Inputs {
  bool doorbell_valid = false;
  bool feedback_valid = false;
  bool grant_ready = false;
  Doorbell doorbell;
  Feedback feedback;
  /// Each cycle that is stepped with this set has its time moved on by so much. Below 2^31.
  std::uint32_t time_jump_ns = 0;
  AxiLiteInputs registers;
};

/// What the block drives. A payload has meaning only while its valid bit is set.
struct Outputs {
  bool doorbell_ready = false;
  bool feedback_ready = false;
  bool grant_valid = false;
  Grant grant;
  AxiLiteOutputs registers;
};

/// `wake_time_o` is never further ahead. Any other value has been reached.
inline constexpr std::uint32_t kLongestSleepNs = 1U << 30U;

/// `idle_o` and `wake_time_o`. The time is 0 unless the block is idle.
struct Rest {
  bool idle = false;
  std::uint32_t wake_time_ns = 0;

  friend bool operator==(const Rest&, const Rest&) = default;
};

/// A line that takes each grant in the first cycle in which it is free. Its times are exact, in
/// parts of a cycle.
struct LineOutlook {
  std::uint64_t parts_in_a_cycle = 1;
  Cycle free_from;
  std::uint64_t parts_beyond = 0;    ///< Of that cycle, which a grant taken in it starts after.
  std::vector<std::uint64_t> costs;  ///< Of a grant, for each flow.
};

struct Outlook : weft::Outlook {
  std::optional<LineOutlook> line;  ///< In place of `grant_ready`.
};

/// One NIC rate limiter, just out of reset. A cycle with no transfer and no jump may be left out.
class Port : public BlockPort<Inputs, Outputs, Outlook> {
 public:
  /// The two outputs that change with time alone, in a cycle that could be stepped next.
  [[nodiscard]] virtual Rest rest(Cycle cycle) const = 0;
};

}  // namespace weft::nic
