#include "sw/cli/replay_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/chakra.hpp"
#include "sw/report/html/pages.hpp"
#include "sw/report/replay_report.hpp"

namespace weft::cli {
namespace {

using workloads::Trace;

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

std::string note_on_rooflines(std::span<const Trace> traces, const workloads::Gpu& gpu) {
  if (std::ranges::all_of(traces, [](const Trace& trace) { return trace.rooflines == 0; })) {
    return "";
  }
  return fmt::format("Nodes without a duration took a roofline time, at {} TFLOP/s and {} TB/s.",
                     static_cast<double>(gpu.peak.peek().value()) / 1e12,
                     static_cast<double>(gpu.memory_rate.peek().value()) / 8e12);
}

}  // namespace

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
  const experiments::ReplaySettings settings{
      .fabric = scenario.fabric(),
      .gpus = scenario.gpus.value_or(static_cast<std::uint32_t>(traces.size())),
      .turns = scenario.turns,
      .shape = has_dimensions(traces) ? *scenario.rank_shape : std::nullopt,
      .check = *scenario.check};

  experiments::ReplayResult result;
  report::RunFacts facts = simulate(
      scenario, options, settings.gpus, [&](sysc::Simulator& simulator, const Progress& progress) {
        result = experiments::run_replay(traces, settings, simulator, progress);
      });
  warn_of_groups(traces.front(), result, *options.warnings);
  facts.note = note_on_rooflines(traces, scenario.gpu);
  scenario.gpus = settings.gpus;
  scenario.check.edit() = result.fabric.check;
  const std::string title =
      fmt::format("{} on {} GPU{}, configuration {}", scenario.traces, settings.gpus,
                  settings.gpus == 1 ? "" : "s", scenario.config);
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, result, facts); },
                  .table = [&] { return report::table(title, result, facts); },
                  .page = [&](const Journal& journal) { return report::page(result, journal); }});
}

}  // namespace weft::cli
