// Prints the tables of docs/studies/checkpoint.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "bench/checkpoint/measures.hpp"
#include "model/checkpoint/forms.hpp"
#include "model/checkpoint/phases.hpp"
#include "model/checkpoint/planner.hpp"

namespace weft::checkpoint {
namespace {

void heading(std::string_view title, const std::vector<std::string_view>& columns) {
  fmt::print("\n{}\n\n| {} |\n|", title, fmt::join(columns, " | "));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    fmt::print("---|");
  }
  fmt::print("\n");
}

void planner() {
  constexpr std::uint32_t kRuns = 2000;
  heading("The planner against 2,000 runs",
          {"N", "m/σ", "c", "expected cycles", "simulated", "safe cycles", "runs that last them"});
  for (const std::uint32_t jobs : {2, 8, 32}) {
    for (const std::int64_t sigmas : {3, 10, 30}) {
      Fleet fleet{.compute = {2 * jobs - 1}, .write = {1}, .jitter = {1, sigmas}};
      fleet.starts = launch(fleet, jobs, Launch::kStaggered);
      const Plan plan = plan_stagger(fleet);
      const std::vector<double> cycles = first_collisions(fleet, kRuns);
      const double average = mean(cycles);
      const double safe = plan.safe_cycles.value_or(0);
      double squares = 0;
      double lasted = 0;
      for (const double cycle : cycles) {
        squares += (cycle - average) * (cycle - average);
        lasted += cycle >= safe ? 1 : 0;
      }
      fmt::print("| {} | {} | {:.3f} | {:.1f} | {:.1f} ± {:.1f} | {} | {:.1f}% |\n", jobs, sigmas,
                 plan.coefficient.value_or(0), plan.expected_cycles.value_or(0), average,
                 std::sqrt(squares) / kRuns, safe, 100 * lasted / kRuns);
    }
  }
}

void heavy_bursts() {
  heading("Bursts in 200 random fleets of 16, with d/T = 0.04",
          {"writers, or more", "share of the time", "if independent"});
  for (const std::uint32_t writers : {2, 4, 6, 8}) {
    const Bursts shares = bursts(16, {64, 100}, writers, 200);
    fmt::print("| {} | {:.3g}% | {:.3g}% |\n", writers, 100 * shares.measured,
               100 * shares.independent);
  }
}

/// In e-folds a cycle, until the runs are a million times as far apart, or end.
double growth_rate(const std::vector<double>& distances) {
  const auto apart = std::find_if(distances.begin(), distances.end() - 1,
                                  [](double distance) { return distance > 1e6; });
  return std::log(*apart) / static_cast<double>(apart - distances.begin());
}

/// The first cycle in which a start is off by a millionth, or the number of cycles.
double cycles_in_step(const Fleet& fleet) {
  const Outcome exact = run_exact(fleet);
  const Outcome fast = run_fast(fleet);
  const auto close = [](double a, double b) { return std::abs(a - b) < 1e-6; };
  const std::size_t alike =
      std::ranges::mismatch(exact.starts, fast.starts, close).in1 - exact.starts.begin();
  return std::floor(static_cast<double>(alike) / fleet.jobs());
}

void random_fleets() {
  constexpr std::uint32_t kCycles = 2000;
  constexpr std::ptrdiff_t kWindow = 200;
  heading("Medians of 51 random fleets; cycles 200 to 399, then 1,800 to 1,999",
          {"N", "load", "coherence", "smallest gap over T", "locked", "separation a cycle",
           "fast follows exact"});
  for (const std::uint32_t jobs : {4, 8, 16, 32}) {
    for (const Fraction& load : {Fraction(3, 10), Fraction(6, 10), Fraction(9, 10)}) {
      std::array<std::vector<double>, 2> coherence;
      std::array<std::vector<double>, 2> smallest;
      std::vector<double> rates;
      std::vector<double> in_step;
      unsigned locked = 0;
      for (std::uint64_t seed = 1; seed <= 51; ++seed) {
        const Fleet fleet = random_fleet(jobs, load, kCycles, seed);
        const Phases phases = phases_of(run_fast(fleet));
        for (const std::size_t late : {0, 1}) {
          const auto window = [&](const std::vector<double>& values) {
            const auto first = late == 1 ? values.end() - kWindow : values.begin() + kWindow;
            return std::vector(first, first + kWindow);
          };
          coherence.at(late).push_back(mean(window(phases.coherence)));
          smallest.at(late).push_back(quantile(window(phases.smallest_gap), 0.5));
        }
        const std::vector<double> distances = separation(fleet);
        locked += distances.back() < 0.1 || smallest[1].back() < 1e-9 ? 1 : 0;
        rates.push_back(growth_rate(distances));
        in_step.push_back(cycles_in_step(random_fleet(jobs, load, 400, seed)));
      }
      const double followed = quantile(in_step, 0.5);
      fmt::print("| {} | {} | {:.2f}, {:.2f} | {:.2g}, {:.2g} | {} | {:.3f} | {}{} |\n", jobs,
                 to_text(load), quantile(coherence[0], 0.5), quantile(coherence[1], 0.5),
                 quantile(smallest[0], 0.5), quantile(smallest[1], 0.5), locked,
                 std::abs(quantile(rates, 0.5)), followed, followed == 400 ? " or more" : "");
    }
  }
}

/// The gap in cycles 0, 1, 10 and 200, from job 1 starting `start` behind.
std::string pair_gaps(Fleet fleet, const Fraction& start) {
  fleet.starts = {0, start};
  fleet.cycles = 201;
  const Outcome outcome = run_exact(fleet);
  std::vector<double> gaps;
  for (const std::uint32_t cycle : {0, 1, 10, 200}) {
    gaps.push_back(outcome.starts_in(cycle)[1] - outcome.starts_in(cycle)[0]);
  }
  return fmt::format("{:.3g}", fmt::join(gaps, ", "));
}

void pairs() {
  heading("The gap of a pair with T = 10, in cycles 0, 1, 10 and 200",
          {"flags", "`--start 0,1/2`", "`--start 0,3`"});
  const auto row = [](const std::string& flags, const Fleet& fleet) {
    fmt::print("| `{}` | {} | {} |\n", flags, pair_gaps(fleet, {1, 2}), pair_gaps(fleet, 3));
  };
  for (const Fraction& lag : std::vector<Fraction>{0, {1, 4}, 1, 4, 12, 16}) {
    row("--write 2 --cap 1 --lag " + to_text(lag),
        {.compute = {10}, .write = {2}, .cap = 1, .lag = lag});
  }
  for (const std::int64_t write : {2, 6}) {
    row(fmt::format("--write {} --async", write),
        {.compute = {10}, .write = {write}, .asynchronous = true});
  }
  row("--write 5.2 --async", {.compute = {10}, .write = {{26, 5}}, .asynchronous = true});
  row("--write 6 --async --cap 3/2",
      {.compute = {10}, .write = {6}, .cap = Fraction(3, 2), .asynchronous = true});
}

}  // namespace
}  // namespace weft::checkpoint

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::fputs("usage: ./run studies checkpoint\n", stderr);
    return 2;
  }
  try {
    weft::checkpoint::pairs();
    weft::checkpoint::planner();
    weft::checkpoint::heavy_bursts();
    weft::checkpoint::random_fleets();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
