// What the training jobs do. docs/reference/mlcc.md explains each value.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/core/limits.hpp"
#include "model/core/tracked.hpp"
#include "model/core/units.hpp"

namespace weft::training {

enum class Parallelism : std::uint8_t { kSingle, kData, kTensor, kExpert, kHybrid };

inline constexpr std::array<std::string_view, 5> kParallelismNames{"single", "data", "tensor",
                                                                   "expert", "hybrid"};

enum class Placement : std::uint8_t { kSpread, kPacked, kRandom };

inline constexpr std::array<std::string_view, 3> kPlacementNames{"spread", "packed", "random"};

enum class Baseline : std::uint8_t { kNone, kCassini, kCrux };

inline constexpr std::array<std::string_view, 3> kBaselineNames{"none", "cassini", "crux"};

inline constexpr Range<std::uint32_t> kJobsRange{1, 1024};
inline constexpr Range kIterationRange{Picoseconds(10'000'000), Picoseconds(100'000'000'000'000)};
inline constexpr Range kDutyRange{0.001, 1.0};
inline constexpr Range<std::uint32_t> kIterationsRange{1, 10'000};
inline constexpr Range kArrivalRange{Picoseconds(0), Picoseconds(10'000'000'000'000'000)};
inline constexpr Range<std::uint32_t> kWorkersRange{2, 1024};
inline constexpr Range<std::uint32_t> kLayersRange{1, 128};
inline constexpr Range<std::uint32_t> kFlowsRange{1, 4096};
inline constexpr Range kShareRange{0.0, 1.0};
inline constexpr Range kBackgroundSizeRange{Bytes(1000), Bytes(1'000'000'000)};

/// The comments give the settings' names. A list is dealt to the jobs in turn, and starts again
/// when it runs out.
struct Settings {
  std::uint32_t jobs = 2;  ///< jobs: `kJobsRange`.
  Tracked<Picoseconds> iteration =
      Picoseconds(20'000'000'000);         ///< iteration: the ideal one. `kIterationRange`.
  Tracked<double> duty = 0.45;             ///< duty: its share of communication. `kDutyRange`.
  Tracked<std::uint32_t> iterations = 60;  ///< iterations: `kIterationsRange`.

  /// job.iteration, job.duty, job.iterations: unless empty, these replace the three above.
  std::vector<Picoseconds> job_iteration;
  std::vector<double> job_duty;
  std::vector<std::uint32_t> job_iterations;
  /// job.arrival: when each job starts, before the stagger; empty for 0. `kArrivalRange`.
  std::vector<Picoseconds> job_arrival;
  /// job.parallelism: not empty. `kSingle` is one flow, from the first worker to the last.
  std::vector<Parallelism> parallelism{Parallelism::kSingle};

  /// job.workers: the GPUs of a job, each a host of its own. `kWorkersRange`.
  std::uint32_t workers = 2;
  /// job.layers: the tensor or expert phases in an iteration. `kLayersRange`.
  Tracked<std::uint32_t> layers = 4;
  /// job.tensor_group: the workers in each tensor group of a hybrid job. `kWorkersRange`.
  Tracked<std::uint32_t> tensor_group = 2;
  /// job.flows: the flows that share what one worker sends to another. `kFlowsRange`.
  std::uint32_t flows = 1;
  /// job.placement: which hosts the workers get.
  Placement placement = Placement::kSpread;
  /// job.stagger: job i starts i times this share of its communication late. `kShareRange`.
  Tracked<double> stagger = 0.015;
  /// job.jitter: each computation is longer or shorter by up to this share. `kShareRange`.
  double jitter = 0.001;

  /// straggler.chance: that an iteration of a job is held up. `kShareRange`.
  double straggler_chance = 0;
  /// straggler.delay: by half to all of this share of the ideal iteration. `kShareRange`.
  Tracked<double> straggler_delay = 0.1;

  /// background.load: the share of one link's rate that other traffic offers. `kShareRange`.
  double background_load = 0;
  /// background.size: of each of its transfers. `kBackgroundSizeRange`.
  Tracked<Bytes> background_size = Bytes(1'000'000);

  /// baseline: a central scheduler, which gives each job a start offset or a priority.
  Baseline baseline = Baseline::kNone;
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const Settings& settings);

}  // namespace weft::training
