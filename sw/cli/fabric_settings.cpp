#include "sw/cli/fabric_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"
#include "model/topology/topology.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/declared_settings.hpp"
#include "sw/cli/ledger.hpp"
#include "sw/cli/machine.hpp"
#include "sw/experiments/starvation.hpp"
#include "sw/report/rows.hpp"

namespace weft::cli {
namespace {

using experiments::MlccSettings;

constexpr std::array kOnRacks{Command::kPod, Command::kCollective, Command::kReplay,
                              Command::kTrain, Command::kDecode};
constexpr auto kOnlyPod = std::span(kOnRacks).first(1);
constexpr auto kAlone = std::span(kOnRacks).subspan(1);

/// As many as a leaf of a usual switch of 64 ports has.
constexpr std::uint32_t kRacksOnARailLeaf = 32;

bool has_packets(const Scenario& scenario) {
  return scenario.fidelity != Fidelity::kFlow || scenario.zoom;
}
bool has_packets_on_fabric(const Scenario& scenario) {
  return has_fabric(scenario) && has_packets(scenario);
}
bool has_circuits(const Scenario& scenario) {
  return has_fabric(scenario) && scenario.mlcc.network.links.shape == "ocs";
}
bool has_switches(const Scenario& scenario) {
  return has_fabric(scenario) && !has_circuits(scenario);
}
bool has_machine(const Scenario& scenario) { return scenario.machine.name.has_value(); }
bool has_no_steps(const Scenario& scenario) { return scenario.fidelity != Fidelity::kStep; }
bool has_library_costs(const Scenario& scenario) {
  return has_machine(scenario) && has_no_steps(scenario);
}
bool has_no_rack_rate(const Scenario& scenario) { return !scenario.machine.rack_rate; }
bool checks_stores(const Scenario& scenario) { return scenario.fidelity != Fidelity::kFlow; }

/// The first that matches counts. A name that ends in a dot is a group.
constexpr auto kUses = std::to_array<std::pair<std::string_view, bool (*)(const Scenario&)>>({
    {"library.", has_library_costs},
    {"machine", has_no_steps},
    {"rack.gpus", has_library_costs},
    {"rack.rate", has_no_steps},
    {"pod.link_rate", has_no_rack_rate},
    {"check.kind", checks_stores},
    {"check.data_limit", has_packets},
    {"switches", has_circuits},
    {"delta", has_circuits},
    {"ocs.", has_circuits},
    {"network.link_rate", has_fabric},
    {"network.round_trip", has_fabric},
    {"network.packet_size", has_fabric},
    {"network.overhead", has_fabric},
    {"network.jitter", has_packets_on_fabric},
    {"network.", has_switches},
    {"nic.flows", has_packets_on_fabric},
    {"nic.jobs", has_packets_on_fabric},
    {"nic.protocols", has_packets_on_fabric},
    {"nic.", has_fabric},
    {"fabric", has_fabric},
    {"protocol", has_fabric},
    {"plain", has_fabric},
    {"mlcc.paces_window", has_packets_on_fabric},
    {"mlcc.least_window", has_packets_on_fabric},
    {"mlcc.eases_cut", has_packets_on_fabric},
    {"mlcc.cut_depth", has_packets_on_fabric},
    {"mlcc.adapts_dcqcn", has_packets_on_fabric},
    {"mlcc.period", has_packets_on_fabric},
    {"mlcc.holdoff", has_packets_on_fabric},
    {"mlcc.increase_shift", has_packets_on_fabric},
    {"mlcc.least_increase", has_packets_on_fabric},
    {"mlcc.most_increase", has_packets_on_fabric},
    {"mlcc.", has_fabric},
    {"phase.", has_fabric},
    {"window.maximum", has_fabric},
    {"dcqcn.maximum", has_fabric},
    {"homa.window", has_fabric},
    {"transport.", has_packets_on_fabric},
    {"switch.", has_packets_on_fabric},
    {"pacer.", has_packets_on_fabric},
    {"window.", has_packets_on_fabric},
    {"reno.", has_packets_on_fabric},
    {"cubic.", has_packets_on_fabric},
    {"dctcp.", has_packets_on_fabric},
    {"dcqcn.", has_packets_on_fabric},
    {"swift.", has_packets_on_fabric},
    {"homa.", has_packets_on_fabric},
});

void say_which_runs_use_them(SettingList& list) {
  for (Setting& setting : list) {
    const auto* use = std::ranges::find_if(
        kUses, [&](const auto& each) { return is_or_is_in(setting.name, each.first); });
    const auto serves = [&](Command command) { return setting.serves(command); };
    if (use != kUses.end() && (std::ranges::any_of(kOnRacks, serves) || serves(Command::kMlcc))) {
      setting.is_used = use->second;
    }
  }
}

/// A job that names its GPUs fills racks, and there are as many of those as such jobs need.
void fit_pod_to_jobs(Scenario& scenario) {
  cluster::Settings& pod = scenario.cluster.pod;
  std::uint64_t racks = 0;
  for (auto& [name, job] : pod.jobs) {
    if (job.gpus && !scenario.was_given(fmt::format("job.{}.gpus_per_rack", name))) {
      job.gpus_per_rack = std::min(*job.gpus, usual_gpus_per_rack(*job.gpus, pod.gpus_per_rack));
    }
    racks += divide_up(job.gpus.value_or(0), job.gpus_per_rack);
    for (const std::uint64_t rack : job.gpus ? job.rack_ids : std::vector<std::uint32_t>()) {
      racks = std::max(racks, rack + 1);
    }
  }
  if (racks > 0 && !scenario.was_given("racks")) {
    pod.racks =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(racks, workload::kRacksRange.max));
  }
}

void borrow_for_fabrics(SettingList& list) {
  borrow(list, Command::kMlcc, kOnRacks,
         {{"plain"},
          {"nic."},
          {"network.link_rate", "100Gbps"},
          {"network.round_trip", "6us"},
          {"network.leaves_per_pod", "32"},
          {"network.hosts_per_leaf", "", "a rack's GPUs; on rails the racks, up to 32"},
          {"network.routing", "", "ecmp; spray on rails"},
          {"network."},
          {"transport."},
          {"switch."},
          {"mlcc.shares_increase", "", "true in a pod, but for DCQCN and Homa"},
          {"mlcc.paces_window", "", "true in a pod, for Reno, Cubic and DCTCP"},
          {"mlcc.eases_cut", "", "true in a pod, for Reno, Cubic and Swift"},
          {"mlcc.reference", "", "1.5 times what a GPU sends, or a link carries in 20ms"},
          {"mlcc."},
          {"phase.gap", "", "a tenth to a half of the shortest computation"},
          {"pacer."},
          {"phase."},
          {"window."},
          {"reno."},
          {"cubic."},
          {"dctcp."},
          {"dcqcn."},
          {"swift."},
          {"homa."}});
  find_in(list, "network.hosts_per_leaf").derived = true;
  find_in(list, "network.routing").derived = true;
  std::erase_if(list, [](const Setting& setting) {
    return setting.borrowed && setting.name == "network.topology";  // Here that is `fabric`.
  });
  borrow(list, Command::kOcs, kOnRacks, {{"ocs."}});
}

}  // namespace

