// One training job: it computes, exchanges, reduces and writes a checkpoint, again and again.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/cluster/job_carrier.hpp"
#include "model/cluster/plan.hpp"
#include "model/fabric/data_check.hpp"
#include "model/fabric/executor.hpp"

namespace weft::cluster {

/// All of its GPUs finish one phase before any starts the next. Each collective gets new inputs,
/// and its outputs are checked as it ends: a wrong one throws `CheckFailed` from that event.
class Job {
 public:
  struct Surroundings {
    Cluster& cluster;
    const fabric::PodSettings& rack;
    const Flows& flows;
    std::span<fabric::GpuMemory* const> memories;  ///< Of each GPU of the cluster.
    bool moves_data;
    std::uint64_t seed;
    Picoseconds origin;  ///< From which times count. It is not in the past.
  };

  Job(const JobPlan& plan, const Surroundings& surroundings);

  [[nodiscard]] bool finished() const {
    return result_.iterations.size() == plan_.settings.iterations;
  }
  /// From 0 to 1.
  [[nodiscard]] double progress() const;
  [[nodiscard]] const JobResult& result() const { return result_; }

 private:
  enum class Phase : std::uint8_t { kCompute, kAllToAll, kAllReduce, kCheckpoint, kOver };

  [[nodiscard]] Picoseconds now() const { return world_.cluster.events().now(); }
  void begin(Phase phase);
  void begin_next();
  void communicate(const std::optional<CollectivePlan>& collective, CollectiveTime& account);
  void check_collective();
  void write_checkpoint();
  void end_iteration();

  const JobPlan& plan_;
  Surroundings world_;
  JobResult result_;
  JobCarrier carrier_;
  fabric::GroupCarrier ranks_;
  std::vector<fabric::GpuMemory*> memories_;  ///< Of each rank, if data moves.
  Phase phase_ = Phase::kCompute;
  Picoseconds phase_start_;
  Picoseconds iteration_start_;
  std::size_t busy_ranks_ = 0;
  std::optional<fabric::Executor> executor_;
  std::optional<fabric::DataCheck> data_;
};

}  // namespace weft::cluster
