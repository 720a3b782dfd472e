// The flows, the jobs and the counters, and what each event and command does to them.
#pragma once

#include <vector>

#include "model/nic/commands.hpp"
#include "model/nic/golden/event.hpp"
#include "model/nic/golden/flow.hpp"
#include "model/nic/golden/scheduler.hpp"

namespace weft::nic::golden {

/// Each call has the whole effect of an event that starts in `now`. The tables grow only as far as
/// the flows and jobs in use.
class FlowTable {
 public:
  FlowTable(const Config& config, Scheduler& scheduler) : config_(config), scheduler_(scheduler) {}

  void start(Cycle now, const Event& event) {
    if (event.kind == Kind::kDoorbell) {
      ring(now, event);
    } else {
      feed(now, event);
    }
  }
  /// Takes the command from `words`, and shows its results there. False if it is refused.
  bool command(Cycle now, RegisterWords& words);
  /// The effect of an `apply`, which comes after its start.
  void apply(const RegisterWords& words) { constants_ = Constants(words); }

  void count(const Grant& grant) {
    ++counters_[kGrants];
    counters_[kGrantedBytes] += grant.bytes;
  }

 private:
  [[nodiscard]] bool is_open(FlowId id) const { return id < flows_.size() && flows_[id].open; }
  [[nodiscard]] Word time(Cycle now) const { return scheduler_.timebase().time(now); }
  /// Begins an event for an open flow, and returns the `sent` that it sees.
  Word begin(Cycle now, FlowId id);
  void send_message(Cycle now, FlowId id, Word sent);
  Job& job(unsigned index);

  void ring(Cycle now, const Event& doorbell);
  void feed(Cycle now, const Event& feedback);
  void wake(Cycle now, Flow& flow);
  bool open_flow(Cycle now, FlowId id, const RegisterWords& words);
  void close_flow(Cycle now, FlowId id);
  void show_flow(Cycle now, FlowId id, RegisterWords& words);
  void show_counters(RegisterWords& words) const;

  Config config_;
  Scheduler& scheduler_;
  std::vector<Flow> flows_;
  std::vector<Job> jobs_;
  Counters counters_{};
  Constants constants_;
};

}  // namespace weft::nic::golden
