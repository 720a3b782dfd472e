#include "model/cluster/placement.hpp"

#include <fmt/format.h>

#include <numeric>

#include "model/core/errors.hpp"

namespace weft::cluster {
namespace {

/// Ranks count through one rack and then the next. `taken` counts the GPUs of each rack that other
/// jobs have.
std::vector<std::uint32_t> place(const std::string& name, const workload::JobSettings& job,
                                 const Settings& pod, std::vector<std::uint32_t>& taken) {
  check_declared(job, name);
  check_range(fmt::format("job.{}.gpus_per_rack", name), job.gpus_per_rack, {1, pod.gpus_per_rack});
  std::vector<std::uint32_t> racks = job.rack_ids;
  if (racks.empty()) {
    racks.resize(pod.racks);
    std::iota(racks.begin(), racks.end(), 0);
  }
  std::vector<bool> named(pod.racks);
  std::vector<std::uint32_t> gpus;
  for (const std::uint32_t rack : racks) {
    if (rack >= pod.racks || named[rack]) {
      throw BadInput(fmt::format("job.{}.rack_ids names rack {}{}; allowed: 0 to {}, each once",
                                 name, rack, rack < pod.racks ? " twice" : "", pod.racks - 1));
    }
    named[rack] = true;
    const auto placed = static_cast<std::uint32_t>(gpus.size());
    const std::uint32_t wanted = std::min(job.gpus_per_rack, job.gpus.value_or(~0U) - placed);
    if (taken[rack] + wanted > pod.gpus_per_rack) {
      if (job.gpus) {
        continue;
      }
      throw BadInput(fmt::format(
          "job.{}.gpus_per_rack is {}, and other jobs leave {} of the {} GPUs in rack {}; allowed: "
          "a GPU for one job only, so raise gpus_per_rack",
          name, job.gpus_per_rack, pod.gpus_per_rack - taken[rack], pod.gpus_per_rack, rack));
    }
    for (std::uint32_t n = 0; n < wanted; ++n) {
      gpus.push_back(rack * pod.gpus_per_rack + taken[rack]++);
    }
  }
  if (gpus.size() < job.gpus.value_or(0)) {
    throw BadInput(
        fmt::format("job.{}.gpus is {}, and at {} in each its racks have room for {}; allowed: as "
                    "many, so raise racks",
                    name, job.gpus.value_or(0), job.gpus_per_rack, gpus.size()));
  }
  return gpus;
}

}  // namespace

std::vector<Job> place_jobs(const Settings& settings, const workload::Surroundings& surroundings) {
  check_declared(settings);
  check_range("racks times gpus_per_rack", settings.gpus(), workload::kRacksRange);
  if (settings.jobs.empty()) {
    throw BadInput(
        "the pod has no job; allowed: one or more, such as job.mine.allreduce_size=1MiB");
  }
  std::vector<Job> jobs;
  std::vector<std::uint32_t> taken(settings.racks);
  for (const auto& [name, own] : settings.jobs) {
    std::vector<std::uint32_t> gpus = place(name, own, settings, taken);
    const torus::Shape shape = collective::shape_in_racks(gpus, settings.gpus_per_rack);
    jobs.push_back({.name = name,
                    .track = Track{"job " + name},
                    .workload = workload::training({surroundings, name, own, shape}),
                    .gpus = std::move(gpus),
                    .start = own.start,
                    .flow_rate_cap = own.flow_rate_cap});
  }
  return jobs;
}

}  // namespace weft::cluster
