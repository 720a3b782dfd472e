#include "sw/cli/ocs_command.hpp"

#include <fmt/format.h>

#include <chrono>

#include "model/circuits/scale.hpp"
#include "sw/cli/ocs_problem.hpp"
#include "sw/cli/output_file.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

using experiments::OcsResult;

std::string counted(unsigned count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string sizes_of(unsigned ports, unsigned switches) {
  return fmt::format("{} and {}", counted(ports, "port", "ports"),
                     counted(switches, "switch", "switches"));
}

[[noreturn]] void refuse_size(const Scenario& scenario, const ocs::Problem& problem) {
  const ocs::NamedConfig* smallest = nullptr;
  for (const ocs::NamedConfig& named : ocs::named_configs()) {
    if (experiments::fits(problem, named.config) &&
        (smallest == nullptr || named.config.ports < smallest->config.ports)) {
      smallest = &named;
    }
  }
  throw BadInput(fmt::format(
      "{}: found {}; allowed on the RTL of {}: up to {}; {}", source_of(scenario.ocs),
      sizes_of(problem.demand.ports(), problem.switches), scenario.config,
      sizes_of(scenario.ocs.block.ports, scenario.ocs.block.switches),
      smallest != nullptr ? fmt::format("--config {} fits", smallest->name)
                          : "no configuration fits, but --engine model takes any size"));
}

void settle_scale(OcsScenario& own, const ocs::Problem& problem) {
  const double scale = ocs::scale_to_fit(problem, own.block.demand_bits).scale;
  if (own.scale.value_or(scale) != scale) {
    formats::refuse(
        "scale", to_text(own.scale.value_or(scale)),
        fmt::format("{}, which follows from the matrix, delta and ocs.demand_bits", scale));
  }
  own.scale = scale;
}

void check_matrix_out(const OcsScenario& own, const std::string& path, const std::string& waves) {
  if (is_same_place(path, waves)) {
    formats::refuse("--matrix-out", path, "a file other than that of --waves");
  }
  if (std::error_code absent; std::filesystem::equivalent(path, source_of(own), absent)) {
    formats::refuse("--matrix-out", path, "a file other than the input");
  }
  const OutputFile writable(path);
}

/// Says what ran where, if some of it did not run on the engine that was asked for.
std::string note_on_software(const Scenario& scenario, const RunOptions& options) {
  if (options.engine == sysc::Engine::kModel) {
    return "";
  }
  if (scenario.compare) {
    return "Only spectra ran on the RTL; the other algorithms exist only in software.";
  }
  return scenario.ocs.algorithm == ocs::Algorithm::kSpectra
             ? ""
             : fmt::format(
                   "No RTL ran: {} exists only in software.",
                   ocs::kAlgorithmNames.at(static_cast<std::size_t>(scenario.ocs.algorithm)));
}

OcsResult run(ocs::Algorithm algorithm, const ocs::Problem& problem, const Scenario& scenario,
              const RunOptions& options, report::RunFacts& facts) {
  OcsResult result;
  if (algorithm == ocs::Algorithm::kSpectra) {
    facts += simulate(scenario, options, 1,
                      [&](sysc::Simulator& simulator, const experiments::Progress& progress) {
                        result =
                            experiments::run_ocs(problem, scenario.ocs.block, simulator, progress);
                      });
    return result;
  }
  const auto start = std::chrono::steady_clock::now();
  result = experiments::run_ocs_software(problem, scenario.ocs.block, algorithm);
  facts.wall_seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace

std::string schedule_circuits(Scenario& scenario, const RunOptions& options) {
  OcsScenario& own = scenario.ocs;
  const bool uses_block = scenario.compare || own.algorithm == ocs::Algorithm::kSpectra;
  if (!uses_block && !options.waves.empty()) {
    throw BadInput("--waves records the RTL, which runs only --algorithm spectra");
  }
  ocs::validate(own.block);
  const ocs::Problem problem = load_problem(own, scenario.run.seed, options);
  if (uses_block && options.engine != sysc::Engine::kModel &&
      !experiments::fits(problem, own.block)) {
    refuse_size(scenario, problem);
  }
  const ocs::Config asked = std::exchange(own.block, experiments::grown_for(problem, own.block));
  settle_scale(own, problem);
  if (own.matrix_out) {
    check_matrix_out(own, *own.matrix_out, options.waves);
  }

  report::RunFacts facts{.engine = "software", .note = note_on_software(scenario, options)};
  report::OcsRuns runs{
      .delta = problem.delta, .scale = own.scale.value_or(1), .link_rate = own.link_rate};
  if (scenario.compare) {
    for (const ocs::Algorithm algorithm : ocs::kAlgorithms) {
      runs.compared.push_back(run(algorithm, problem, scenario, options, facts));
    }
    runs.asked = runs.compared.at(static_cast<std::size_t>(own.algorithm));
  } else {
    runs.asked = run(own.algorithm, problem, scenario, options, facts);
  }
  if (own.matrix_out) {
    save(*own.matrix_out, formats::to_csv(problem.demand));
  }
  if (options.journal != nullptr) {
    report::note_schedule(runs, *options.journal);
  }
  std::string title =
      fmt::format("{}: {}", source_of(own), sizes_of(problem.demand.ports(), problem.switches));
  if (uses_block) {
    title += fmt::format(", configuration {}{}", scenario.config,
                         own.block == asked ? "" : ", grown to fit");
  }
  return present(
      options, facts,
      {.settings = used_settings(scenario),
       .json = [&](auto used) { return report::json(used, runs, facts); },
       .table = [&] { return report::table(title, runs, facts); },
       .page = [&](const Journal& journal) { return report::page(problem.demand, runs, journal); },
       .unit = report::time_unit(runs)});
}

}  // namespace weft::cli
