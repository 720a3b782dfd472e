#include <fmt/format.h>

#include "sw/repro/claim.hpp"

namespace weft::repro {
namespace {

constexpr std::string_view kOwnMatrices =
    "The paper's matrices are not public, so ours only resemble them; and the baseline is our own "
    "version.";

/// The mean over switches, deltas and matrices.
double makespan_over_spectra(Lab& lab, std::string_view workload, std::string_view algorithm) {
  double sum = 0;
  unsigned count = 0;
  for (unsigned seed = 101; seed <= (lab.full() ? 105U : 101U); ++seed) {
    for (const unsigned switches : {2, 4, 8}) {
      for (const double delta : {0.1, 1.0, 4.0, 10.0}) {
        const auto makespan = [&](std::string_view name) {
          return lab.number(
              fmt::format("ocs --workload {} --switches {} --delta {}% --algorithm {} --seed {}",
                          workload, switches, delta, name, seed),
              "/makespan");
        };
        const double spectra = makespan("spectra");
        sum += makespan(algorithm) / spectra;
        ++count;
      }
    }
  }
  return sum / count;
}

Claim baseline(std::string_view algorithm, std::string_view workload, double published) {
  return {fmt::format("{}-{}", algorithm, workload),
          fmt::format("{} makespan over SPECTRA's, on {}",
                      algorithm == "less" ? "LESS's" : "Eclipse's", workload),
          factor(published),
          [=](Lab& lab) { return makespan_over_spectra(lab, workload, algorithm); },
          workload == "benchmark" ? "The baseline is our own version." : kOwnMatrices};
}

}  // namespace

Paper spectra_paper() {
  return {"spectra",
          "Scheduling Parallel Optical Circuit Switches for AI Training",
          {baseline("less", "benchmark", 2.4), baseline("less", "gpt", 1.4),
           baseline("less", "moe", 1.9), baseline("eclipse", "benchmark", 1.2),
           baseline("eclipse", "gpt", 1.1), baseline("eclipse", "moe", 1.8)}};
}

}  // namespace weft::repro
