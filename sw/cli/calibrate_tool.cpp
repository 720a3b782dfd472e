// `weft calibrate`

#include <fmt/format.h>

#include <boost/json.hpp>
#include <chrono>
#include <ostream>

#include "model/collective/calibration.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/machine.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/tools.hpp"
#include "sw/experiments/plan.hpp"
#include "sw/formats/nccl_log.hpp"
#include "sw/formats/number.hpp"
#include "sw/report/calibration_report.hpp"

namespace weft::cli {
namespace {

using collective::Measurement;

constexpr std::size_t kMostRowsFitted = 2000;
/// A rack of more GPUs than this spans several hosts.
constexpr std::uint32_t kMostGpusInAHost = 8;

constexpr std::array kCalibrateFlags{
    ToolFlag{"--out", "FILE.toml", "The machine to write."},
    ToolFlag{"--machine", "BASE",
             "The machine to start from. By default it is the preset with the logs' GPU."},
    ToolFlag{"--gpus-per-rack", "N",
             "Those that a test used in each rack. By default, those of a host."},
    ToolFlag{"--collective", "NAME", "Of tables that do not say which they are of."},
    ToolFlag{"--encoding", "NAME", "Of the logs and of BASE."},
    ToolFlag{"--json", "", "Print JSON."},
    ToolFlag{"--report", "FILE.html", "Write a page that plots the fit."}};

std::string preset_for(const std::string& device, Warnings& warnings) {
  for (const std::string_view name : machine_names()) {
    const std::string_view gpu =
        name.starts_with("dgx-") ? name.substr(4) : name.substr(0, name.find('-'));
    if (const std::string own = formats::folded(device);
        own.starts_with(fmt::format("nvidia{}", gpu))) {
      if (own.find("pcie") != std::string::npos || own.ends_with("nvl") || own.ends_with("40gb")) {
        warnings.add(
            fmt::format("the fit starts from {}, whose GPU and links are not those of an {}; "
                        "--machine names another",
                        name, formats::shown(device)));
      }
      return std::string(name);
    }
  }
  warnings.add(
      fmt::format("no preset has the GPU {}, so the fit starts from {}; --machine names another",
                  formats::shown(device), kDefaultMachine));
  return std::string(kDefaultMachine);
}

Scenario scenario_of(const std::vector<std::string>& settings) {
  std::vector<Assignment> assignments;
  assignments.reserve(settings.size());
  for (const std::string& setting : settings) {
    assignments.push_back(parse_assignment(Command::kCollective, setting));
  }
  return make_scenario(Command::kCollective, assignments);
}

std::vector<Measurement> measurements_of(std::span<const formats::NcclTable> tables,
                                         std::uint32_t rack,
                                         const std::optional<std::string>& gpus_per_rack) {
  std::vector<Measurement> all;
  for (const formats::NcclTable& table : tables) {
    std::uint32_t each =
        rack > kMostGpusInAHost ? usual_gpus_per_rack(table.gpus, rack) : table.gpus / table.hosts;
    if (gpus_per_rack) {
      each = static_cast<std::uint32_t>(
          formats::parse_count("--gpus-per-rack", *gpus_per_rack, 1, 1024));
    }
    each = std::min(each, table.gpus);
    if (table.gpus % each != 0) {
      throw BadInput(
          fmt::format("a test has {} GPUs, which do not fill racks of {}; allowed: a "
                      "--gpus-per-rack that divides them",
                      table.gpus, each));
    }
    for (const auto& [size, time] : table.rows) {
      all.push_back({table.collective, table.gpus, each, size, time});
    }
  }
  if (all.size() > kMostRowsFitted) {
    throw BadInput(
        fmt::format("the logs have {} rows; allowed: up to {}", all.size(), kMostRowsFitted));
  }
  return all;
}

/// What `weft collective` gives on the fitted machine.
Picoseconds simulated(const Measurement& row, std::vector<std::string> settings,
                      const collective::Library& library) {
  settings.insert(
      settings.end(),
      {fmt::format("program={}",
                   collective::kCollectiveNames.at(static_cast<std::size_t>(row.collective))),
       fmt::format("gpus={}", row.gpus), fmt::format("gpus_per_rack={}", row.gpus_per_rack),
       fmt::format("size={}", row.size.value())});
  Scenario scenario = scenario_of(settings);
  scenario.machine.library = library;
  const boost::json::value whole =
      boost::json::parse(run_scenario(scenario, {.json = true, .progress = [](double) {}}));
  return Picoseconds(std::llround(1000 * whole.at_pointer("/result/time_ns").to_number<double>()));
}

std::string toml_line(std::string_view key, const std::string& text) {
  const bool is_bare = text == "true" || text == "false" ||
                       text.find_first_not_of("0123456789.") == std::string::npos;
  return fmt::format("{} = {}\n", key,
                     is_bare ? text : boost::json::serialize(boost::json::string(text)));
}

std::string machine_text(std::span<const formats::Entry> base, const Scenario& fitted,
                         const report::Calibration& fit) {
  std::string text =
      "# Written by `weft calibrate`.\nformat = 1\n\n# From the machine that the fit started "
      "from.\n";
  for (const formats::Entry& entry : base) {
    if (entry.key != "format" && !entry.key.starts_with("error.") &&
        !formats::folded(entry.key).starts_with("library.")) {
      text += toml_line(entry.key, entry.text);
    }
  }
  text +=
      fmt::format("\n# Fitted to {} rows of nccl-tests. What they say nothing of is as it was.\n",
                  fit.rows.size());
  for (const report::UsedSetting& setting : used_settings(fitted)) {
    text +=
        setting.name.starts_with("library.") ? toml_line(setting.name, text_of(setting.value)) : "";
  }
  return text + fmt::format("\n# The mean, over those rows.\nerror.collectives = {:.3f}\n",
                            fit.mean_error());
}

void run_calibrate(Words words, RunOptions options, std::ostream& out) {
  const auto start = std::chrono::steady_clock::now();
  words.take_options({"--json", "--report"}, options);
  const std::optional<std::string> file = words.take("--out");
  const std::optional<std::string> asked_base = words.take("--machine");
  const std::optional<std::string> gpus_per_rack = words.take("--gpus-per-rack");
  const std::string encoding =
      words.take("--encoding").value_or(std::string(formats::kDefaultEncoding));
  formats::check_encoding("--encoding", encoding);
  std::optional<collective::Collective> unnamed;
  if (const std::optional<std::string> name = words.take("--collective")) {
    unnamed = static_cast<collective::Collective>(
        formats::parse_choice("--collective", *name, collective::kCollectiveNames));
  }
  std::vector<std::string> files = words.rest();
  if (const auto flag =
          std::ranges::find_if(files, [](const auto& word) { return word.starts_with("--"); });
      flag != files.end()) {
    throw BadInput(
        fmt::format("there is no flag {}; see `weft calibrate --help`", formats::shown(*flag)));
  }
  if (files.empty() || !file) {
    throw BadInput(fmt::format("{} is missing; allowed: weft calibrate LOG... --out FILE.toml",
                               file ? "LOG" : "--out"));
  }
  std::vector<Output> outputs = outputs_of(options);
  outputs.push_back({"--out", *file});
  check_outputs(outputs, files);
  check_not_written(outputs, asked_base.value_or(""));

  const formats::Inputs inputs(encoding);
  Warnings warnings;
  std::vector<formats::NcclTable> tables;
  for (const std::string& log : files) {
    std::ranges::move(formats::read_nccl_log(inputs.text(log), unnamed, warnings),
                      std::back_inserter(tables));
  }
  const std::string base = asked_base ? *asked_base : preset_for(tables.front().device, warnings);
  const std::vector<std::string> settings{"machine=" + base, "encoding=" + encoding};
  Scenario machine = scenario_of(settings);
  const std::vector<Measurement> measured =
      measurements_of(tables, machine.machine.rack_gpus, gpus_per_rack);
  machine.machine.library = collective::calibrate(
      machine.machine.library,
      experiments::wires_of({.racks = machine.fabric(), .nics = machine.mlcc}), measured);

  report::Calibration fit{.base = base, .file = *file};
  for (const Measurement& row : measured) {
    fit.rows.push_back({row, simulated(row, settings, machine.machine.library)});
  }
  save(*file, machine_text(machine_entries(base, inputs).second, machine, fit));

  Journal journal;
  options.journal = &journal;
  options.warnings = &warnings;
  report::RunFacts facts{
      kEngineNames.front(),
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  out << present(options, facts,
                 {.settings = {{"machine", base}, {"out", portable_path(*file)}},
                  .json = [&](auto used) { return report::json(used, fit, facts); },
                  .table = [&] { return report::table(fit, facts); },
                  .page = [&](const Journal&) { return report::page(fit); }});
}

}  // namespace

Tool calibrate_tool() {
  return {"calibrate",
          "Fit a machine to the logs of nccl-tests.",
          "LOG... --out FILE.toml [FLAGS]",
          "  weft calibrate examples/nccl.log --out mine.toml\n",
          kCalibrateFlags,
          run_calibrate};
}

}  // namespace weft::cli
