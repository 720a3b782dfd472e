// What the training jobs do. docs/reference/mlcc.md explains each value.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/core/setting.hpp"
#include "model/core/tracked.hpp"
#include "model/core/units.hpp"

namespace weft::periodic {

enum class Parallelism : std::uint8_t { kSingle, kData, kTensor, kExpert, kHybrid };

inline constexpr std::array<std::string_view, 5> kParallelismNames{"single", "data", "tensor",
                                                                   "expert", "hybrid"};

enum class Placement : std::uint8_t { kSpread, kPacked, kRandom };

inline constexpr std::array<std::string_view, 3> kPlacementNames{"spread", "packed", "random"};

enum class Baseline : std::uint8_t { kNone, kCassini, kCrux };

inline constexpr std::array<std::string_view, 3> kBaselineNames{"none", "cassini", "crux"};

inline constexpr Range kIterationRange{Picoseconds(10'000'000), Picoseconds(100'000'000'000'000)};
inline constexpr Range kDutyRange{0.001, 1.0};
inline constexpr Range<std::uint32_t> kIterationsRange{1, 10'000};
inline constexpr Range kArrivalRange{Picoseconds(0), Picoseconds(10'000'000'000'000'000)};
inline constexpr Range<std::uint32_t> kWorkersRange{2, 1024};

/// A list is dealt to the jobs in turn, and starts again when it runs out.
struct Settings {
  std::uint32_t jobs = declare(&jobs, "jobs", 2, {1, 1024}, "The training jobs.");
  Tracked<Picoseconds> iteration =
      declare(&iteration, "iteration", Picoseconds(20'000'000'000), kIterationRange,
              "A job's ideal iteration, with the network to itself.");
  Tracked<double> duty = declare(
      &duty, "duty", 0.45, kDutyRange,
      "The share of the ideal iteration that a job spends communicating.", "0.9 over the jobs");
  Tracked<std::uint32_t> iterations =
      declare(&iterations, "iterations", 60, kIterationsRange, "How many each job runs.");

  std::vector<Picoseconds> job_iteration =
      declare(&job_iteration, "job.iteration", {}, kIterationRange,
              "Each job's own ideal iteration.", "iteration");
  std::vector<double> job_duty =
      declare(&job_duty, "job.duty", {}, kDutyRange, "Each job's own duty.", "duty");
  std::vector<std::uint32_t> job_iterations =
      declare(&job_iterations, "job.iterations", {}, kIterationsRange,
              "After how many iterations each job leaves.", "iterations");
  std::vector<Picoseconds> job_arrival = declare(&job_arrival, "job.arrival", {}, kArrivalRange,
                                                 "When each job starts, before the stagger.", "0s");
  std::vector<Parallelism> parallelism =
      declare(&parallelism, "job.parallelism", {Parallelism::kSingle}, kParallelismNames,
              "What each job sends; single is one flow.");

  std::uint32_t workers = declare(&workers, "job.workers", 2, kWorkersRange,
                                  "The GPUs of a job, each a host of its own.");
  Tracked<std::uint32_t> layers =
      declare(&layers, "job.layers", 4, {1, 128}, "The tensor or expert phases in an iteration.");
  Tracked<std::uint32_t> tensor_group =
      declare(&tensor_group, "job.tensor_group", 2, kWorkersRange,
              "The workers in each tensor group of a hybrid job.");
  std::uint32_t flows = declare(&flows, "job.flows", 1, {1, 4096},
                                "The flows that share what one worker sends to another.");
  Placement placement = declare(&placement, "job.placement", Placement::kSpread, kPlacementNames,
                                "Which hosts the workers get.");
  Tracked<double> stagger = declare(&stagger, "job.stagger", 0.015, kShareRange,
                                    "Job i starts i times this share of its communication late.");
  double jitter = declare(&jitter, "job.jitter", 0.001, kShareRange,
                          "Each computation is longer or shorter by up to this share.");

  double straggler_chance = declare(&straggler_chance, "straggler.chance", 0, kShareRange,
                                    "That an iteration of a job is held up.");
  Tracked<double> straggler_delay =
      declare(&straggler_delay, "straggler.delay", 0.1, kShareRange,
              "It is held up by half to all of this share of the ideal.");

  double background_load = declare(&background_load, "background.load", 0, kShareRange,
                                   "The share of one link's rate that other traffic offers.");
  Tracked<Bytes> background_size =
      declare(&background_size, "background.size", Bytes(1'000'000),
              {Bytes(1000), Bytes(1'000'000'000)}, "Of each of its transfers.");

  Baseline baseline =
      declare(&baseline, "baseline", Baseline::kNone, kBaselineNames,
              "A central scheduler, which gives each job a start offset or a priority.");
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const Settings& settings);

}  // namespace weft::periodic
