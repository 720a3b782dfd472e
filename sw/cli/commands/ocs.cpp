// `weft ocs`

#include <fmt/format.h>

#include "model/circuits/scale.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/ocs_problem.hpp"
#include "sw/cli/output_file.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/report/html/pages.hpp"
#include "tb/ocs_rtl.hpp"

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

[[noreturn]] void refuse_size(const Scenario& scenario, const ocs::Problem& problem,
                              sysc::Engine engine) {
  const bool on_board = engine == sysc::Engine::kFpga;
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
      sizes_of(scenario.ocs.block->ports, scenario.ocs.block->switches),
      smallest != nullptr
          ? fmt::format("--config {} fits{}", smallest->name,
                        on_board && smallest->name != "board" ? ", on --engine rtl" : "")
          : "no configuration fits, but --engine model takes any size"));
}

/// For a setting that only records what the run finds.
void settle(std::string_view setting, std::optional<double>& given, double found,
            std::string_view from) {
  if (given.value_or(found) != found) {
    formats::refuse(setting, to_text(*given),
                    fmt::format("{}, which follows from {}", found, from));
  }
  given = found;
}

/// The model takes any problem, so its sizes give way.
bool grow_to_fit(Scenario& scenario, const ocs::Problem& problem, Warnings& warnings) {
  ocs::Config& block = scenario.ocs.block.edit();
  const ocs::Config asked = std::exchange(block, experiments::grown_for(problem, block));
  for (const ocs::Parameter& size : ocs::parameters()) {
    const std::string name = fmt::format("ocs.{}", size.setting);
    if (scenario.was_given(name) && asked.*size.member != block.*size.member) {
      warnings.add(fmt::format("{} is {}, too few for this matrix; the run takes {}", name,
                               asked.*size.member, block.*size.member));
    }
  }
  return block != asked;
}

/// A crossbar changes no grant, so RTL that has one gives the result of RTL that has none.
void take_built_crossbar(Scenario& scenario, Warnings& warnings) {
  ocs::Config with_crossbar = *scenario.ocs.block;
  with_crossbar.crossbar = 1;
  if (!tb::ocs_rtl_is_built(*scenario.ocs.block) && tb::ocs_rtl_is_built(with_crossbar)) {
    scenario.ocs.block.edit() = with_crossbar;
    warnings.add(
        "ocs.crossbar is 0, but this build has these sizes only with a crossbar, which changes no "
        "grant; the run takes 1");
  }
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
    const ocs::Config& block = *scenario.ocs.block;
    facts +=
        simulate(scenario, options, 1, [&](sysc::Simulator& simulator, const Progress& progress) {
          result = experiments::run_ocs(problem, block, simulator, progress);
        });
    return result;
  }
  ocs::Datapath datapath;
  if (algorithm == ocs::Algorithm::kBest) {
    datapath = {scenario.ocs.block[&ocs::Config::demand_bits],
                scenario.ocs.block[&ocs::Config::slots]};
  }
  facts += in_software(options, [&] {
    result = experiments::run_ocs_software(problem, datapath, algorithm, options.progress);
  });
  return result;
}

std::string schedule_circuits(Scenario& scenario, const RunOptions& options) {
  OcsScenario& own = scenario.ocs;
  const bool uses_block = scenario.compare || own.algorithm == ocs::Algorithm::kSpectra;
  if (!uses_block && !options.waves.empty()) {
    throw BadInput("--waves records the RTL, which runs only --algorithm spectra");
  }
  ocs::validate(own.block.peek());
  const ocs::Problem problem = load_problem(own, scenario.seed, options);
  if (uses_block && options.engine != sysc::Engine::kModel) {
    if (!experiments::fits(problem, *own.block)) {
      refuse_size(scenario, problem, options.engine);
    }
    take_built_crossbar(scenario, *options.warnings);
  }
  const bool has_grown = grow_to_fit(scenario, problem, *options.warnings);
  settle("delta_units", own.delta_units, problem.delta, "delta");
  settle("scale", own.scale, ocs::scale_to_fit(problem, own.block.peek().demand_bits).scale,
         "the matrix, delta and ocs.demand_bits");

  report::RunFacts facts{.note = note_on_software(scenario, options)};
  report::OcsRuns runs{
      .delta = problem.delta, .scale = own.scale.value_or(1), .link_rate = own.link_rate};
  if (scenario.compare) {
    for (const ocs::Algorithm algorithm : ocs::kAlgorithms) {
      const double part = 1.0 / ocs::kAlgorithms.size();
      const double done = part * static_cast<double>(runs.compared.size());
      runs.compared.push_back(
          run(algorithm, problem, scenario, for_part(options, done, done + part), facts));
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
    title +=
        fmt::format(", configuration {}{}", scenario.config, has_grown ? ", grown to fit" : "");
  }
  return present(
      options, facts,
      {.settings = used_settings(scenario),
       .json = [&](auto used) { return report::json(used, runs, facts); },
       .table = [&] { return report::table(title, runs, facts); },
       .page = [&](const Journal& journal) { return report::page(problem.demand, runs, journal); },
       .unit = report::time_unit(runs)});
}

constexpr std::array kOcsFlags{Flag{"MATRIX", "", "matrix"},
                               Flag{"--workload", "NAME", "workload"},
                               Flag{"--ports", "N", "ports"},
                               Flag{"--size", "SIZE", "size"},
                               Flag{"--switches", "N", "switches"},
                               Flag{"--delta", "DELTA", "delta"},
                               Flag{"--link-rate", "RATE", "link_rate"},
                               Flag{"--algorithm", "NAME", "algorithm"},
                               Flag{"--compare", "", "compare"},
                               Flag{"--diagonal", "WHAT", "diagonal"},
                               Flag{"--matrix-out", "FILE.csv", "matrix_out"},
                               Flag{"--config", "NAME", "config"},
                               Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kOcsCommand{
    .flags = kOcsFlags,
    .summary = "Schedule a demand matrix on parallel optical circuit switches.",
    .examples =
        "  weft ocs examples/demand.csv --switches 2 --delta 10us --link-rate 400Gbps\n"
        "  weft ocs --workload moe --switches 4 --delta 1% --compare\n"
        "  weft ocs --workload gpt --config fpga --engine lockstep\n",
    .run = schedule_circuits,
    .runs_on_a_board = true};

}  // namespace weft::cli
