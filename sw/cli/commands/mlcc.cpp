// `weft mlcc`

#include <fmt/format.h>

#include "model/topology/topology.hpp"
#include "model/workload/periodic/plan.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/declared_settings.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/experiments/starvation.hpp"
#include "sw/formats/quantity.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

using formats::format_quantity;

std::string mlcc_title(const Scenario& scenario) {
  const experiments::MlccSettings& settings = scenario.mlcc;
  const std::uint32_t jobs = settings.training.jobs;
  return fmt::format(
      "{} {} job{} on a {} of {}, {}", jobs,
      driver::kProtocolNames.at(static_cast<std::size_t>(settings.protocol)), jobs == 1 ? "" : "s",
      settings.network.links.shape, format_quantity(settings.network.links.link_rate),
      scenario.fidelity == Fidelity::kFlow ? "flow fidelity" : "configuration " + scenario.config);
}

std::string mlcc(Scenario& scenario, const RunOptions& options) {
  if (scenario.compare && *scenario.mlcc.plain) {
    throw BadInput("--compare runs both with and without MLCC; leave out --plain");
  }
  if (const std::uint32_t hosts = periodic::hosts_needed(scenario.mlcc.training);
      !scenario.fidelity && hosts > packet::kHostsRange.max && hosts <= topology::kMostHosts &&
      options.waves.empty()) {
    fall_back(scenario, fmt::format("the run has {} hosts", hosts));
  }
  scenario.fidelity = scenario.fidelity.value_or(Fidelity::kPacket);
  experiments::MlccSettings settings = scenario.mlcc;
  settings.flows_only = scenario.fidelity == Fidelity::kFlow;
  if (settings.flows_only && !options.waves.empty()) {
    throw BadInput("--waves records the RTL, which runs only at --fidelity packet");
  }
  settings.network.seed = *scenario.seed;
  if (!settings.flows_only) {
    experiments::warn_of_starvation(settings, {}, *options.warnings);
  }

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
  if (settings.flows_only) {
    facts = {.engine = report::kSoftware, .wall_seconds = facts.wall_seconds};
  }
  runs.asked_has_mlcc = !*scenario.mlcc.plain;
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, runs, facts); },
                  .table = [&] { return report::table(mlcc_title(scenario), runs, facts); },
                  .page = [&](const Journal& journal) { return report::page(runs, journal); }});
}

constexpr std::array kMlccFlags{
    Flag{"--protocol", "NAME", "protocol"},   Flag{"--jobs", "N", "jobs"},
    Flag{"--iteration", "TIME", "iteration"}, Flag{"--duty", "SHARE", "duty"},
    Flag{"--iterations", "N", "iterations"},  Flag{"--plain", "", "plain"},
    Flag{"--fidelity", "NAME", "fidelity"},   Flag{"--compare", "", "compare"},
    Flag{"--config", "NAME", "config"},       Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kMlccCommand{
    kMlccFlags, "Run training jobs on a packet network, with or without MLCC.",
    "  weft mlcc --protocol dctcp --jobs 2 --iterations 20 --compare\n"
    "  weft mlcc --protocol swift --iteration 1ms --iterations 3 --config fpga "
    "--engine lockstep\n",
    mlcc};

void add_mlcc(SettingList& list) {
  using experiments::MlccSettings;
  const auto own = [](auto... members) { return field(&Scenario::mlcc, members...); };
  Binding dcqcn_profile = stored(own(&MlccSettings::dcqcn_profile),
                                 choice<driver::DcqcnProfile>(driver::kDcqcnProfileNames));
  dcqcn_profile.watch = own(&MlccSettings::profile, &driver::NicProfile::dcqcn_gain).watch();
  list.insert(
      list.end(),
      {{"protocol", kMlcc, "The congestion control of every flow.",
        stored(own(&MlccSettings::protocol),
               choice(std::span(driver::kProtocolNames).subspan(1), nic::Protocol::kReno))},
       {"plain", kMlcc, "Turns MLCC off.", stored(own(&MlccSettings::plain), truth())},
       {"mlcc.priorities", kMlcc,
        "The shortest remaining phase goes first. PFC is then on by default.",
        stored(own(&MlccSettings::priorities), truth())},
       {"compare", kMlcc, "Runs with and without MLCC.",
        stored(field(&Scenario::compare), truth())},
       {"dcqcn.profile", kMlcc, "Gives DCQCN's constants, CNP spacing and marking their defaults.",
        dcqcn_profile},
       {"annealing.enabled", kMlcc, "The driver now and then makes a slow job wait.",
        stored(own(&MlccSettings::anneal), truth())},
       {"annealing.period", kMlcc, "Iterations between two such chances.",
        stored(own(&MlccSettings::annealing, &driver::Annealing::period),
               count(driver::kAnnealingPeriodRange))},
       {"annealing.cooling", kMlcc, "Each iteration multiplies the chance by e to the minus this.",
        stored(own(&MlccSettings::annealing, &driver::Annealing::cooling),
               real(driver::kCoolingRange))}});
  add_declared(list, own(&MlccSettings::training), kMlcc);
  // Without racks, these would have nothing to join.
  static std::vector names(topology::fabric_names().begin(), topology::fabric_names().end());
  std::erase_if(names, [](std::string_view name) { return name == "ocs" || name == "rail"; });
  list.push_back(
      {"network.topology", kMlcc, "How the switches are joined.",
       stored(own(&MlccSettings::network, &packet::Settings::links, &topology::LinkSettings::shape),
              name_among(names))});
  add_declared(list, own(&MlccSettings::network, &packet::Settings::links), kMlcc);
}

}  // namespace weft::cli
