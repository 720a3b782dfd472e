// Times software SPECTRA for bench/run.sh: the solve alone, on one core, with each set of vector
// instructions that the processor has.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "model/circuits/scale.hpp"
#include "model/circuits/spectra.hpp"
#include "model/ocs/config.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/number.hpp"

namespace weft::ocs {
namespace {

/// The best counts, because a busy machine slows some.
constexpr int kRuns = 30;

double best_milliseconds(const UnitProblem& problem, const SpectraSettings& settings) {
  using Clock = std::chrono::steady_clock;
  Clock::duration best = Clock::duration::max();
  for (int run = 0; run < kRuns; ++run) {
    const Clock::time_point start = Clock::now();
    spectra(problem, settings);
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double, std::milli>(best).count();
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5) {
    throw BadInput("usage: weft-spectra-speed MATRIX CONFIG SWITCHES DELTA");
  }
  const Config& config = named_config(arguments[2]);
  Warnings ignored;
  const Problem problem{
      formats::read_matrix(arguments[1], formats::Inputs(), ignored),
      static_cast<unsigned>(formats::parse_count("SWITCHES", arguments[3], 1, kMostSwitches)),
      formats::parse_real("DELTA", arguments[4], 0, kMostDelta)};
  const UnitProblem scaled = scale_to_fit(problem, config.demand_bits).problem;
  for (const Vectors vectors : kAllVectors) {
    if (is_supported(vectors)) {
      fmt::print("{} {:.3f}\n", name_of(vectors),
                 best_milliseconds(scaled, {.demand_bits = config.demand_bits,
                                            .slots = config.slots,
                                            .vectors = vectors}));
    }
  }
}

}  // namespace
}  // namespace weft::ocs

int main(int argc, char** argv) {
  try {
    weft::ocs::run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "weft-spectra-speed: " << error.what() << '\n';
    return 2;
  }
}
