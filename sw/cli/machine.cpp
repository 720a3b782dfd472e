#include "sw/cli/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/core/errors.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/setting_list.hpp"
#include "sw/formats/number.hpp"

namespace weft::cli {
namespace {

// The build writes this list of names and texts from the files in machines/.
constexpr auto kPresets = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "machines.inc"
});

constexpr std::array<std::string_view, 11> kOfAMachine{
    "gpu.", "rack.", "library.", "buffers.", "fabric", "network.",
    "pod.", "mmu.",  "tables.",  "switches", "delta"};

void take_entry(const formats::Entry& entry, Assignment& assignment, Scenario& scenario) {
  if (entry.key == "format") {
    formats::parse_count("format", entry.text, kScenarioFormat, kScenarioFormat);
  } else if (entry.key == "error.collectives" || entry.key == "error.steps") {
    (entry.key == "error.steps" ? scenario.machine.step_error : scenario.machine.collective_error) =
        formats::parse_real(entry.key, entry.text, 0, 1e6);
  } else {
    const std::string name = assignment_to(Command::kTrain, entry.key, "").name();
    if (std::ranges::none_of(kOfAMachine,
                             [&](std::string_view group) { return is_or_is_in(name, group); })) {
      throw BadInput(fmt::format("{} is of a run, not of a machine; allowed here: {}", name,
                                 fmt::join(kOfAMachine, ", ")));
    }
    const auto own = std::ranges::find_if(settings(), [&](const Setting& setting) {
      return setting.name == name && setting.serves(scenario.command);
    });
    assignment.setting = own == settings().end() ? nullptr : &*own;
  }
}

}  // namespace

formats::Names machine_names() {
  static const auto kNames = [] {
    std::array<std::string_view, kPresets.size()> names;
    std::ranges::transform(kPresets, names.begin(),
                           [](const auto& preset) { return preset.first; });
    return names;
  }();
  return kNames;
}

std::pair<std::string, std::vector<formats::Entry>> machine_entries(const std::string& machine,
                                                                    const formats::Inputs& inputs) {
  if (names_a_file(machine, machine_names())) {
    std::vector entries = formats::read_toml(inputs.text(machine, formats::Punctuation::kKept));
    if (entries.empty()) {
      throw BadInput(
          machine +
          ": the file has no setting; allowed: those of a machine, as `weft calibrate` writes");
    }
    return {machine, std::move(entries)};
  }
  const auto& [name, text] =
      kPresets.at(formats::parse_choice("the machine", machine, machine_names()));
  return {std::string(name), formats::read_toml({std::string(name), std::string(text)})};
}

std::vector<Assignment> with_machine(std::span<const Assignment> assignments, Scenario& scenario) {
  std::vector<Assignment> all(assignments.begin(), assignments.end());
  const auto given = [&](std::string_view name) {
    const auto found = std::ranges::find_if(
        assignments, [&](const Assignment& each) { return each.setting->name == name; });
    return found == assignments.end() ? std::nullopt : std::optional(found->text);
  };
  const bool has_model = scenario.command == Command::kTrain ||
                         scenario.command == Command::kDecode || given("job.*.model");
  if (!given("machine") && !has_model) {
    return all;
  }
  const std::string machine = given("machine").value_or(std::string(kDefaultMachine));
  const std::string encoding = given("encoding").value_or(std::string(formats::kDefaultEncoding));
  formats::check_encoding("encoding", encoding);
  const auto [file, entries] = machine_entries(machine, formats::Inputs(encoding));
  scenario.machine.name = file;
  for (const formats::Entry& entry : entries) {
    Assignment assignment{.what = std::string(formats::trimmed(entry.key)),
                          .text = entry.text,
                          .where = fmt::format("{}:{}", file, entry.line),
                          .is_of_the_machine = true};
    try {
      take_entry(entry, assignment, scenario);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", assignment.where, error.what()));
    }
    if (assignment.setting != nullptr && !given(assignment.setting->name)) {
      all.push_back(std::move(assignment));
    }
  }
  return all;
}

std::uint32_t usual_gpus_per_rack(std::uint32_t gpus, std::uint32_t rack) {
  const std::uint32_t even = workload::divisors(gpus, rack).back();
  return gpus > rack && 2 * even > rack ? even : rack;
}

}  // namespace weft::cli
