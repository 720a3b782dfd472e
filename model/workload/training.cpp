#include "model/workload/training.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "model/circuits/workloads.hpp"
#include "model/collective/uneven.hpp"
#include "model/core/errors.hpp"
#include "model/core/hash.hpp"

namespace weft::workload {

#define WEFT_ENTRY(file, name) std::optional<Workload> file##_job(const JobRequest& job);
#include "jobs.inc"
#undef WEFT_ENTRY

namespace {

#define WEFT_ENTRY(file, name) file##_job,
constexpr std::array kKinds{
#include "jobs.inc"
};
#undef WEFT_ENTRY

collective::AlgorithmPointer all_to_all(const std::string& name, const JobSettings& own,
                                        std::uint32_t ranks, std::uint64_t seed) {
  if (ranks > ocs::kMostPorts) {
    throw BadInput(fmt::format("job {} has an All-to-All on {} GPUs; allowed: at most {}", name,
                               ranks, ocs::kMostPorts));
  }
  // By its name, so that a job's traffic stays the same when another job is added.
  const std::uint64_t own_seed = std::accumulate(name.begin(), name.end(), seed, split_mix);
  const ocs::Demand shares =
      own.shares ? *own.shares : ocs::generate(ocs::Workload::kMoe, own_seed, ranks);
  const std::string matrix = fmt::format("job.{}.alltoall_matrix", name);
  if (shares.ports() != ranks) {
    throw BadInput(fmt::format("{} has {} rows; allowed: {}, one for each of the job's GPUs",
                               matrix, shares.ports(), ranks));
  }
  return collective::uneven_all_to_all(
      ranks, collective::uneven_sizes(matrix, shares.entries(), own.alltoall_size));
}

/// The job's GPUs are a torus to the algorithm: one dimension in a rack, and one across racks.
collective::AlgorithmPointer all_reduce(const std::string& name, const JobSettings& own,
                                        const torus::Shape& shape) {
  try {
    return collective::make_algorithm(*own.algorithm, collective::Collective::kAllReduce, shape);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("job.{}.algorithm: {}", name, error.what()));
  }
}

}  // namespace

void JobRequest::check_ranks(std::string_view setting, std::size_t found) const {
  if (found != ranks()) {
    throw BadInput(fmt::format(
        "job.{0}.{1} is for {2} GPUs, and the job has {3}; allowed: as many, by job.{0}.gpus", name,
        setting, found, ranks()));
  }
}

void JobRequest::check_has_no_phases(std::string_view setting) const {
  if (settings.compute != JobSettings().compute || settings.alltoall_size || settings.shares ||
      settings.written || settings.allreduce_size > Bytes(0)) {
    throw BadInput(
        fmt::format("job.{}.{} is the whole of an iteration; allowed beside it: no compute, "
                    "collective or program",
                    name, setting));
  }
}

Workload JobRequest::repeating(Workload graphs) const {
  graphs.iterations = settings.iterations;
  if (settings.writes_checkpoints()) {
    graphs.epilogue = graphs.exchanges.size();
    graphs.exchanges.push_back(
        checkpoint(ranks(), settings.checkpoint_size, *settings.checkpoint_every));
  }
  return graphs;
}

Workload training(const JobRequest& job) {
  for (const auto kind : kKinds) {
    if (std::optional<Workload> workload = kind(job)) {
      return std::move(*workload);
    }
  }
  const std::string& name = job.name;
  const JobSettings& settings = job.settings;
  const std::uint32_t ranks = job.ranks();
  const Bytes page_size = job.alignment.page;
  Phases phases(ranks);
  phases.compute("computing", settings.compute);
  if (settings.alltoall_size ? *settings.alltoall_size > Bytes(0) : settings.shares.has_value()) {
    phases.exchange("All-to-All", {.algorithm = all_to_all(name, settings, ranks, job.seed),
                                   .account = Account::kAllToAll,
                                   .alignment = page_size});
  }
  if (settings.allreduce_size > Bytes(0)) {
    phases.exchange("all-reduce", {.size = settings.allreduce_size,
                                   .algorithm = all_reduce(name, settings, job.shape),
                                   .account = Account::kAllReduce,
                                   .alignment = page_size});
  }
  if (settings.written) {
    job.check_ranks("program", settings.written->ranks());
    phases.exchange(
        "program",
        {.size = *settings.program_size, .algorithm = settings.written, .alignment = page_size});
  }
  if (settings.writes_checkpoints()) {
    phases.exchange("checkpoint",
                    checkpoint(ranks, settings.checkpoint_size, *settings.checkpoint_every));
  }
  return phases.finish(settings.iterations);
}

}  // namespace weft::workload
