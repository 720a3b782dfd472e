// `weft replay`

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "sw/cli/bindings.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/setting_list.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/cli/torus_settings.hpp"
#include "sw/formats/chakra.hpp"
#include "sw/report/html/pages.hpp"
#include "sw/report/replay_report.hpp"

namespace weft::cli {
namespace {

using workload::Trace;

/// Of the communication that the GPUs could not carry out as the trace has it.
void warn_of_groups(const Trace& first, const experiments::ReplayResult& result,
                    Warnings& warnings) {
  if (result.ranks.size() == 1 && !first.calls.empty()) {
    warnings.add(fmt::format(
        "{}: the trace has one rank, so nothing crossed the fabric; --gpus {} repeats it",
        first.file, first.world > 1 ? std::to_string(first.world) : "N"));
  } else if (result.groups_cut_short) {
    warnings.add(fmt::format("{}: the GPUs end within a process group, which ran with fewer ranks",
                             first.file));
  } else if (!result.lone_collective.empty()) {
    warnings.add(
        fmt::format("{}: its group has one rank, so it moves no data", result.lone_collective));
  }
}

bool has_dimensions(std::span<const Trace> traces) {
  return std::ranges::any_of(traces, [](const Trace& trace) {
    return std::ranges::any_of(trace.calls,
                               [](const auto& call) { return call.dimensions.listed > 0; });
  });
}

std::string note_on_rooflines(std::span<const Trace> traces, const workload::Gpu& gpu) {
  if (std::ranges::all_of(traces, [](const Trace& trace) { return trace.rooflines == 0; })) {
    return "";
  }
  return fmt::format("Nodes without a duration took a roofline time, at {} TFLOP/s and {} TB/s.",
                     static_cast<double>(gpu.peak.peek().value()) / 1e12,
                     static_cast<double>(gpu.memory_rate.peek().value()) / 8e12);
}

std::string replay_traces(Scenario& scenario, const RunOptions& options) {
  const std::vector<Trace> traces =
      formats::read_chakra(scenario.traces, *options.inputs, scenario.gpu, *options.warnings);
  if (traces.size() == 1 && !scenario.gpus && *scenario.rank_shape) {
    scenario.gpus = scenario.rank_shape->value().nodes();
  }
  if (const Trace& first = traces.front();
      first.rank > 0 && !scenario.gpus && first.file != scenario.traces) {
    throw BadInput(
        fmt::format("{}: rank 0 is missing; or give --gpus to repeat this one rank", first.file));
  }
  scenario.gpus = scenario.gpus.value_or(static_cast<std::uint32_t>(traces.size()));
  settle_fabric(scenario, options);
  const experiments::ReplaySettings settings{
      .setup = setup_of(scenario, options),
      .gpus = *scenario.gpus,
      .turns = scenario.turns,
      .shape = has_dimensions(traces) ? *scenario.rank_shape : std::nullopt,
      .check = *scenario.check};

  experiments::ReplayResult result;
  report::RunFacts facts =
      simulate(scenario, options, most_blocks(scenario),
               [&](sysc::Simulator& simulator, const Progress& progress) {
                 result = experiments::run_replay(traces, settings, simulator, progress);
               });
  warn_of_groups(traces.front(), result, *options.warnings);
  facts.note = note_on_rooflines(traces, scenario.gpu);
  scenario.check.edit() = result.fabric.check;
  const std::string title =
      fmt::format("{} on {}, configuration {}{}", scenario.traces, gpus_text(scenario),
                  scenario.config, scenario.fidelity == Fidelity::kFlow ? ", flow fidelity" : "");
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, result, facts); },
                  .table = [&] { return report::table(title, result, facts); },
                  .page = [&](const Journal& journal) { return report::page(result, journal); }});
}

Kind<workload::FlopsPerSecond> teraflops() {
  using workload::FlopsPerSecond;
  static constexpr double kTera = 1e12;
  const auto in_tera = [](FlopsPerSecond rate) {
    return static_cast<double>(rate.value()) / kTera;
  };
  const Kind<double> number =
      real({in_tera(workload::kPeakRange.min), in_tera(workload::kPeakRange.max)});
  return {number.allowed,
          [=](std::string_view what, std::string_view text) {
            return FlopsPerSecond(std::llround(number.parse(what, text) * kTera));
          },
          in_tera};
}

constexpr std::array kReplayFlags{
    Flag{"FOLDER", "", "traces", true},   Flag{"--gpus", "N", "gpus"},
    Flag{"--compute", "KIND", "compute"}, Flag{"--shape", "AxB", "shape"},
    Flag{"--config", "NAME", "config"},   Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kReplayCommand{kReplayFlags, "Replay Chakra execution traces.",
                                 "  weft replay examples/trace\n"
                                 "  weft replay examples/trace --config fpga --engine lockstep\n",
                                 replay_traces, true};

void add_replay(SettingList& list) {
  static constexpr std::array kReplay{Command::kReplay};
  list.insert(
      list.end(),
      {{"traces", kReplay, "The Chakra traces, a file for each rank.",
        stored(field(&Scenario::traces), file_name("a folder, FOLDER/NAME, or one file")), "none"},
       {"gpus", kReplay, "The GPUs that take part. Each repeats a trace of one rank.",
        stored(field(&Scenario::gpus), count<std::uint32_t>({1, workload::kMostTracedGpus})),
        "one for each file"},
       {"compute", kReplay,
        "Which compute nodes take turns: those of one stream, or all on a GPU and all on its host.",
        stored(field(&Scenario::turns), choice<workload::Turns>(workload::kTurnsNames))},
       {"shape", kReplay, "How the ranks are laid out, for collectives that have involved_dim.",
        stored(field(&Scenario::rank_shape), shape_kind()), "none"},
       {"gpu.tflops", kReplay, "A GPU's peak in TFLOP/s, for nodes that have no duration.",
        stored(field(&Scenario::gpu, &workload::Gpu::peak), teraflops())},
       {"gpu.memory_rate", kReplay, "At which those nodes move their bytes.",
        stored(field(&Scenario::gpu, &workload::Gpu::memory_rate),
               quantity(workload::kMemoryRateRange))}});
  borrow(list, Command::kCollective, kReplay,
         {{"seed"}, {"config"}, {"mmu."}, {"tables."}, {"pod."}, {"check."}});
}

}  // namespace weft::cli