void add_fabric(SettingList& list) {
  static constexpr std::array kWithoutSteps{Command::kPod, Command::kReplay, Command::kTrain,
                                            Command::kDecode, Command::kMlcc};
  const Binding fabric = stored(field(&Scenario::mlcc, &MlccSettings::network,
                                      &packet::Settings::links, &topology::LinkSettings::shape),
                                name_among(topology::fabric_names()));
  const std::size_t first = list.size();
  add_declared(list, field(&Scenario::cluster), kOnRacks);
  for (const char* name : {"racks", "gpus_per_rack", "storage.rate"}) {
    find_in(list, name).commands = kOnlyPod;
  }
  list.insert(
      list.begin() + static_cast<std::ptrdiff_t>(first),
      {{"gpus_per_rack", kAlone, "With more GPUs than this there are several racks.",
        stored(field(&Scenario::gpus_per_rack), count(workload::kGpusRange)),
        "all; on a machine, as many as fill its racks equally"},
       {"fabric", kAlone, "What joins the racks.", fabric, "", false, "fat-tree"},
       {"fabric", kOnlyPod, "What joins the racks.", fabric, "", false, "ocs"},
       {"fidelity", kWithoutSteps, "Simulate each store and packet, or share links among flows.",
        stored(field(&Scenario::fidelity), choice<Fidelity>(std::span(kFidelityNames).first(2))),
        "packet; flow on a machine, for a zoom, or past the limits of packets"},
       {"fail", kOnRacks, "The links between switches, or of a torus, that are down.",
        stored(field(&Scenario::failed_links), count<std::uint32_t>({0, 1U << 20U})), "0"},
       {"zoom", kOnRacks, "With flows, also runs this operation alone at packet fidelity.",
        stored(field(&Scenario::zoom), words("an operation's name")), "none"},
       {"protocol", kOnRacks, "The congestion control of every flow between racks.",
        stored(field(&Scenario::mlcc, &MlccSettings::protocol),
               choice<nic::Protocol>(driver::kProtocolNames)),
        "", false, "fixed"}});
  list.push_back(
      {"machine", kOnRacks,
       "Gives the GPU, the links, the racks, the fabric and the library's costs.",
       stored(field(&Scenario::machine, &MachineScenario::name),
              file_name(fmt::format("{}, or a TOML file", fmt::join(machine_names(), ", ")),
                        {machine_names().begin(), machine_names().end()})),
       "none; dgx-h100 with a model"});
  add_declared(list, field(&Scenario::machine), kOnRacks);
  static constexpr std::array kWithGraphs{Command::kPod, Command::kReplay, Command::kTrain,
                                          Command::kDecode};
  find_in(list, "buffers.pool").commands = kWithGraphs;
  borrow_for_fabrics(list);
  say_which_runs_use_them(list);
}

