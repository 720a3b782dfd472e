// Carries one job's transfers, inside a rack or between racks, and accounts for their time.
#pragma once

#include <map>

#include "model/cluster/cluster.hpp"
#include "model/cluster/job.hpp"
#include "model/cluster/result.hpp"

namespace weft::cluster {

/// Its routes join the job's ranks. A transfer between racks has left once the NIC has been rung
/// for it, and lands at the addresses that the receiver's page table gives.
class JobTransport final : public Transport {
 public:
  /// It adds the bytes that it carries to `result`.
  JobTransport(Cluster& cluster, const Job& job, JobResult& result);

  void send(Transfer transfer) override;

  /// Adds the time until now to the last account that was given, and goes on with this one, if any.
  void charge_to(CollectiveTime* account);
  /// Something starts on its way between two racks, or has landed.
  void begin_crossing(Itinerary::Crossing& crossing, Bytes size);
  void end_crossing(const Itinerary::Crossing& crossing);
  void begin_iteration();
  void end_iteration();

 private:
  void note(Transfer& transfer);
  void land(Transfer transfer) const;

  Cluster& cluster_;
  const Job& job_;
  JobResult& result_;
  Itinerary* itinerary_;  ///< With circuits.
  /// Transfers; never 0. Without circuits, all count under one pair.
  std::map<RackPair, std::uint64_t> under_way_;
  CollectiveTime* account_ = nullptr;
  Picoseconds charged_until_;
};

}  // namespace weft::cluster
