// The settings of `weft ocs`.

#include <fmt/ranges.h>

#include <array>
#include <limits>

#include "model/circuits/scale.hpp"
#include "model/circuits/workloads.hpp"
#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

constexpr std::array kOcs{Command::kOcs};
constexpr std::array<std::string_view, 2> kDiagonalNames{"keep", "drop"};
constexpr std::string_view kAllowedDelta =
    "a number from 0 to 1e100 in the matrix's units, a share of its heaviest line such as 1%, a "
    "size in whole bytes, or a time in whole ps";

static_assert(ocs::kMostDelta == 1e100);

Delta parse_delta(std::string_view what, std::string_view text) {
  const std::string name = formats::folded(text);
  try {
    if (name.ends_with('b') || name.ends_with("byte") || name.ends_with("bytes")) {
      return static_cast<double>(formats::parse_quantity(what, text, formats::Dimension::kSize));
    }
    if (name.ends_with('s') || name.ends_with("sec") || name.ends_with("second")) {
      return Picoseconds(formats::parse_quantity(what, text, formats::Dimension::kTime));
    }
    const double number = formats::parse_real(what, text, 0, ocs::kMostDelta);
    return name.ends_with('%') ? Delta(ShareOfHeaviestLine{number}) : Delta(number);
  } catch (const BadInput& error) {
    if (std::string_view(error.what()).find(" may m") != std::string_view::npos) {
      throw;  // An ambiguous number or unit keeps its own message.
    }
    std::string_view rest = text;
    const std::optional<formats::Decimal> number = formats::take_number(what, rest);
    const bool tiny = number && number->exponent < 0 && !number->rounded();
    formats::refuse(what, text,
                    tiny ? "0, or a number that is not too small for a double" : kAllowedDelta);
  }
}

report::Value show_delta(const Delta& delta) {
  if (const auto* part = std::get_if<ShareOfHeaviestLine>(&delta)) {
    return fmt::format("{:.15g}%", 100 * part->share);
  }
  if (const auto* time = std::get_if<Picoseconds>(&delta)) {
    return formats::format_quantity(*time);
  }
  return std::get<double>(delta);
}

void add_problem(SettingList& list) {
  const auto own = [](auto member) { return field(&Scenario::ocs, member); };
  Kind<double> found = real({0, std::numeric_limits<double>::max()});
  found.allowed = "the one that the run finds";
  found.syntax.found_by_the_run = true;
  std::vector<std::string_view> names(ocs::kWorkloadNames.begin(), ocs::kWorkloadNames.end());
  names.insert(names.end(), collective::kCollectiveNames.begin(),
               collective::kCollectiveNames.end());
  list.insert(
      list.end(),
      {{"matrix", kOcs, "The demand: what each input, a row, has for each output.",
        stored(own(&OcsScenario::matrix), file_name("a matrix's file")), "none"},
       {"workload", kOcs, "Makes the matrix, in place of a file.",
        stored(own(&OcsScenario::workload),
               file_name(fmt::format("{}, or an MSCCL XML file", fmt::join(names, ", ")), names)),
        "none"},
       {"ports", kOcs, "Of the workload.",
        stored(own(&OcsScenario::ports), count<unsigned>({1, ocs::kMostPorts})),
        "the file's or the generator's; 16 for a collective"},
       {"size", kOcs, "Of a collective, or about that of a generated matrix's heaviest line.",
        stored(own(&OcsScenario::size), quantity(experiments::kCollectiveSizeRange)),
        "1MiB for a collective"},
       {"diagonal", kOcs, "Whether input i gets a circuit to output i, or that demand is left out.",
        stored(own(&OcsScenario::diagonal), choice<Diagonal>(kDiagonalNames)),
        "keep, with a warning for a matrix's file"},
       {"matrix_out", kOcs, "Saves the matrix as CSV.",
        stored(own(&OcsScenario::matrix_out), output_name()), "none"},
       {"switches", kOcs, "The circuit switches that work in parallel.",
        stored(own(&OcsScenario::switches), count<unsigned>({1, ocs::kMostSwitches}))},
       {"delta", kOcs, "How long a switch is dark before each permutation.",
        stored(own(&OcsScenario::delta),
               Kind<Delta>{std::string(kAllowedDelta), parse_delta, show_delta})},
       {"link_rate", kOcs, "Of one circuit. The matrix is then in bytes, and times are given too.",
        stored(own(&OcsScenario::link_rate), quantity(store::kLinkRateRange)), "none"},
       {"algorithm", kOcs, "The scheduler. Only spectra runs on the block; the rest are software.",
        stored(own(&OcsScenario::algorithm), choice<ocs::Algorithm>(ocs::kAlgorithmNames))},
       {"compare", kOcs, "Runs every algorithm.", stored(field(&Scenario::compare), truth())},
       {"delta_units", kOcs, "What delta is in the matrix's units.",
        stored(own(&OcsScenario::delta_units), found), "that of delta"},
       {"scale", kOcs, "What one of the block's units is in the matrix's.",
        stored(own(&OcsScenario::scale), found), "the smallest power of two at which all fits"},
       {"seed", kOcs, "Chooses a generated matrix, and the RTL's state before reset.", seed()}});
}

void add_block(SettingList& list) {
  using ocs::Config;
  constexpr std::array<std::pair<unsigned Config::*, std::string_view>, 7> kDescriptions{{
      {&Config::ports, "The most ports of a matrix."},
      {&Config::switches, "The most switches."},
      {&Config::slots, "Slots on each switch: at least ocs.ports, and rises to that unless given."},
      {&Config::demand_bits, "The width of an entry, a duration and delta."},
      {&Config::link_bits, "What one circuit of the crossbar carries in a cycle."},
      {&Config::schedules, "The schedules that are kept, to be played again with no solve."},
      {&Config::crossbar, "With 0, the block only steers the switches, and carries no data."},
  }};
  static_assert(sizeof(Config) == kDescriptions.size() * sizeof(unsigned));

  list.push_back({"config", kOcs, "The named set of OCS scheduler sizes to start from.",
                  configuration(ocs::named_configs(), field(&Scenario::ocs, &OcsScenario::block),
                                [](Scenario& scenario) {
                                  scenario.ocs.block = ocs::named_config(scenario.config);
                                })});
  for (const ocs::Parameter& parameter : ocs::parameters()) {
    const auto* described = std::ranges::find(kDescriptions, parameter.member,
                                              [](const auto& entry) { return entry.first; });
    list.push_back({fmt::format("ocs.{}", parameter.setting), kOcs, described->second,
                    stored(field(&Scenario::ocs, &OcsScenario::block, parameter.member),
                           count<unsigned>({parameter.min, parameter.max}))});
  }
}

}  // namespace

void add_ocs(SettingList& list) {
  add_problem(list);
  add_block(list);
}

}  // namespace weft::cli
