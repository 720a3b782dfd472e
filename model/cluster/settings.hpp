// The racks of a whole pod, and the jobs that train on them. docs/reference/cluster.md explains
// each value.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/core/limits.hpp"
#include "model/core/tracked.hpp"
#include "model/core/units.hpp"
#include "model/torus/algorithm.hpp"

namespace weft::cluster {

inline constexpr Range<std::uint32_t> kRacksRange{1, 512};
inline constexpr Range<std::uint32_t> kGpusRange{1, 1024};
inline constexpr Range<std::uint32_t> kIterationsRange{1, 10'000};
inline constexpr Range kSpanRange{Picoseconds(0), Picoseconds(100'000'000'000'000)};
inline constexpr Range kSizeRange{Bytes(0), Bytes(std::uint64_t{1} << 36U)};

/// Each member is the setting "job.NAME." and its own name. A size of 0 leaves its phase out.
struct JobSettings {
  std::vector<std::uint32_t> rack_ids;  ///< Empty for all.
  std::uint32_t gpus_per_rack = 1;
  std::uint32_t iterations = 3;
  Picoseconds start;
  Picoseconds compute{100'000'000};

  /// The most that one GPU sends or receives. Without it, `shares` is in bytes.
  std::optional<Bytes> alltoall_size;
  std::optional<std::string> alltoall_matrix;  ///< A file, which the caller reads into `shares`.
  /// What each rank has for each other.
  /// Without it the traffic is that of a mixture of experts, drawn from the seed.
  std::optional<ocs::Demand> shares;

  Bytes allreduce_size;
  /// Nothing for all-pairs.
  Tracked<std::optional<torus::Algorithm>> algorithm{torus::Algorithm::kTrivanceBandwidth};

  Bytes checkpoint_size;  ///< Of each GPU.
  Tracked<std::uint32_t> checkpoint_every = 1;

  /// Of each of its flows, in place of the pod's own.
  Tracked<std::optional<BitsPerSecond>> flow_rate_cap;
};

struct Settings {
  std::uint32_t racks = 3;
  std::uint32_t gpus_per_rack = 4;
  /// In the order of their names, they take the first free GPUs of each of their racks.
  std::map<std::string, JobSettings> jobs;

  [[nodiscard]] std::uint32_t gpus() const { return racks * gpus_per_rack; }
};

}  // namespace weft::cluster
