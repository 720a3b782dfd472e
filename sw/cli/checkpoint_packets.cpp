#include "sw/cli/checkpoint_packets.hpp"

#include <array>

#include "model/workload/periodic/plan.hpp"
#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/experiments/starvation.hpp"

namespace weft::cli {
namespace {

using Own = CheckpointScenario;

constexpr Picoseconds kSecond = driver::kMillisecond * 1000;

bool is_in_packets(const Scenario& scenario) {
  return scenario.checkpoint.form == CheckpointForm::kPacket;
}

Picoseconds time_scale_of(const Own& own) {
  const bool in_seconds = !own.compute.empty() && own.compute.front().in_seconds;
  return own.time_scale.value_or(in_seconds ? kSecond : driver::kMillisecond);
}

double shortest_seconds(const Own& own, const ExactTimes& times) {
  return times.empty() ? 0
                       : std::ranges::min(times, {}, &formats::ExactTime::value).value.to_double() *
                             ratio(time_scale_of(own), kSecond);
}

}  // namespace

void add_checkpoint_packets(SettingList& list) {
  const std::size_t first = list.size();
  list.insert(
      list.end(),
      {{.name = "protocol",
        .commands = kCheckpoint,
        .description = "Of the packet form. With fixed, the driver gives each writer f(n)/n.",
        .binding = stored(field(&Scenario::mlcc, &experiments::MlccSettings::protocol),
                          choice<nic::Protocol>(driver::kProtocolNames)),
        .own_default = "fixed"},
       {"mlcc.enabled", kCheckpoint, "In the packet form, turns MLCC on.",
        stored(field(&Scenario::checkpoint, &Own::mlcc), truth())},
       {"time_scale", kCheckpoint, "In the packet form, how long a time of 1, or of 1s, takes.",
        stored(field(&Scenario::checkpoint, &Own::time_scale),
               quantity(experiments::kTimeScaleRange)),
        "1s if times have units, else 1ms"}});
  borrow(list, Command::kMlcc, kCheckpoint,
         {{"config"},
          {"nic."},
          {"network.link_rate"},
          {"network.round_trip"},
          {"network.packet_size"},
          {"network.overhead"},
          {"network.jitter"},
          {"transport."},
          {"switch."},
          {"mlcc.max_bytes", "", "the size of the job's write"},
          {"mlcc."},
          {"pacer."},
          {"phase.gap", "", "a tenth of a cycle or a round trip, up to half of compute"},
          {"phase."},
          {"window."},
          {"reno."},
          {"cubic."},
          {"dctcp."},
          {"dcqcn."},
          {"swift."},
          {"homa."}});
  for (Setting& setting : std::span(list).subspan(first)) {
    setting.is_used = is_in_packets;
  }
}

void derive_packet_defaults(Scenario& scenario) {
  const Own& own = scenario.checkpoint;
  scenario.mlcc.plain = !own.mlcc;
  experiments::derive_defaults(scenario.mlcc, shortest_seconds(own, own.compute),
                               shortest_seconds(own, own.write));
}

void check_packet_settings(const Scenario& scenario) {
  for (const std::string& name : scenario.given) {
    // Every command takes --config.
    if (!is_in_packets(scenario) && name != "config" &&
        find_setting(Command::kCheckpoint, name).is_used == is_in_packets) {
      throw BadInput(fmt::format("{} has no effect on this form; it needs --form packet", name));
    }
  }
}

report::CheckpointRun run_in_packets(Scenario& scenario, const checkpoint::Fleet& fleet,
                                     const RunOptions& options, report::RunFacts& facts) {
  Own& own = scenario.checkpoint;
  experiments::PacketSettings settings{scenario.mlcc, time_scale_of(own)};
  own.time_scale = settings.unit;
  settings.nics.network.seed = *scenario.seed;
  experiments::validate(fleet, settings);
  experiments::warn_of_starvation(settings.nics, {}, *options.warnings);

  experiments::PacketResult result;
  facts = simulate(scenario, options, fleet.jobs(),
                   [&](sysc::Simulator& simulator, const Progress& progress) {
                     result = experiments::run_packets(fleet, settings, simulator, progress);
                   });
  return {.outcome = std::move(result.outcome), .packets = result.totals};
}

}  // namespace weft::cli
