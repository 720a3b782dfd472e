// The host's driver for one NIC rate limiter: the model, the RTL or a memory-mapped FPGA.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/core/register_bus.hpp"
#include "model/nic/commands.hpp"
#include "sw/driver/nic_settings.hpp"

namespace weft::driver {

/// The block counts a job's times in these, modulo 2^32.
inline constexpr Picoseconds kJobTick{1'024'000};

struct FlowState {
  nic::Protocol protocol = nic::Protocol::kFixed;
  unsigned priority = 0;
  double alpha = 0;
  /// In packets, for a protocol with a window that changes; else 0.
  double window = 0;
  double threshold = 0;
  /// DCQCN's R_C and R_T; else 0.
  BitsPerSecond rate;
  BitsPerSecond target_rate;
  /// Each stops at 2^32 − 1.
  Bytes backlog;
  Bytes flight;
};

struct JobState {
  double factor = 0;
  unsigned active_flows = 0;
  Bytes bytes;  ///< Acknowledged in this phase.
  Bytes max_bytes;
  Picoseconds max_gap;
  std::uint32_t phases = 0;
  std::uint32_t iterations = 0;
  std::uint32_t iteration_start_ticks = 0;  ///< In `kJobTick`.
};

/// In the hardware each is 48 bits wide and wraps.
struct NicCounters {
  std::uint64_t grants = 0;
  std::uint64_t granted_bytes = 0;
  std::uint64_t doorbells = 0;
  std::uint64_t refused_doorbells = 0;
  std::uint64_t acks = 0;
  std::uint64_t marked_acks = 0;
  std::uint64_t cnps = 0;
  std::uint64_t losses = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t ignored_feedback = 0;
  std::uint64_t cuts = 0;

  NicCounters& operator+=(const NicCounters& other);
  friend bool operator==(const NicCounters&, const NicCounters&) = default;
};

/// In the order of the `counter` registers, and of `nic::kCounterNames`.
inline constexpr std::array kNicCounters{&NicCounters::grants,    &NicCounters::granted_bytes,
                                         &NicCounters::doorbells, &NicCounters::refused_doorbells,
                                         &NicCounters::acks,      &NicCounters::marked_acks,
                                         &NicCounters::cnps,      &NicCounters::losses,
                                         &NicCounters::timeouts,  &NicCounters::ignored_feedback,
                                         &NicCounters::cuts};

/// A call returns when the block has carried it out. Doorbells and feedback wait meanwhile.
///
/// An argument that the block cannot take throws `BadInput` before anything is written. A command
/// that the block refuses, or a wait that outlasts the poll limit, throws `CheckFailed`.
///
/// The driver remembers which flows it opened. It must be the block's only driver, and starts from
/// the state after reset, in which every constant is 0: `apply` a profile first.
class NicDriver {
 public:
  static constexpr std::uint64_t kDefaultPollLimit = 100'000;

  /// Throws `CheckFailed` unless the bus leads to a NIC rate limiter whose major version is known.
  /// `poll_limit` is the most reads of the status register in one wait.
  explicit NicDriver(RegisterBus& bus, std::uint64_t poll_limit = kDefaultPollLimit);

  /// The sizes that the block reports.
  [[nodiscard]] const nic::Config& config() const { return config_; }

  /// Takes over a block that another driver has used: closes every flow, and clears every job and
  /// counter.
  void reset();

  /// All constants change at one instant.
  void apply(const NicProfile& profile);

  void open_flow(FlowId id, const FlowSettings& flow);
  void limit_flow(FlowId id, const FlowLimit& limit);
  void close_flow(FlowId id);
  [[nodiscard]] FlowState read_flow(FlowId id);

  /// Keeps what the block has learnt about the job.
  void set_job(JobId id, const JobSettings& job);
  /// Forgets that too, and turns MLCC off.
  void clear_job(JobId id);
  [[nodiscard]] JobState read_job(JobId id);

  /// All counters at one instant.
  [[nodiscard]] NicCounters capture_counters();
  /// The same, and restarts them from 0 at that instant, so that no event is lost.
  [[nodiscard]] NicCounters capture_and_clear_counters();

 private:
  [[nodiscard]] unsigned index_of(FlowId id, bool open) const;
  [[nodiscard]] unsigned index_of(JobId id) const;
  void write_limit(const FlowLimit& limit, Bytes packet);
  /// Returns the status register.
  std::uint32_t wait_until_free();
  std::uint32_t attempt(nic::Operation operation, unsigned index);
  void run(nic::Operation operation, unsigned index = 0);
  NicCounters read_counters(nic::Operation capture);

  RegisterBus& bus_;
  std::uint64_t poll_limit_;
  nic::Config config_;
  /// Of each flow; 0 if it is closed.
  std::vector<std::uint16_t> packet_sizes_;
};

}  // namespace weft::driver