bool has_fabric(const Scenario& scenario) {
  if (std::ranges::count(kAlone, scenario.command) == 0) {
    return true;
  }
  return scenario.gpus_per_rack && scenario.gpus.value_or(0) > *scenario.gpus_per_rack;
}

void derive_fabric_defaults(Scenario& scenario) {
  cluster::Settings& pod = scenario.cluster.pod;
  const bool takes_machines_racks = has_machine(scenario) && !scenario.was_given("gpus_per_rack");
  if (scenario.command == Command::kPod) {
    pod.gpus_per_rack = takes_machines_racks ? scenario.machine.rack_gpus : pod.gpus_per_rack;
    fit_pod_to_jobs(scenario);
  } else {
    if (takes_machines_racks && !scenario.torus.shape) {
      scenario.gpus_per_rack =
          usual_gpus_per_rack(scenario.gpus.value_or(1), scenario.machine.rack_gpus);
    }
    pod.gpus_per_rack = scenario.gpus_per_rack.value_or(1);
    pod.racks = static_cast<std::uint32_t>(divide_up(scenario.gpus.value_or(1), pod.gpus_per_rack));
  }
  topology::LinkSettings& links = scenario.mlcc.network.links;
  links.hosts_per_leaf.edit() = pod.gpus_per_rack;
  links.routing = topology::Routing::kEcmp;
  if (links.shape == "rail") {
    const std::uint32_t over = links.oversubscription;
    links.hosts_per_leaf.edit() =
        over * static_cast<std::uint32_t>(divide_up(std::min(pod.racks, kRacksOnARailLeaf), over));
    links.routing = topology::Routing::kSpray;
  }
  experiments::derive_defaults(scenario.cluster, scenario.mlcc);
}

void adopt_for_fabric(Scenario& scenario) {
  const auto has_it = [&](const auto& configs) {
    return std::ranges::any_of(configs,
                               [&](const auto& each) { return each.name == scenario.config; });
  };
  if (has_it(nic::named_configs())) {
    scenario.mlcc.nic = nic::named_config(scenario.config);
    scenario.mlcc.clock = clock_of_configuration(scenario.config);
  }
  if (has_it(ocs::named_configs())) {
    scenario.ocs.block = ocs::named_config(scenario.config);
    scenario.cluster.ocs_clock = clock_of_configuration(scenario.config);
  }
}

