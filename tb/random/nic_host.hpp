// Random commands and register accesses for a NIC rate limiter.
#pragma once

#include <cstdint>
#include <vector>

#include "tb/random/axi_lite_host.hpp"
#include "tb/random/nic_scoreboard.hpp"

namespace weft::tb {

/// Runs one command at a time, and tells the scoreboard of each.
class RandomNicHost {
 public:
  RandomNicHost(std::uint64_t seed, const nic::Config& config, const nic::Clock& clock,
                NicScoreboard& scoreboard);

  /// The flows that the run uses.
  [[nodiscard]] const std::vector<std::uint16_t>& working_set() const { return working_set_; }
  /// A flow number of any kind: one that is not used, does not exist, or is nearly one in use.
  std::uint16_t stray_flow();

  void new_phase();
  /// Starts no more commands of its own.
  void wind_down() { activity_per_mille_ = 0; }
  /// These two need `done()`.
  void close(std::uint16_t flow) { run({nic::Operation::kCloseFlow, flow}); }
  void audit() { run({nic::Operation::kCapture}); }

  [[nodiscard]] bool done() const { return bus_.done(); }
  [[nodiscard]] std::uint64_t commands() const { return commands_; }
  void drive(const AxiLiteOutputs& block, AxiLiteInputs& host);

 private:
  bool is_wild() { return rng_.percent(wildness_); }
  std::uint32_t wild_word();
  std::uint16_t some_job();
  /// Writes `sensible`, or now and then any value. Returns what it wrote.
  std::uint32_t write(std::uint32_t offset, std::uint32_t sensible);

  void act();
  void set_up_flow(nic::Operation operation, std::uint16_t flow);
  void set_job();
  void apply();
  void stray_access();

  void run(const NicCommand& command);
  void poll(const NicCommand& command, bool overrun, unsigned polls);
  void read_results(const NicCommand& command);

  Rng rng_;
  nic::Config config_;
  std::uint64_t period_ps_;
  NicScoreboard& scoreboard_;
  AxiLiteHost bus_;
  std::vector<std::uint16_t> working_set_;
  unsigned activity_per_mille_ = 0;
  unsigned wildness_ = 0;
  /// How far a packet's time may lie above a cycle, in bits.
  unsigned slowness_ = 0;
  std::uint64_t commands_ = 0;
  nic::Counters shown_{};
};

}  // namespace weft::tb
