// Prints the tables of docs/studies/ocs.md. Every schedule in them has passed the
// checker.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "bench/ocs/floor.hpp"
#include "model/circuits/bounds.hpp"
#include "model/circuits/checker.hpp"
#include "model/circuits/schedule.hpp"
#include "model/circuits/workloads.hpp"
#include "model/core/errors.hpp"
#include "sw/formats/matrix_file.hpp"

namespace weft::ocs {
namespace {

constexpr std::array kSwitches{2U, 4U, 8U};
constexpr std::array kDeltaPercents{0.1, 1.0, 4.0, 10.0};

struct Case {
  double delta_percent = 0;
  double bound = 0;
  double floor = 0;
  std::array<double, kAlgorithms.size()> makespans{};
  std::array<double, kAlgorithms.size()> seconds{};

  [[nodiscard]] double of(Algorithm algorithm) const {
    return makespans.at(static_cast<std::size_t>(algorithm));
  }
};

struct Study {
  std::string name;
  std::vector<Case> cases;
};

Case measure(const Demand& demand, unsigned switches, double delta_percent) {
  const Problem problem{demand, switches, heaviest_line(demand) * delta_percent / 100};
  Case measured{delta_percent, lower_bound(problem), floor_of(problem)};
  for (std::size_t which = 0; which < kAlgorithms.size(); ++which) {
    const std::clock_t began = std::clock();
    const Schedule found = schedule(problem, kAlgorithms[which]);
    measured.seconds[which] = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    check_schedule(problem, found);
    measured.makespans[which] = makespan_of(found, problem.delta);
    if (measured.makespans[which] < measured.floor * (1 - 1e-12)) {
      throw CheckFailed(fmt::format("{} beat the floor", kAlgorithmNames[which]));
    }
  }
  return measured;
}

void add_cases(Study& study, const Demand& demand) {
  if (degree(demand) == 0) {
    throw BadInput("a matrix has only zeros; allowed: one with a makespan to compare");
  }
  for (const double delta_percent : kDeltaPercents) {
    for (const unsigned switches : kSwitches) {
      study.cases.push_back(measure(demand, switches, delta_percent));
    }
  }
}

template <typename Ratio>
double mean(const Study& study, Ratio ratio, std::optional<double> only_delta_percent = {}) {
  double sum = 0;
  unsigned count = 0;
  for (const Case& one : study.cases) {
    if (one.delta_percent == only_delta_percent.value_or(one.delta_percent)) {
      sum += ratio(one);
      ++count;
    }
  }
  return sum / count;
}

auto over_bound(Algorithm algorithm) {
  return [algorithm](const Case& one) { return one.of(algorithm) / one.bound; };
}

auto over_spectra(Algorithm algorithm) {
  return [algorithm](const Case& one) { return one.of(algorithm) / one.of(Algorithm::kSpectra); };
}

double floor_over_bound(const Case& one) { return one.floor / one.bound; }

void print_tables(const std::vector<Study>& studies) {
  fmt::print("| over the bound | spectra | best | less | eclipse | floor |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (const Study& study : studies) {
    fmt::print("| {} |", study.name);
    for (const Algorithm algorithm : kAlgorithms) {
      fmt::print(" {:.3f} |", mean(study, over_bound(algorithm)));
    }
    fmt::print(" {:.3f} |\n", mean(study, floor_over_bound));
  }

  fmt::print("\n| over spectra | less | eclipse |\n|---|---|---|\n");
  for (const Study& study : studies) {
    fmt::print("| {} | {:.2f} | {:.2f} |\n", study.name,
               mean(study, over_spectra(Algorithm::kLess)),
               mean(study, over_spectra(Algorithm::kEclipse)));
  }

  fmt::print("\n| best (floor) | δ = {}% |\n|---|---|---|---|---|\n",
             fmt::join(kDeltaPercents, "% | "));
  for (const Study& study : studies) {
    fmt::print("| {} |", study.name);
    for (const double percent : kDeltaPercents) {
      fmt::print(" {:.3f} ({:.3f}) |", mean(study, over_bound(Algorithm::kBest), percent),
                 mean(study, floor_over_bound, percent));
    }
    fmt::print("\n");
  }

  fmt::print("\n| longest, ms | spectra | best | less | eclipse |\n|---|---|---|---|---|\n");
  for (const Study& study : studies) {
    fmt::print("| {} |", study.name);
    for (std::size_t which = 0; which < kAlgorithms.size(); ++which) {
      const auto seconds = [which](const Case& one) { return one.seconds[which]; };
      fmt::print(" {:.1f} |", 1000 * seconds(std::ranges::max(study.cases, {}, seconds)));
    }
    fmt::print("\n");
  }
}

int run(int argc, char** argv) {
  CLI::App app("Compares the circuit schedulers.", "./run studies ocs");
  std::vector<std::string> files;
  unsigned seeds = 5;
  std::optional<unsigned> ports;
  app.add_option("matrix", files, "Your own matrices, which share one more row");
  app.add_option("--seeds", seeds, "How many matrices of each workload")->capture_default_str();
  app.add_option("--ports", ports, "In place of each workload's usual number");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  std::vector<Demand> matrices;
  std::ranges::transform(files, std::back_inserter(matrices), [](const auto& file) {
    Warnings ignored;
    return formats::read_matrix(file, formats::Inputs(), ignored);
  });

  // The search was tuned on seeds below 10.
  constexpr unsigned kFirstSeed = 101;
  std::vector<Study> studies;
  const auto add_study = [&](std::string_view name, const auto& matrix_of) {
    studies.push_back({std::string(name)});
    for (unsigned seed = 0; seed < seeds; ++seed) {
      add_cases(studies.back(), matrix_of(kFirstSeed + seed));
    }
  };
  for (std::size_t which = 0; which < kWorkloads.size() && seeds > 0; ++which) {
    add_study(kWorkloadNames[which],
              [&](unsigned seed) { return generate(kWorkloads[which], seed, ports); });
    if (kWorkloads[which] == Workload::kBenchmark) {
      add_study("uneven", [&](unsigned seed) { return uneven_benchmark(seed, ports); });
    }
  }
  if (!matrices.empty()) {
    studies.push_back({"files"});
    for (const Demand& demand : matrices) {
      add_cases(studies.back(), demand);
    }
  }
  print_tables(studies);
  return 0;
}

}  // namespace
}  // namespace weft::ocs

int main(int argc, char** argv) {
  try {
    return weft::ocs::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return dynamic_cast<const weft::BadInput*>(&error) != nullptr ? 2 : 1;
  }
}
