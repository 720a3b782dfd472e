#include "sw/cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sw/cli/run_options.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/tools.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kTermWidth = 28;

constexpr std::array kTranslateFlags{Flag{"REQUESTS", "", "requests", true},
                                     Flag{"--memory", "FILE", "tables.memory", true},
                                     Flag{"--root", "ADDRESS", "tables.root", true},
                                     Flag{"--mode", "MODE", "tables.mode", true},
                                     Flag{"--config", "NAME", "config"},
                                     Flag{"--seed", "N", "seed"}};
constexpr std::array kCollectiveFlags{Flag{"PROGRAM", "", "program", true},
                                      Flag{"--size", "SIZE", "size"},
                                      Flag{"--gpus", "N", "gpus"},
                                      Flag{"--matrix", "FILE", "matrix"},
                                      Flag{"--torus", "SHAPE", "torus.shape"},
                                      Flag{"--algorithm", "NAME", "algorithm"},
                                      Flag{"--form", "NAME", "form"},
                                      Flag{"--fidelity", "NAME", "fidelity"},
                                      Flag{"--warm", "KIND", "warm.kind"},
                                      Flag{"--compare", "", "compare"},
                                      Flag{"--sizes", "SIZES", "sizes"},
                                      Flag{"--msccl-out", "FILE.xml", "msccl_out"},
                                      Flag{"--config", "NAME", "config"},
                                      Flag{"--seed", "N", "seed"}};
constexpr std::array kReplayFlags{
    Flag{"FOLDER", "", "traces", true},   Flag{"--gpus", "N", "gpus"},
    Flag{"--compute", "KIND", "compute"}, Flag{"--shape", "AxB", "shape"},
    Flag{"--config", "NAME", "config"},   Flag{"--seed", "N", "seed"}};
constexpr std::array kPaceFlags{Flag{"FLOWS", "", "flows", true},
                                Flag{"--duration", "TIME", "duration"},
                                Flag{"--line-rate", "RATE", "line_rate"},
                                Flag{"--config", "NAME", "config"}, Flag{"--seed", "N", "seed"}};
constexpr std::array kMlccFlags{Flag{"--protocol", "NAME", "protocol"},
                                Flag{"--jobs", "N", "jobs"},
                                Flag{"--iteration", "TIME", "iteration"},
                                Flag{"--duty", "SHARE", "duty"},
                                Flag{"--iterations", "N", "iterations"},
                                Flag{"--plain", "", "plain"},
                                Flag{"--compare", "", "compare"},
                                Flag{"--config", "NAME", "config"},
                                Flag{"--seed", "N", "seed"}};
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
constexpr std::array kCheckpointFlags{Flag{"--compute", "T", "compute", true},
                                      Flag{"--write", "D", "write", true},
                                      Flag{"--jobs", "N", "jobs"},
                                      Flag{"--start", "STARTS", "start"},
                                      Flag{"--cycles", "N", "cycles"},
                                      Flag{"--throughput", "F", "throughput"},
                                      Flag{"--cap", "C", "cap"},
                                      Flag{"--draw", "P", "draw"},
                                      Flag{"--lag", "TIME", "lag"},
                                      Flag{"--jitter", "SIGMA", "jitter"},
                                      Flag{"--async", "", "async"},
                                      Flag{"--form", "NAME", "form"},
                                      Flag{"--exact", "", "exact"},
                                      Flag{"--plan", "", "plan"},
                                      Flag{"--protocol", "NAME", "protocol"},
                                      Flag{"--mlcc", "", "mlcc.enabled"},
                                      Flag{"--time-scale", "TIME", "time_scale"},
                                      Flag{"--config", "NAME", "config"},
                                      Flag{"--seed", "N", "seed"}};
constexpr std::array kPodFlags{
    Flag{"--racks", "N", "racks"},          Flag{"--gpus-per-rack", "N", "gpus_per_rack"},
    Flag{"--switches", "N", "switches"},    Flag{"--delta", "TIME", "delta"},
    Flag{"--protocol", "NAME", "protocol"}, Flag{"--plain", "", "plain"},
    Flag{"--config", "NAME", "config"},     Flag{"--seed", "N", "seed"}};

