// The software schedulers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/circuits/problem.hpp"
#include "model/core/progress.hpp"

namespace weft::ocs {

enum class Algorithm : std::uint8_t { kSpectra, kBest, kLess, kEclipse };

inline constexpr std::array kAlgorithms{Algorithm::kSpectra, Algorithm::kBest, Algorithm::kLess,
                                        Algorithm::kEclipse};
inline constexpr std::array<std::string_view, 4> kAlgorithmNames{"spectra", "best", "less",
                                                                 "eclipse"};

/// The hardware whose schedule `kSpectra` gives, and which `kBest` is never worse than.
struct Datapath {
  unsigned demand_bits = 20;
  /// On each switch, and at least the ports. By default 256 or the ports, whichever is more.
  std::optional<unsigned> slots;
};

/// A legal schedule that covers the demand, with no shortfall by rounding. The same arguments give
/// the same schedule on every machine. Throws `BadInput` as `validate` does, or if the datapath is
/// impossible.
Schedule schedule(const Problem& problem, Algorithm algorithm, const Datapath& datapath = {},
                  const Progress& progress = {});

}  // namespace weft::ocs
