#include "sw/cli/nic_commands.hpp"

#include <fmt/format.h>

#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/experiments/starvation.hpp"
#include "sw/formats/flow_file.hpp"
#include "sw/formats/quantity.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

using formats::format_quantity;

std::string mlcc_title(const Scenario& scenario) {
  const experiments::MlccSettings& settings = scenario.mlcc;
  const std::uint32_t jobs = settings.training.jobs;
  return fmt::format(
      "{} {} job{} on a {} of {}, configuration {}", jobs,
      driver::kProtocolNames.at(static_cast<std::size_t>(settings.protocol)), jobs == 1 ? "" : "s",
      network::kShapeNames.at(static_cast<std::size_t>(settings.network.links.shape)),
      format_quantity(settings.network.links.link_rate), scenario.config);
}

}  // namespace

std::string pace(const Scenario& scenario, const RunOptions& options) {
  experiments::PaceSettings settings = scenario.pace;
  settings.nic = scenario.mlcc.nic;
  settings.clock.period = period_of(scenario.mlcc.clock);
  nic::validate(settings.nic);
  const std::vector<driver::FlowSettings> flows = formats::read_flows(
      options.inputs->text(scenario.flows), settings.nic.flows, *options.warnings);

  experiments::PaceResult result;
  report::RunFacts facts =
      simulate(scenario, options, 1, [&](sysc::Simulator& simulator, const Progress& progress) {
        result = experiments::run_pace(flows, settings, simulator, progress);
      });
  return present(
      options, facts,
      {.settings = used_settings(scenario),
       .json = [&](auto used) { return report::json(used, result, facts); },
       .table = [&] { return report::table(flows, settings, result, facts); },
       .page =
           [&](const Journal& journal) { return report::page(flows, settings, result, journal); }});
}

std::string mlcc(const Scenario& scenario, const RunOptions& options) {
  if (scenario.compare && *scenario.mlcc.plain) {
    throw BadInput("--compare runs both with and without MLCC; leave out --plain");
  }
  experiments::MlccSettings settings = scenario.mlcc;
  settings.network.seed = *scenario.seed;
  experiments::warn_of_starvation(settings, {}, *options.warnings);

  const std::uint32_t hosts = experiments::hosts(settings);

  report::RunFacts facts;
  const auto run = [&](bool plain, const RunOptions& own) {
    settings.plain = plain;
    experiments::MlccResult result;
    facts +=
        simulate(scenario, own, hosts, [&](sysc::Simulator& simulator, const Progress& progress) {
          result = experiments::run_mlcc(settings, simulator, progress);
        });
    return result;
  };
  // The waves that stay are those of the last run: the one that failed, or the one with MLCC.
  report::MlccRuns runs;
  if (scenario.compare) {
    RunOptions unnoted = for_part(options, 0, 0.5);
    unnoted.journal = nullptr;
    runs.plain = run(true, unnoted);
  }
  runs.asked = run(*scenario.mlcc.plain, scenario.compare ? for_part(options, 0.5, 1) : options);
  const std::string_view heading = *scenario.mlcc.plain ? "plain" : "MLCC";
  return present(
      options, facts,
      {.settings = used_settings(scenario),
       .json = [&](auto used) { return report::json(used, runs, facts); },
       .table = [&] { return report::table(mlcc_title(scenario), heading, runs, facts); },
       .page = [&](const Journal& journal) { return report::page(heading, runs, journal); }});
}

}  // namespace weft::cli
