// One method for all claims, which docs/studies/repro.md states.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json.hpp>
#include <cmath>
#include <numeric>

#include "model/core/draws.hpp"
#include "sw/repro/claim.hpp"

namespace weft::repro {
namespace {

namespace js = boost::json;

constexpr unsigned kRuns = 4;
constexpr unsigned kIterations = 60;
constexpr unsigned kLeftOut = 30;

constexpr std::string_view kGainsMore =
    "The gain here is larger than the paper's: these plain jobs keep overlapping, and with MLCC "
    "they do not.";
constexpr std::string_view kGainsLess =
    "The gain here is smaller than the paper's: these plain jobs overlap only in part.";
constexpr std::string_view kAboveBound =
    "The published gain is above the bound of 2 - 1/n for n equal jobs on a link that never "
    "idles. It needs a plain protocol whose goodput collapses.";

using Times = std::vector<double>;

double mean(Times times) {
  return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
}

double percentile_99(Times times) {
  std::ranges::sort(times);
  return times.empty() ? NAN : times[(times.size() * 99 + 99) / 100 - 1];
}

/// Adds each job's iterations after those left out, up to the time when the first job leaves.
void add_measured(const js::value& result, Times& times) {
  double first_leaves = HUGE_VAL;
  std::vector<std::pair<double, double>> ends_and_times;
  for (const js::value& job : result.at("jobs").as_array()) {
    auto end = job.at("start_ns").to_number<double>();
    unsigned number = 0;
    for (const js::value& time : job.at("iteration_ns").as_array()) {
      end += time.to_number<double>();
      if (++number > kLeftOut) {
        ends_and_times.emplace_back(end, time.to_number<double>());
      }
    }
    first_leaves = std::min(first_leaves, end);
  }
  for (const auto& [end, time] : ends_and_times) {
    if (end <= first_leaves) {
      times.push_back(time);
    }
  }
}

struct Case {
  std::string_view protocol;
  std::string_view shown;
  unsigned jobs;

  [[nodiscard]] double bound() const { return 2 - 1.0 / jobs; }

  /// The paper's GPT-2 jobs take 530 ms, and two send 1.6 GB each on 50 Gb/s.
  [[nodiscard]] std::vector<std::string> commands(const Lab& lab) const {
    const std::uint64_t iteration_us = lab.full() ? 530'000 : 10'000;
    std::vector<std::string> all;
    for (unsigned run = 0; run < kRuns; ++run) {
      Draws draws(run, jobs);
      std::vector<std::uint64_t> starts(jobs);
      std::ranges::generate(starts, [&] { return draws.below(iteration_us); });
      all.push_back(fmt::format(
          "mlcc --protocol {} --jobs {} --duty {} --iteration {}us --iterations {} --compare "
          "--set job.stagger=0 --set job.arrival={}us",
          protocol, jobs, jobs == 2 ? 0.483 : 0.15, iteration_us, kIterations,
          fmt::join(starts, "us,")));
    }
    return all;
  }

  [[nodiscard]] double plain_over_mlcc(Lab& lab, double (*statistic)(Times)) const {
    Times plain;
    Times mlcc;
    for (const std::string& command : commands(lab)) {
      const js::value& result = lab.result(command);
      add_measured(result.at("plain"), plain);
      add_measured(result, mlcc);
    }
    return statistic(std::move(plain)) / statistic(std::move(mlcc));
  }

  [[nodiscard]] double total(Lab& lab, const std::string& pointer) const {
    double sum = 0;
    for (const std::string& command : commands(lab)) {
      sum += lab.number(command, pointer);
    }
    return sum;
  }
};

constexpr Case kReno2{"reno", "Reno", 2};
constexpr Case kCubic2{"cubic", "Cubic", 2};
constexpr Case kDctcp2{"dctcp", "DCTCP", 2};
constexpr Case kDcqcn2{"dcqcn", "DCQCN", 2};
constexpr Case kReno6{"reno", "Reno", 6};
constexpr Case kDcqcn6{"dcqcn", "DCQCN", 6};

Claim gain(std::string name, std::string text, Case one, double (*statistic)(Times),
           double published) {
  const bool above_bound = published > one.bound();
  if (above_bound) {
    text += fmt::format(", published above the bound of {:.2f}", one.bound());
  }
  return {std::move(name),
          std::move(text),
          factor(published),
          [=](Lab& lab) { return one.plain_over_mlcc(lab, statistic); },
          above_bound ? kAboveBound : kGainsLess,
          kGainsMore};
}

Claim speed_up(Case one, double published) {
  return gain(fmt::format("{}-{}", one.protocol, one.jobs),
              fmt::format("The mean speed-up of {} {} jobs", one.jobs, one.shown), one, mean,
              published);
}

Claim tail(std::string name, Case one, double published) {
  return gain(
      std::move(name),
      fmt::format("The speed-up at the 99th percentile, for {} {} jobs", one.jobs, one.shown), one,
      percentile_99, published);
}

/// A run that never settles counts as one iteration longer than it is.
double latest_settling(Lab& lab) {
  double latest = 0;
  for (const Case& one : {kReno2, kCubic2, kDctcp2, kDcqcn2, kReno6, kDcqcn6}) {
    for (const std::string& command : one.commands(lab)) {
      const double settled = lab.number(command, "/settled_iteration");
      latest = std::max(latest, settled > 0 ? settled : kIterations + 1);
    }
  }
  return latest;
}

double most_signals_saved(Lab& lab) {
  double most = 0;
  for (const Case& one : {kReno2, kCubic2, kDctcp2, kDcqcn2}) {
    const std::string key = one.protocol.starts_with("dc") ? "/marks" : "/drops";
    most = std::max(most, one.total(lab, "/plain" + key) / one.total(lab, key));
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
           tail("tail", kDcqcn2, 1.47),
           tail("tail-6", kDcqcn6, 2.7),
           {"settling", "The iteration by which all those runs have interleaved", at_most(30),
            latest_settling, "At least one run settles later, or never, which counts as 61."},
           {"signals", "The most times fewer marks or drops, for 2 jobs", about(28.87),
            most_signals_saved,
            "Almost all of MLCC's signals come before the jobs settle, so the ratio grows with the "
            "run's length."}}};
}

}  // namespace weft::repro
