// Plays a large collective at flow fidelity: a round at a time, not a message at a time.
#pragma once

#include <vector>

#include "model/cluster/job_transport.hpp"

namespace weft::cluster {

/// A round is one flow inside the racks and one between them. The next starts when both have
/// landed and the ranks have done their local work.
class Rounds {
 public:
  /// `gpus` are those of the algorithm's ranks. It calls `on_done` from an event, as its last act.
  Rounds(Cluster& cluster, JobTransport& transport, JobResult& result,
         const workload::Exchange& exchange, std::vector<std::uint32_t> gpus,
         EventQueue::Action on_done);

  void play_next();

 private:
  struct Sent {
    double in_racks = 0;
    double between_racks = 0;
  };

  Sent gather(const collective::Round& round);
  void pass_link_mmus(const collective::Round& round, std::uint64_t repeats,
                      EventQueue::Action then);
  bool launch_in_racks(std::uint64_t repeats, EventQueue::Action then);

  Cluster& cluster_;
  JobTransport& transport_;
  JobResult& result_;
  Bytes size_;
  std::vector<collective::Round> rounds_;
  std::vector<std::uint32_t> gpus_;
  EventQueue::Action on_done_;
  std::size_t next_ = 0;
};

}  // namespace weft::cluster
