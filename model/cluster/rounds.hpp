// Plays an exchange at flow fidelity a round at a time, not a message at a time.
#pragma once

#include <memory>
#include <vector>

#include "model/cluster/job_transport.hpp"
#include "model/transport/flow/network.hpp"
#include "model/transport/flow/racks.hpp"

namespace weft::cluster {

/// An exchange's rounds on the links of its GPUs. It outlives those who play it.
class Script {
 public:
  struct Load {
    flow::Racks::Batch in_racks;
    flow::Network::Batch between_racks;
    flow::Racks::Batch through_mmus;  ///< What has come from other racks.
    double rack_bytes = 0;
    double fabric_bytes = 0;
  };

  Script(Cluster& cluster, const Job& job, const workload::Exchange& exchange);

  [[nodiscard]] const std::vector<collective::Round>& rounds() const { return rounds_; }
  /// It is valid until that of another round is asked for.
  const Load& load(std::size_t round);

 private:
  void add(const collective::Round& round, std::span<const std::uint32_t> gpus, Load& load);
  void add_arrivals(const collective::Round& round, std::span<const std::uint32_t> gpus);

  Cluster& cluster_;
  const workload::Exchange& exchange_;
  std::vector<collective::Round> rounds_;
  std::vector<std::vector<std::uint32_t>> groups_;  ///< The GPUs of all that run it side by side.
  /// In a folded workload, the two GPUs whose links in the racks stand for all.
  std::optional<Route> folded_onto_;
  std::vector<std::optional<Load>> loads_;  ///< Kept for a library's calls, which repeat.
};

/// A round is one flow inside the racks and one between them. The next starts when both have
/// landed and the ranks have done their local work.
class Rounds {
 public:
  /// It calls `on_done` from an event, as its last act.
  Rounds(Cluster& cluster, JobTransport& transport, JobResult& result,
         const workload::Exchange& exchange, std::shared_ptr<Script> script,
         EventQueue::Action on_done);

  void start();

 private:
  void play_next();
  void on_landed();
  [[nodiscard]] Picoseconds after_landing(const collective::Round& round, const Script::Load& load,
                                          std::uint64_t repeats) const;
  bool launch_in_racks(const flow::Racks::Batch& batch, std::uint64_t repeats);

  Cluster& cluster_;
  JobTransport& transport_;
  JobResult& result_;
  const workload::Exchange& exchange_;
  std::shared_ptr<Script> script_;
  EventQueue::Action on_done_;
  std::size_t round_ = 0;
  std::uint64_t played_ = 0;  ///< Of its repeats.
  unsigned under_way_ = 0;
  Picoseconds delay_;
  std::vector<Itinerary::Crossing> crossings_;
};

}  // namespace weft::cluster
