// `weft pace`

#include <fmt/format.h>

#include "sw/cli/commands.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/flow_file.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

std::string pace(Scenario& scenario, const RunOptions& options) {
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

constexpr std::array kPaceFlags{Flag{"FLOWS", "", "flows", true},
                                Flag{"--duration", "TIME", "duration"},
                                Flag{"--line-rate", "RATE", "line_rate"},
                                Flag{"--config", "NAME", "config"}, Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kPaceCommand{
    .flags = kPaceFlags,
    .summary = "Pace flows at fixed rates through one NIC rate limiter.",
    .examples = "  weft pace examples/flows.csv --duration 10ms --line-rate 100Gbps\n",
    .run = pace,
    .runs_on_a_board = true};

}  // namespace weft::cli
