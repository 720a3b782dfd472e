#include <fmt/format.h>

#include <algorithm>

#include "sw/repro/claim.hpp"

namespace weft::repro {
namespace {

constexpr std::string_view kGainsMore =
    "Our plain jobs start almost together, which is the worst case, so MLCC has more to gain. How "
    "much depends on how far they drift, and so on the seed.";
constexpr std::string_view kGainsLess =
    "Six jobs of the paper's 1.6 GB would ask for 2.9 times the link, so ours send less. At that "
    "load, full overlap costs only 1.75, and settling takes part of the run.";
constexpr std::string_view kTail =
    "In so short a run the 99th percentile is an iteration from before the jobs settle.";

struct Case {
  std::string_view protocol;
  std::string_view shown;
  unsigned jobs;

  /// The paper's GPT-2 jobs take 530 ms, and two send 1.6 GB each on 50 Gb/s.
  [[nodiscard]] std::string command(const Lab& lab) const {
    return fmt::format(
        "mlcc --protocol {} --jobs {} --duty {} --iteration {} --iterations 40 --compare", protocol,
        jobs, jobs == 2 ? 0.483 : 0.15, lab.full() ? "530ms" : "20ms");
  }

  [[nodiscard]] double plain_over_mlcc(Lab& lab, std::string_view key) const {
    return lab.number(command(lab), fmt::format("/plain/{}", key)) /
           lab.number(command(lab), fmt::format("/{}", key));
  }
};

constexpr Case kReno2{"reno", "Reno", 2};
constexpr Case kCubic2{"cubic", "Cubic", 2};
constexpr Case kDctcp2{"dctcp", "DCTCP", 2};
constexpr Case kDcqcn2{"dcqcn", "DCQCN", 2};
constexpr Case kReno6{"reno", "Reno", 6};
constexpr Case kDcqcn6{"dcqcn", "DCQCN", 6};

Claim speed_up(Case one, double published) {
  return {fmt::format("{}-{}", one.protocol, one.jobs),
          fmt::format("The mean speed-up of {} {} jobs", one.jobs, one.shown), factor(published),
          [one](Lab& lab) { return one.plain_over_mlcc(lab, "mean_iteration_ns"); },
          one.jobs == 2 ? kGainsMore : kGainsLess};
}

/// A run that never settles counts as one iteration longer than it is.
double latest_settling(Lab& lab) {
  double latest = 0;
  for (const Case& one : {kReno2, kCubic2, kDctcp2, kDcqcn2, kReno6, kDcqcn6}) {
    const double settled = lab.number(one.command(lab), "/settled_iteration");
    latest = std::max(latest, settled > 0 ? settled : 41);
  }
  return latest;
}

double most_signals_saved(Lab& lab) {
  double most = 0;
  for (const Case& one : {kReno2, kCubic2, kDctcp2, kDcqcn2}) {
    most = std::max(most,
                    one.plain_over_mlcc(lab, one.protocol.starts_with("dc") ? "marks" : "drops"));
  }
  return most;
}

}  // namespace

Paper mlcc_paper() {
  return {"mlcc",
          "MLCC: A Congestion Control Technique to Accelerate ML Training",
          {speed_up(kReno2, 1.10),
           speed_up(kCubic2, 1.20),
           speed_up(kDctcp2, 1.20),
           speed_up(kDcqcn2, 1.34),
           speed_up(kReno6, 1.40),
           speed_up(kDcqcn6, 1.9),
           {"tail", "The speed-up at the 99th percentile, for 2 DCQCN jobs", factor(1.47),
            [](Lab& lab) { return kDcqcn2.plain_over_mlcc(lab, "p99_iteration_ns"); }, kTail},
           {"settling", "The iteration by which all those runs have interleaved", at_most(30),
            latest_settling, "Six DCQCN jobs settle slowly when an iteration is short."},
           {"signals", "The most times fewer marks or drops, for 2 jobs", about(28.87),
            most_signals_saved,
            "Almost all of MLCC's signals come before the jobs settle, so the ratio grows with the "
            "run's length."}}};
}

}  // namespace weft::repro
