// A training job: it computes, exchanges, reduces and writes a checkpoint, again and again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/core/setting.hpp"
#include "model/topology/settings.hpp"
#include "model/workload/gpu.hpp"
#include "model/workload/traced.hpp"
#include "model/workload/transformer/layout.hpp"
#include "model/workload/workload.hpp"

namespace weft::workload {

inline constexpr Range<std::uint32_t> kRacksRange{1, topology::kMostHosts};
inline constexpr Range<std::uint32_t> kGpusRange{1, 1024};
inline constexpr Range<std::uint32_t> kIterationsRange{1, 10'000};
inline constexpr Range kSpanRange{Picoseconds(0), Picoseconds(100'000'000'000'000)};
inline constexpr Range kSizeRange{Bytes(0), Bytes(std::uint64_t{1} << 36U)};
inline constexpr Range kRateCapRange{BitsPerSecond(1'000'000), BitsPerSecond(1'000'000'000'000)};

struct JobSettings {
  std::vector<std::uint32_t> rack_ids =
      declare(&rack_ids, "job.*.rack_ids", {}, {0, kRacksRange.max - 1},
              "The racks that the job runs in, from 0.", "all");
  std::uint32_t gpus_per_rack =
      declare(&gpus_per_rack, "job.*.gpus_per_rack", 1, kGpusRange, "How many it takes in each.");
  std::optional<std::uint32_t> gpus =
      declare(&gpus, "job.*.gpus", {}, kRacksRange,
              "How many it takes in all, from the first of its racks that have room.",
              "those of all its racks");
  std::uint32_t iterations =
      declare(&iterations, "job.*.iterations", 3, kIterationsRange, "How many it runs.");
  Picoseconds start = declare(&start, "job.*.start", {}, kSpanRange, "Of its first iteration.");
  Picoseconds compute = declare(&compute, "job.*.compute", Picoseconds(100'000'000), kSpanRange,
                                "The computation with which each iteration begins.");

  std::optional<Bytes> alltoall_size =
      declare(&alltoall_size, "job.*.alltoall_size", {}, kSizeRange,
              "The most that one GPU sends or receives in its All-to-All.",
              "the matrix's, or no All-to-All");
  std::optional<std::string> alltoall_matrix;  ///< A file, which the caller reads into `shares`.
  /// What each rank has for each other.
  /// Without it the traffic is that of a mixture of experts, drawn from the seed.
  std::optional<ocs::Demand> shares;

  Bytes allreduce_size = declare(&allreduce_size, "job.*.allreduce_size", {}, kSizeRange,
                                 "Of each GPU's vector; 0 leaves the all-reduce out.");
  Tracked<std::string> algorithm = std::string("trivance-bandwidth");

  std::optional<std::string> program;  ///< A file, which the caller reads into `written`.
  collective::AlgorithmPointer written;
  Tracked<Bytes> program_size =
      declare(&program_size, "job.*.program_size", Bytes(1U << 20U), kSizeRange,
              "The larger of one GPU's input and output in that program.");

  Bytes checkpoint_size = declare(&checkpoint_size, "job.*.checkpoint_size", {}, kSizeRange,
                                  "What each GPU writes; 0 leaves checkpoints out.");
  Tracked<std::uint32_t> checkpoint_every =
      declare(&checkpoint_every, "job.*.checkpoint_every", 1, kIterationsRange,
              "The iterations for each checkpoint.");

  Tracked<std::optional<BitsPerSecond>> flow_rate_cap =
      declare(&flow_rate_cap, "job.*.flow_rate_cap", {}, kRateCapRange,
              "The most at which one of its flows sends.", "nic.flow_rate_cap");

  /// With a trace, which the caller reads into `traces`, each iteration is that and nothing else.
  std::optional<std::string> trace;
  std::shared_ptr<const std::vector<Trace>> traces;

  /// With a model, which the caller reads into `transformer`, each iteration is a step of training.
  std::optional<std::string> model;
  std::shared_ptr<const Transformer> transformer;
  Layout layout{.is_of_a_job = true};

  [[nodiscard]] bool writes_checkpoints() const {
    return checkpoint_size > Bytes(0) && *checkpoint_every <= iterations;
  }
};

/// What all jobs of a pod share.
struct Surroundings {
  Alignment alignment;
  std::uint64_t seed = 0;
  Gpu gpu;
  bool has_packets = true;
};

struct JobRequest : Surroundings {
  const std::string& name;
  const JobSettings& settings;
  torus::Shape shape;  ///< Its GPUs in a rack, by its racks.

  [[nodiscard]] std::uint32_t ranks() const { return shape.nodes(); }
  /// For graphs that are the whole of an iteration: refuses phases beside them; and gives them the
  /// job's iterations and checkpoints.
  void check_has_no_phases(std::string_view setting) const;
  [[nodiscard]] Workload repeating(Workload graphs) const;
  /// Throws `BadInput` unless what the setting names is for as many.
  void check_ranks(std::string_view setting, std::size_t found) const;
};

/// That of the first file in jobs/ that takes the job, or else its phases. Throws `BadInput`,
/// naming the setting and what is allowed.
Workload training(const JobRequest& job);

}  // namespace weft::workload
