// Checks a NIC rate limiter from its ports alone, without knowing when it should act.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "model/nic/commands.hpp"
#include "model/nic/config.hpp"
#include "model/nic/port.hpp"

namespace weft::tb {

/// A cycle, and the time in it. The time does not wrap.
struct Instant {
  Cycle cycle;
  std::int64_t ns = 0;
};

/// The bits of a job's mode that take something out of its flows' own settings.
struct NicJobMode {
  bool paces_window = false;
  bool priorities = false;
};

/// A command, with the operands that the scoreboard needs.
struct NicCommand {
  nic::Operation operation{};
  std::uint16_t index = 0;
  nic::Protocol protocol{};
  unsigned job = 0;
  unsigned packet = 0;
  unsigned overhead = 0;
  unsigned priority = 0;
  std::uint64_t pace = 0;
  std::uint64_t burst = 0;
  std::uint32_t credit = 0;
  NicJobMode mode;
};

/// Every check throws `CheckFailed`.
class NicScoreboard {
 public:
  struct Flow {
    bool open = false;
    NicCommand settings;     ///< Its `credit` is the largest since the flow was opened.
    std::uint64_t rung = 0;  ///< With any doorbell that was refused for its size.
    std::uint64_t granted = 0;
    /// Every bit that its job has had since `changed`.
    NicJobMode mode;
    /// Since the last command. A doorbell that is too large may take them with it.
    std::uint64_t mergeable_doorbells = 0;
    /// Grants that were picked before this may have had other settings.
    Cycle changed;
    /// Surely in no list, so that its next doorbell wakes it.
    bool released = false;
    /// Lower bounds on the scheduler's `floor` and `next`.
    std::int64_t floor = kLongAgo;
    std::int64_t next = kLongAgo;
    std::uint64_t next_fraction = 0;

    [[nodiscard]] std::uint64_t backlog() const { return open ? rung - granted : 0; }
  };

  explicit NicScoreboard(const nic::Config& config) : config_(config) {}

  /// Sees a cycle's wires. A cycle without a transfer may be left out.
  void observe(Instant now, const nic::Inputs& in, const nic::Outputs& out);

  /// The host is about to write a command.
  void prepare() { before_command_ = seen_; }
  /// The block has accepted the command, and has admitted no arrival since.
  void begin(const NicCommand& command);
  /// The host has seen `status.busy` low.
  void end(bool refused);
  /// What the command, a capture, has shown.
  void check_counters(const nic::Counters& shown);
  /// Everything that was rung has been granted, and every list has had the time to empty.
  void drained();

  /// Every flow that was ever opened.
  [[nodiscard]] const std::map<std::uint16_t, Flow>& flows() const { return flows_; }
  /// The flow, if it is open.
  [[nodiscard]] const Flow* find(std::uint16_t id) const;
  /// False while a grant from before the flow was closed may still come.
  [[nodiscard]] bool may_open(std::uint16_t id) const;
  /// As of the last capture, with all that was cleared.
  [[nodiscard]] const nic::Counters& counters() const { return totals_; }

 private:
  static constexpr std::int64_t kLongAgo = -(std::int64_t{1} << 62U);
  /// Two in each of the 512 places.
  static constexpr unsigned kMostWaitingGrants = 1024;
  static constexpr unsigned kFullLead = 24'576;
  /// So many grants before the next may be too recent to count in the lead of its pick: four pairs,
  /// and the first of its own.
  static constexpr unsigned kUncounted = 9;
  static constexpr unsigned kPickToOffer = 9;

  struct Transfer {
    Instant when;
    unsigned bytes = 0;
  };

  template <typename... Values>
  void require(bool condition, const char* complaint, const Values&... values) const;
  [[nodiscard]] bool is_refused(const NicCommand& command) const;
  void set_mode(unsigned job, NicJobMode mode);
  void admit(const nic::Doorbell& doorbell, std::int64_t ns);
  void admit(const nic::Feedback& feedback);
  void take(const nic::Grant& grant);
  void note_transfer(unsigned bytes);
  void check_pace(const nic::Grant& grant, Flow& flow) const;

  nic::Config config_;
  std::map<std::uint16_t, Flow> flows_;
  std::map<unsigned, NicJobMode> jobs_;
  std::uint32_t credit_ = 0;

  Instant now_;
  /// Every grant to come was picked at this instant or later.
  Instant horizon_;
  std::uint64_t observed_ = 0;
  std::array<Instant, kPickToOffer> recent_{};
  /// The last transfers, which the next grant's pick need not have waited for.
  std::deque<Transfer> transfers_;
  unsigned counted_bytes_ = 0;  ///< Of all those but the last `kUncounted`.

  std::optional<nic::Doorbell> doorbell_;
  std::int64_t doorbell_ns_ = 0;
  std::optional<nic::Feedback> feedback_;
  std::optional<nic::Grant> waiting_grant_;

  NicCommand command_;
  bool must_refuse_ = false;
  /// What the ports have shown, and the doorbells among it that may have been too large.
  nic::Counters seen_{};
  std::uint64_t doubtful_doorbells_ = 0;
  /// Bounds for the capture that is running.
  nic::Counters before_command_{};
  nic::Counters least_{};
  nic::Counters most_{};
  nic::Counters cleared_{};
  nic::Counters totals_{};
};

}  // namespace weft::tb
