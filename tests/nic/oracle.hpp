// Each protocol's equations in `double`, from its RFC or paper. Windows are in packets, rates in
// b/s and times in ns.
#pragma once

#include <optional>

#include "model/nic/port.hpp"
#include "sw/driver/nic_settings.hpp"

namespace weft::nic_test {

struct OracleEvent {
  nic::FeedbackKind kind = nic::FeedbackKind::kAck;
  double time = 0;
  double packets = 0;
  double flight = 0;  ///< In packets, before the event.
  double delay = 0;
  bool ecn = false;
  double progress = 0;  ///< r, with this event.
  unsigned active_flows = 1;
};

/// A job's priority before it is rounded down and kept to 0 to 7. Its phase of `size` bytes has
/// lasted `elapsed`.
double oracle_rank(const driver::NicProfile& profile, double size, double acknowledged,
                   double elapsed);

/// Reno (RFC 5681), Cubic (RFC 9438), DCTCP (RFC 8257) and Swift, for a flow that its window always
/// limits. As in Linux, Cubic takes the larger of its two regions' results.
class WindowOracle {
 public:
  WindowOracle(nic::Protocol protocol, const driver::NicProfile& profile,
               const driver::JobSettings& job);

  void take(const OracleEvent& event);

  double window;
  double threshold;
  double alpha = 1;

 private:
  void reduce(const OracleEvent& event);
  void increase(const OracleEvent& event);
  void increase_cubic(const OracleEvent& event);
  void observe_marks(const OracleEvent& event);

  nic::Protocol protocol_;
  driver::NicProfile profile_;
  driver::JobSettings job_;
  /// Sequence numbers, in packets.
  double acknowledged_ = 0;
  double recover_ = 0;
  double window_end_ = 0;

  double packets_seen_ = 0;
  double packets_marked_ = 0;

  std::optional<double> epoch_;
  double w_max_ = 0;
  double w_est_ = 0;
  double k_ = 0;
};

/// DCQCN (Zhu and others, SIGCOMM 2015) or ML-DCQCN. It visits every expiry of its timers.
class DcqcnOracle {
 public:
  DcqcnOracle(const driver::NicProfile& profile, const driver::JobSettings& job, double start,
              double packet_bytes);

  void take(const OracleEvent& event);

  double rate;
  double target;
  /// As it was just after the last cut.
  double alpha = 1;

 private:
  void increase(double factor);

  driver::NicProfile profile_;
  driver::JobSettings job_;
  double packet_bytes_;
  double last_cut_;
  double bytes_ = 0;
  unsigned timer_stage_ = 0;
  unsigned byte_stage_ = 0;
};

}  // namespace weft::nic_test
