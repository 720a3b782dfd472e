// Demand matrices to schedule. A seed gives the same matrix on every machine.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/circuits/problem.hpp"
#include "model/collective/program.hpp"

namespace weft::ocs {

enum class Workload : std::uint8_t {
  /// 100 ports: 4 random permutations share 70% of the link rate, and 12 share 30%.
  kBenchmark,
  /// 32 ports: the rings and chains of tensor, data and pipeline parallelism.
  kGpt,
  /// 64 ports: every expert sends to every other, and one in 16 is hot.
  kMoe,
};

inline constexpr std::array kWorkloads{Workload::kBenchmark, Workload::kGpt, Workload::kMoe};
inline constexpr std::array<std::string_view, 3> kWorkloadNames{"benchmark", "gpt", "moe"};

/// In shares of the link rate, so that the heaviest line is about 1. Throws `BadInput` unless there
/// are 1 to `kMostPorts` ports.
Demand generate(Workload workload, std::uint64_t seed, std::optional<unsigned> ports = {});

/// `kBenchmark`, with the weight of each permutation within its group drawn from 0.8 to 1.2.
Demand uneven_benchmark(std::uint64_t seed, std::optional<unsigned> ports = {});

/// The bytes that each rank sends to each other rank, for a vector of `size`. Each chunk counts as
/// the size over the chunks, rounded up. Throws `BadInput` if the program is not valid or has more
/// than `kMostPorts` ranks.
Demand demand_of(const collective::Program& program, Bytes size);

}  // namespace weft::ocs
