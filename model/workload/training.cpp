#include "model/workload/training.hpp"

#include <fmt/format.h>

#include <numeric>

#include "model/circuits/workloads.hpp"
#include "model/collective/uneven.hpp"
#include "model/core/errors.hpp"
#include "model/core/hash.hpp"

namespace weft::workload {
namespace {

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
                                        std::uint32_t racks) {
  try {
    return collective::make_algorithm(*own.algorithm, collective::Collective::kAllReduce,
                                      torus::Shape({own.gpus_per_rack, racks}));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("job.{}.algorithm: {}", name, error.what()));
  }
}

}  // namespace

Workload training(const std::string& name, const JobSettings& settings, std::uint32_t racks,
                  Bytes page_size, std::uint64_t seed) {
  const std::uint32_t ranks = racks * settings.gpus_per_rack;
  Phases phases(ranks);
  phases.compute("computing", settings.compute);
  if (settings.alltoall_size ? *settings.alltoall_size > Bytes(0) : settings.shares.has_value()) {
    phases.exchange("All-to-All", {.algorithm = all_to_all(name, settings, ranks, seed),
                                   .account = Account::kAllToAll,
                                   .alignment = page_size});
  }
  if (settings.allreduce_size > Bytes(0)) {
    phases.exchange("all-reduce", {.size = settings.allreduce_size,
                                   .algorithm = all_reduce(name, settings, racks),
                                   .account = Account::kAllReduce,
                                   .alignment = page_size});
  }
  if (settings.writes_checkpoints()) {
    Exchange checkpoint{.size = settings.checkpoint_size,
                        .every = *settings.checkpoint_every,
                        .account = Account::kCheckpoint};
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      checkpoint.writes.push_back({rank, kStorage});
    }
    phases.exchange("checkpoint", std::move(checkpoint));
  }
  return phases.finish(settings.iterations);
}

}  // namespace weft::workload