struct Description {
  std::span<const Flag> flags;
  std::string_view summary;
  std::string_view examples;
};

constexpr std::array<Description, kCommandNames.size()> kDescriptions{
    Description{kTranslateFlags, "Send requests through one Link MMU that walks your page table.",
                "  weft translate examples/requests.csv --memory examples/memory.csv \\\n"
                "      --root 0x80000000 --mode sv39x4\n"},
    Description{
        kCollectiveFlags, "Run a collective on a pod or a torus, and time it.",
        "  weft collective alltoall --gpus 16 --size 1MiB\n"
        "  weft collective alltoall --matrix examples/demand.csv\n"
        "  weft collective allreduce --warm prefetch --set mmu.l2_entries=64 --json\n"
        "  weft collective allreduce --torus 3x4 --algorithm trivance-bandwidth --size 64KiB\n"
        "  weft collective allreduce --torus 8x8 --compare\n"
        "  weft collective examples/ring_allreduce.xml --size 64KiB --config fpga --engine "
        "lockstep\n"},
    Description{kPaceFlags, "Pace flows at fixed rates through one NIC rate limiter.",
                "  weft pace examples/flows.csv --duration 10ms --line-rate 100Gbps\n"},
    Description{kMlccFlags, "Run training jobs on a packet network, with or without MLCC.",
                "  weft mlcc --protocol dctcp --jobs 2 --iterations 20 --compare\n"
                "  weft mlcc --protocol swift --iteration 1ms --iterations 3 --config fpga "
                "--engine lockstep\n"},
    Description{kOcsFlags, "Schedule a demand matrix on parallel optical circuit switches.",
                "  weft ocs examples/demand.csv --switches 2 --delta 10us --link-rate 400Gbps\n"
                "  weft ocs --workload moe --switches 4 --delta 1% --compare\n"
                "  weft ocs --workload gpt --config fpga --engine lockstep\n"},
    Description{
        kCheckpointFlags, "Run jobs that write checkpoints to shared storage, or plan a stagger.",
        "  weft checkpoint --compute 10 --write 2 --start 0,1/4,1/2 --cycles 4 --exact\n"
        "  weft checkpoint --compute 30min --write 2s --jobs 1000 --start random --cap 800\n"
        "  weft checkpoint --compute 30min --write 1min --jobs 8 --jitter 5s --plan\n"
        "  weft checkpoint --compute 10ms --write 2ms --form packet --protocol dctcp --mlcc\n"},
    Description{
        kPodFlags, "Train jobs on racks of GPUs, through all three blocks.",
        "  weft pod --racks 4 --gpus-per-rack 1 --delta 20us --set job.mine.allreduce_size=1MiB\n"},
    Description{kReplayFlags, "Replay Chakra execution traces on a pod.",
                "  weft replay examples/trace\n"
                "  weft replay examples/trace --config fpga --engine lockstep\n"}};

constexpr std::string_view kRunSummary = "Run a scenario file, or repeat a result from its JSON.";
constexpr std::string_view kRunExamples =
    "  weft run examples/allreduce.toml\n"
    "  weft run examples/allreduce.toml --size 64KiB --set mmu.l2_entries=64 --json\n";

constexpr std::string_view kExitStatus = "\nExit status: 0 done, 1 a check failed, 2 bad input.\n";

const Description& description_of(Command command) {
  return kDescriptions.at(static_cast<std::size_t>(command));
}

/// A term, and its meaning wrapped in a column beside it.
std::string entry(std::string_view term, std::string_view meaning) {
  constexpr std::size_t kRoom = kLineWidth - kTermWidth - 2;
  std::string text = term.size() < kTermWidth ? "" : fmt::format("  {}\n", term);
  while (!meaning.empty()) {
    const std::size_t length = meaning.size() <= kRoom ? meaning.size() : meaning.rfind(' ', kRoom);
    text += fmt::format("  {:<{}}{}\n", text.empty() ? term : "", kTermWidth,
                        meaning.substr(0, length));
    meaning.remove_prefix(length < meaning.size() ? length + 1 : meaning.size());
  }
  return text;
}

