#include "sw/experiments/meter.hpp"

#include "model/core/amounts.hpp"

namespace weft::experiments {

Meter::Meter(const ClusterSetup& setup, const Plan& plan, bool ideal, Progress progress)
    : progress_(std::move(progress)) {
  for (const cluster::Job& job : plan.jobs) {
    const workload::Workload& own = job.workload;
    double steps = 0;
    for (const workload::Exchange& exchange : own.exchanges) {
      steps += runs_by_message(plan, exchange)
                   ? static_cast<double>(exchange.algorithm->tally().steps)
                   : 0;
    }
    const double stores = plan.flows_only ? 0 : bytes_sent(own) / real(setup.racks.pod.store_size);
    const double rest = kStep * steps + static_cast<double>(own.nodes());
    all_ += own.iterations * (stores + rest + (ideal ? kFreeStore * stores + rest : 0));
    all_ += own.in_step() ? kStep * steps : 0;
    for (const Bytes extent : own.extents) {
      all_ +=
          plan.flows_only
              ? 0
              : kSetUp * (ratio(extent, page_bytes(setup.racks.page_size)) + plan.gpus_per_rack);
    }
  }
}

}  // namespace weft::experiments
