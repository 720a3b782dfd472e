// The settings of the NIC rate limiter itself, and of `weft pace`.

#include <array>
#include <limits>

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

using experiments::MlccSettings;
using experiments::PaceSettings;

constexpr std::array kPace{Command::kPace};
constexpr std::array kBoth{Command::kPace, Command::kMlcc};

constexpr Hertz kPaperClock{1'000'000'000};
constexpr Hertz kFpgaClock{100'000'000};

Kind<bool> kind_of(Range<bool> /*range*/) { return truth(); }
Kind<unsigned> kind_of(Range<unsigned> range) { return count(range); }
Kind<double> kind_of(Range<double> range) { return real(range); }
template <typename Tag>
Kind<Amount<Tag>> kind_of(Range<Amount<Tag>> range) {
  return quantity(range);
}

/// For the constants that `derive_defaults` does not always give the same value.
std::string_view default_note(std::string_view constant) {
  constexpr auto kNotes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"phase.gap", "a tenth of an iteration or a round trip, up to half a computation"},
      {"window.initial", "11 below homa.window's, and at least 10"},
      {"window.idle_time", "200us, scaled to the network"},
      {"cubic.c", "4e13, scaled to the network"},
      {"swift.target", "30us, scaled to the network"},
      {"swift.increase", "1, scaled to the network"},
      {"dcqcn.minimum", "100Mbps, or the link rate if that is less"},
      {"dcqcn.maximum", "the link rate"},
      {"homa.window", "the packets of a round trip, and 2"},
      {"mlcc.period", "55us, scaled to the network"},
      {"mlcc.holdoff", "45us, scaled to the network"},
      {"mlcc.least_increase", "0.2% of the link rate"},
      {"mlcc.most_increase", "8% of the link rate"},
      {"mlcc.reference", "1.5 times the largest phase"},
      {"mlcc.patience", "half the link rate"},
  });
  const auto* found =
      std::ranges::find(kNotes, constant, [](const auto& note) { return note.first; });
  return found == kNotes.end() ? "" : found->second;
}

void add_constants(SettingList& list) {
  for (const driver::NicConstant& constant : driver::nic_constants()) {
    const auto bind = [](const auto& place) {
      return stored(field(&Scenario::mlcc, &MlccSettings::profile, place.member),
                    kind_of(place.range));
    };
    list.push_back({std::string(constant.name), kMlcc, constant.description,
                    std::visit(bind, constant.place), default_note(constant.name)});
  }

  Kind<std::vector<Bytes>> cutoffs = list_of(quantity(driver::kHomaCutoffRange));
  const std::string allowed =
      "7 sizes with commas between, each " + formats::format_range(driver::kHomaCutoffRange);
  list.push_back(
      {"homa.cutoffs",
       kMlcc,
       "Without MLCC, each that a flow's backlog does not exceed raises its priority by one.",
       {allowed,
        [=](Scenario& scenario, std::string_view what, std::string_view text) {
          const std::vector<Bytes> sizes = cutoffs.parse(what, text);
          if (sizes.size() != scenario.mlcc.profile.peek().homa_cutoffs.size()) {
            formats::refuse(what, text, allowed);
          }
          std::ranges::copy(sizes, scenario.mlcc.profile.edit().homa_cutoffs.begin());
        },
        [=](const Scenario& scenario) {
          const auto& sizes = scenario.mlcc.profile.peek().homa_cutoffs;
          return cutoffs.show({sizes.begin(), sizes.end()});
        },
        cutoffs.syntax,
        field(&Scenario::mlcc, &MlccSettings::profile, &driver::NicProfile::homa_cutoffs).watch()},
       "eighths of a message"});
}