std::string meaning_of(const Setting& setting, bool required) {
  return fmt::format("{} [{}; {}]", setting.description, setting.binding.allowed,
                     required ? "required" : "default " + setting.default_text());
}

std::string term_of(const Flag& flag) {
  return fmt::format("{}{}{}", flag.name, flag.placeholder.empty() ? "" : " ", flag.placeholder);
}

}  // namespace

std::span<const Flag> flags(Command command) {
  static const auto with_common = [] {
    std::array<std::vector<Flag>, kDescriptions.size()> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      all.at(i).assign(kDescriptions.at(i).flags.begin(), kDescriptions.at(i).flags.end());
      all.at(i).push_back({"--encoding", "NAME", "encoding"});
    }
    return all;
  }();
  return with_common.at(static_cast<std::size_t>(command));
}

std::string program_help() {
  std::string text =
      "Weft runs an AI cluster's traffic through synthesizable blocks: as a fast model, as RTL, "
      "or\n"
      "as both in lockstep.\n\nUsage: weft COMMAND [FLAGS]\n\nCommands:\n";
  std::string examples;
  for (std::size_t i = 0; i < kCommandNames.size(); ++i) {
    text += entry(kCommandNames.at(i), kDescriptions.at(i).summary);
    examples += kDescriptions.at(i).examples;
  }
  text += entry(kRun, kRunSummary);
  examples += kRunExamples;
  for (const Tool& tool : tools()) {
    text += entry(tool.name, tool.summary);
    examples += tool.examples;
  }
  text += "\nFlags:\n";
  text += entry("-h, --help", "Print this. After a command, print its flags and settings.");
  text += entry("--version", "Print the version.");
  return fmt::format("{}\nExamples:\n{}{}", text, examples, kExitStatus);
}

std::string run_help() {
  return fmt::format(
      "{}\n\nUsage: weft run SCENARIO [FLAGS]\n\nExamples:\n{}\nArguments and flags:\n{}{}{}",
      kRunSummary, kRunExamples,
      entry(
          "SCENARIO",
          fmt::format("A TOML file with format = {}, command = \"NAME\" and any of that command's "
                      "settings; or what --json printed. Its paths start at its own folder.",
                      kScenarioFormat)),
      entry("FLAGS",
            "Those of the scenario's command, which override the file. `weft run SCENARIO --help` "
            "lists them, and the settings."),
      kExitStatus);
}

std::string tool_help(const Tool& tool) {
  std::string text;
  for (const ToolFlag& flag : tool.flags) {
    text += entry(term_of({flag.name, flag.placeholder}), flag.description);
  }
  return fmt::format("{}\n\nUsage: weft {} {}\n\nExamples:\n{}\nArguments and flags:\n{}{}",
                     tool.summary, tool.name, tool.usage, tool.examples, text, kExitStatus);
}

std::string command_help(Command command) {
  const Description& description = description_of(command);
  std::string usage(kCommandNames.at(static_cast<std::size_t>(command)));
  std::string text = "Arguments and flags:\n";
  for (const Flag& flag : flags(command)) {
    if (flag.required) {
      usage += fmt::format(" {}", term_of(flag));
    } else if (!flag.name.starts_with('-')) {
      usage += fmt::format(" [{}]", term_of(flag));
    }
    text += entry(term_of(flag), meaning_of(find_setting(command, flag.setting), flag.required));
  }
  text += entry("--set KEY=VALUE", "Change a setting. May be given many times.");
  for (const RunOption& option : run_options()) {
    text += entry(term_of({option.flag, option.placeholder}), option.description);
  }
  text += "\nSettings:\n";
  for (const Setting& setting : settings()) {
    if (setting.serves(command) &&
        std::ranges::count(flags(command), setting.name, &Flag::setting) == 0) {
      text += entry(setting.name_for(), meaning_of(setting, false));
    }
  }
  return fmt::format("{}\n\nUsage: weft {} [FLAGS]\n\nExamples:\n{}\n{}{}", description.summary,
                     usage, description.examples, text, kExitStatus);
}

}  // namespace weft::cli