void settle_fabric(Scenario& scenario, const RunOptions& options) {
  if (scenario.command != Command::kPod && has_fabric(scenario)) {
    derive_defaults(scenario);
    options.ledger->watch();
  }
  if (scenario.failed_links > 0U && !scenario.torus.shape && !has_switches(scenario)) {
    throw BadInput(
        "fail needs links between switches; allowed: a torus, or several racks with any fabric but "
        "ocs");
  }
  if (const std::string machine = scenario.machine.name.value_or("");
      names_a_file(machine, machine_names()) && has_machine(scenario)) {
    static_cast<void>(options.inputs->text(machine));  // For its checksum, and to guard it.
  }
  const bool needs_packets = !options.waves.empty() || scenario.check.peek();
  if ((scenario.zoom || (has_machine(scenario) && !needs_packets)) && !scenario.fidelity) {
    scenario.fidelity = Fidelity::kFlow;
  }
  if (scenario.zoom && scenario.fidelity != Fidelity::kFlow) {
    throw BadInput(
        "zoom takes one operation from flows down to packets; allowed with it: --fidelity flow");
  }
  if (!has_packets(scenario) && !options.waves.empty()) {
    throw BadInput("--waves records the RTL at packet fidelity; allowed with flows: also --zoom");
  }
}

experiments::ClusterSetup setup_of(Scenario& scenario, const RunOptions& options) {
  experiments::ClusterSetup setup{
      .cluster = scenario.cluster,
      .racks = scenario.fabric(),
      .nics = scenario.mlcc,
      .library = has_machine(scenario) ? std::optional(scenario.machine.library) : std::nullopt,
      .gpu = scenario.gpu,
      .pool = scenario.machine.pool,
      .flows_only = scenario.fidelity == Fidelity::kFlow,
      .zoom = scenario.zoom,
      .on_fabric = has_fabric(scenario)};
  setup.nics.network.seed = setup.racks.seed;
  setup.warn = [warnings = options.warnings](std::string text) { warnings->add(std::move(text)); };
  if (setup.on_fabric) {
    setup.scheduler = *scenario.ocs.block;
    setup.failed_links = scenario.failed_links.value_or(0);
  }
  if (has_circuits(scenario)) {  // A pair of GPUs has one path.
    setup.nics.network.links.routing = topology::Routing::kEcmp;
  }
  if (has_packets_on_fabric(scenario)) {
    experiments::warn_of_starvation(setup.nics, pod_paths(setup.cluster, setup.nics.network.links),
                                    *options.warnings);
  }
  if (!scenario.was_given("fidelity") && options.waves.empty() && !scenario.check.peek()) {
    setup.is_impatient =
        scenario.command != Command::kPod && options.engine == sysc::Engine::kModel;
    setup.fall_back = [&scenario](std::string_view reason) { fall_back(scenario, reason); };
  }
  scenario.fidelity = scenario.fidelity.value_or(Fidelity::kPacket);
  return setup;
}

void fall_back(Scenario& scenario, std::string_view reason) {
  scenario.fidelity = Fidelity::kFlow;
  scenario.is_past_packets = reason != experiments::kOnlySlow;
  scenario.fall_back =
      !scenario.is_past_packets
          ? "This run is too large for packet fidelity to be quick, so it took flow "
            "fidelity; --fidelity packet overrides that."
          : fmt::format(
                "This run is too large for packet fidelity, so it took flow "
                "fidelity; --fidelity packet would be refused ({}).",
                reason.substr(0, reason.find("; allowed")));
}

std::string gpus_text(const Scenario& scenario) {
  return report::counted(scenario.gpus.value_or(0), "GPU") +
         (has_machine(scenario) ? " of " + *scenario.machine.name : "") +
         (has_fabric(scenario)
              ? fmt::format(" in racks of {} with the fabric {}", *scenario.gpus_per_rack,
                            scenario.mlcc.network.links.shape)
              : "");
}

}  // namespace weft::cli