void add_factor(SettingList& list) {
  using driver::JobSettings;
  const auto job = [](auto member) { return field(&Scenario::mlcc, &MlccSettings::mlcc, member); };
  list.insert(
      list.end(),
      {{"mlcc.slope", kMlcc, "S in F = S r + I, where r is the share of the phase that is done.",
        stored(job(&JobSettings::slope), real(driver::kFactorRange)), "the protocol's"},
       {"mlcc.intercept", kMlcc, "I in that equation.",
        stored(job(&JobSettings::intercept), real(driver::kFactorRange)), "the protocol's"},
       {"mlcc.scales_increase", kMlcc, "F scales the increase, Cubic's time and Homa's priority.",
        stored(job(&JobSettings::scales_increase), truth())},
       {"mlcc.scales_decrease", kMlcc, "F scales what a cut keeps.",
        stored(job(&JobSettings::scales_decrease), truth())},
       {"mlcc.scales_timer", kMlcc, "F scales the speed of DCQCN's increase timer.",
        stored(job(&JobSettings::scales_timer), truth())},
       {"mlcc.shares_increase", kMlcc, "For the increase, F is divided by the job's active flows.",
        stored(job(&JobSettings::shares_increase), truth()), "true, but for DCQCN and Homa"},
       {"mlcc.paces_window", kMlcc, "A window may fall below one packet, and is then paced.",
        stored(job(&JobSettings::paces_window), truth()), "true for Reno, Cubic and DCTCP"},
       {"mlcc.eases_cut", kMlcc, "If F rises, cuts get shallower as the phase goes on.",
        stored(job(&JobSettings::eases_cut), truth()), "true for Reno, Cubic and Swift"},
       {"mlcc.adapts_dcqcn", kMlcc, "DCQCN runs as ML-DCQCN.",
        stored(job(&JobSettings::adapts_dcqcn), truth()), "true for DCQCN"},
       {"mlcc.max_bytes", kMlcc, "What a block's share of a job sends in its largest phase.",
        stored(job(&JobSettings::max_bytes), quantity(driver::kPhaseBytesRange)), "learnt"},
       {"mlcc.max_gap", kMlcc, "A job's longest silence.",
        stored(job(&JobSettings::max_gap), quantity(driver::kPhaseGapRange)), "learnt"}});
}

}  // namespace

Hertz clock_of_configuration(std::string_view config) {
  return config == "paper" ? kPaperClock : kFpgaClock;
}

void add_pace(SettingList& list) {
  const auto pace = [](auto member) { return field(&Scenario::pace, member); };
  list.insert(
      list.end(),
      {{"flows", kPace, "The flows, with the columns rate and packet_bytes.",
        stored(field(&Scenario::flows), file_name("a table's file")), "none"},
       {"duration", kPace, "How long each flow is measured, from its own start.",
        stored(pace(&PaceSettings::duration), quantity(experiments::kPaceDurationRange))},
       {"line_rate", kPace, "Of the line that all flows share.",
        stored(pace(&PaceSettings::line_rate), quantity(driver::kRateRange))},
       {"pacer.credit", kPace, "How far a backlogged flow may fall behind and still catch up.",
        stored(pace(&PaceSettings::credit), quantity(driver::kCreditRange))}});
}

void add_nic(SettingList& list) {
  using nic::Config;
  constexpr std::array<std::pair<unsigned Config::*, std::string_view>, 3> kDescriptions{{
      {&Config::flows, "Flows that a block can hold."},
      {&Config::jobs, "Jobs that a block can hold: no more than flows."},
      {&Config::protocols, "An odd mask of the protocols that are built; 127 is all."},
  }};
  static_assert(sizeof(Config) == kDescriptions.size() * sizeof(unsigned));

  list.push_back(
      {"seed", kBoth, "Chooses all that is random, and the RTL's state before reset.", seed()});
  list.push_back({"config", kBoth, "The named set of NIC rate limiter sizes to start from.",
                  configuration(nic::named_configs(), field(&Scenario::mlcc, &MlccSettings::nic),
                                [](Scenario& scenario) {
                                  scenario.mlcc.nic = nic::named_config(scenario.config);
                                  scenario.mlcc.clock = clock_of_configuration(scenario.config);
                                })});
  for (const nic::Parameter& parameter : nic::parameters()) {
    const auto* described = std::ranges::find(kDescriptions, parameter.member,
                                              [](const auto& entry) { return entry.first; });
    list.push_back({fmt::format("nic.{}", parameter.setting), kBoth, described->second,
                    stored(field(&Scenario::mlcc, &MlccSettings::nic, parameter.member),
                           count<unsigned>({parameter.min, parameter.max}))});
  }
  list.push_back(
      {"nic.clock", kBoth, "The block's clock.",
       stored(field(&Scenario::mlcc, &MlccSettings::clock), quantity(experiments::kNicClockRange)),
       "1GHz for paper, else 100MHz"});
}

void add_protocols(SettingList& list) {
  add_factor(list);
  add_constants(list);
}

void fit_protocol_defaults(Scenario& scenario) {
  driver::NicProfile& profile = scenario.mlcc.profile.edit();
  packet::SwitchSettings& switches = scenario.mlcc.network.switches;
  if (!scenario.was_given("homa.cutoffs")) {
    experiments::spread_homa_cutoffs(scenario.mlcc);
  }
  if (!scenario.was_given("window.initial")) {
    profile.window_initial = std::max(std::min(profile.window_initial, profile.window_maximum),
                                      driver::NicProfile().window_initial);
  }
  if (!scenario.was_given("switch.ecn_min") && switches.ecn_max > Bytes(0)) {
    switches.ecn_min = std::min(*switches.ecn_min, switches.ecn_max);
  }
}

}  // namespace weft::cli
