#include "model/cluster/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/circuits/workloads.hpp"
#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "model/torus/plan.hpp"
#include "model/workloads/all_pairs.hpp"
#include "model/workloads/uneven.hpp"

namespace weft::cluster {
namespace {

using workloads::Collective;

std::string key(const JobPlan& job, std::string_view setting) {
  return fmt::format("job.{}.{}", job.name, setting);
}

void validate(const JobPlan& job, const Settings& pod) {
  const JobSettings& own = job.settings;
  check_range(key(job, "gpus_per_rack"), own.gpus_per_rack, {1, pod.gpus_per_rack});
  check_range(key(job, "iterations"), own.iterations, kIterationsRange);
  check_range(key(job, "checkpoint_every"), own.checkpoint_every.peek(), kIterationsRange);
  check_range(key(job, "start"), own.start, kSpanRange);
  check_range(key(job, "compute"), own.compute, kSpanRange);
  check_range(key(job, "alltoall_size"), own.alltoall_size.value_or(Bytes()), kSizeRange);
  check_range(key(job, "allreduce_size"), own.allreduce_size, kSizeRange);
  check_range(key(job, "checkpoint_size"), own.checkpoint_size, kSizeRange);
  for (const std::uint32_t rack : own.rack_ids) {
    if (rack >= pod.racks || std::ranges::count(own.rack_ids, rack) > 1) {
      throw BadInput(fmt::format("{} names rack {}{}; allowed: 0 to {}, each once",
                                 key(job, "rack_ids"), rack, rack < pod.racks ? " twice" : "",
                                 pod.racks - 1));
    }
  }
}

/// `taken` counts the GPUs of each rack that other jobs have.
void place(JobPlan& job, const Settings& pod, std::vector<std::uint32_t>& taken) {
  const std::uint32_t wanted = job.settings.gpus_per_rack;
  for (const std::uint32_t rack : job.settings.rack_ids) {
    if (taken[rack] + wanted > pod.gpus_per_rack) {
      throw BadInput(fmt::format(
          "{} is {}, and other jobs leave {} of the {} GPUs in rack {}; allowed: a GPU for one job "
          "only, so raise gpus_per_rack",
          key(job, "gpus_per_rack"), wanted, pod.gpus_per_rack - taken[rack], pod.gpus_per_rack,
          rack));
    }
    for (std::uint32_t n = 0; n < wanted; ++n) {
      job.gpus.push_back(static_cast<std::uint16_t>(rack * pod.gpus_per_rack + taken[rack]++));
    }
  }
}

void plan_alltoall(JobPlan& job, Bytes page_size, std::uint64_t seed) {
  const JobSettings& own = job.settings;
  if (own.alltoall_size ? *own.alltoall_size == Bytes(0) : !own.shares) {
    return;
  }
  const auto ranks = static_cast<std::uint32_t>(job.gpus.size());
  if (ranks > ocs::kMostPorts) {
    throw BadInput(fmt::format("job {} has an All-to-All on {} GPUs; allowed: at most {}", job.name,
                               ranks, ocs::kMostPorts));
  }
  const ocs::Demand shares =
      own.shares ? *own.shares : ocs::generate(ocs::Workload::kMoe, seed, ranks);
  if (shares.ports() != ranks) {
    throw BadInput(fmt::format("{} has {} rows; allowed: {}, one for each of the job's GPUs",
                               key(job, "alltoall_matrix"), shares.ports(), ranks));
  }
  auto program = std::make_unique<workloads::AllPairs>(Collective::kAllToAll, ranks);
  fabric::Layout layout(
      *program,
      workloads::uneven_sizes(key(job, "alltoall_matrix"), shares.entries(), own.alltoall_size),
      page_size);
  job.extent = layout.extent();
  job.alltoall = {std::move(program), std::move(layout)};
}

/// The job's GPUs are a torus to the algorithm: one dimension in a rack, and one across racks.
std::unique_ptr<workloads::Program> allreduce_program(const JobPlan& job) {
  const JobSettings& own = job.settings;
  const std::optional<torus::Algorithm>& algorithm = *own.algorithm;
  if (!algorithm) {
    return std::make_unique<workloads::AllPairs>(Collective::kAllReduce, job.gpus.size());
  }
  try {
    const torus::Shape shape({own.gpus_per_rack, own.rack_ids.size()});
    if (const std::optional<std::string> reason = torus::refusal(*algorithm, shape)) {
      throw BadInput(*reason);
    }
    return torus::Plan(*algorithm, torus::Form::kPlain, shape).program();
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", key(job, "algorithm"), error.what()));
  }
}

void plan_allreduce(JobPlan& job, Bytes page_size) {
  if (job.settings.allreduce_size == Bytes(0)) {
    return;
  }
  std::unique_ptr<workloads::Program> program = allreduce_program(job);
  fabric::Layout layout(*program, job.settings.allreduce_size, page_size,
                        fabric::Layout::kBase + job.extent);
  job.extent += layout.extent();
  job.allreduce = {std::move(program), std::move(layout)};
}

void add_far_pairs(JobPlan& job, const workloads::Program& program, std::uint32_t gpus_per_rack) {
  program.for_each_step([&](workloads::StepId id, const workloads::Step& step) {
    if (uses(step.action).sends &&
        job.gpus[id.rank] / gpus_per_rack != job.gpus[step.send_to] / gpus_per_rack) {
      job.far_pairs.emplace(job.gpus[id.rank], job.gpus[step.send_to]);
    }
  });
}

}  // namespace

std::vector<JobPlan> make_plans(const Settings& settings, Bytes page_size, std::uint64_t seed) {
  check_range("racks", settings.racks, kRacksRange);
  check_range("gpus_per_rack", settings.gpus_per_rack, kGpusRange);
  check_range("racks times gpus_per_rack", settings.gpus(), kGpusRange);
  if (settings.jobs.empty()) {
    throw BadInput(
        "the pod has no job; allowed: one or more, such as job.mine.allreduce_size=1MiB");
  }
  std::vector<JobPlan> jobs;
  std::vector<std::uint32_t> taken(settings.racks);
  for (const auto& [name, own] : settings.jobs) {
    JobPlan& job = jobs.emplace_back(JobPlan{.name = name, .settings = own});
    if (own.rack_ids.empty()) {
      job.settings.rack_ids.resize(settings.racks);
      std::iota(job.settings.rack_ids.begin(), job.settings.rack_ids.end(), 0);
    }
    validate(job, settings);
    place(job, settings, taken);
    // By its name, so that a job's traffic stays the same when another job is added.
    plan_alltoall(job, page_size, std::accumulate(name.begin(), name.end(), seed, split_mix));
    plan_allreduce(job, page_size);
    for (const auto* collective : {&job.alltoall, &job.allreduce}) {
      if (*collective) {
        add_far_pairs(job, *(*collective)->program, settings.gpus_per_rack);
      }
    }
  }
  return jobs;
}

}  // namespace weft::cluster
