// The racks of a whole pod, and which of their GPUs each job takes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/cluster/job.hpp"
#include "model/workload/training.hpp"

namespace weft::cluster {

struct Settings {
  std::uint32_t racks = declare(&racks, "racks", 3, workload::kRacksRange,
                                "On circuits, each is one port of the switches.");
  std::uint32_t gpus_per_rack = declare(&gpus_per_rack, "gpus_per_rack", 4, workload::kGpusRange,
                                        "Each has a Link MMU and a NIC rate limiter.");
  /// In the order of their names, they take the first free GPUs of each of their racks.
  std::map<std::string, workload::JobSettings> jobs;

  [[nodiscard]] std::uint32_t gpus() const { return racks * gpus_per_rack; }
};

/// Throws `BadInput`, naming the setting and what is allowed.
std::vector<Job> place_jobs(const Settings& settings, const workload::Surroundings& surroundings);

}  // namespace weft::cluster
