#include "sw/cli/replay_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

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

/// What the run did that may surprise.
std::string notes_on(std::span<const Trace> traces, const experiments::ReplayResult& result) {
  std::vector<std::string> notes;
  const Trace& first = traces.front();
  if (result.ranks.size() == 1 && !first.calls.empty()) {
    notes.push_back(
        fmt::format("The trace has one rank, so nothing crossed the fabric; --gpus {} repeats it.",
                    first.world > 1 ? std::to_string(first.world) : "N"));
  } else if (result.groups_cut_short) {
    notes.emplace_back("The GPUs end within a process group, which ran with fewer ranks.");
  } else if (result.collectives > 0 && result.stored == Bytes(0)) {
    notes.emplace_back(
        "No collective moved data: each is empty, or in a process group that one rank names.");
  }
  const auto is_blind = [](const workloads::TraceNode& node) {
    return node.kind == workloads::TraceNode::Kind::kBlindCall;
  };
  for (const Trace& trace : traces) {
    if (const auto blind = std::ranges::find_if(trace.nodes, is_blind);
        blind != trace.nodes.end()) {
      notes.push_back(fmt::format(
          "Sends and receives that name no peer took their recorded time and moved no data; the "
          "first is {}.",
          trace.origin(static_cast<std::uint32_t>(blind - trace.nodes.begin()))));
      break;
    }
  }
  return fmt::to_string(fmt::join(notes, " "));
}

}  // namespace

std::string replay_traces(Scenario& scenario, const RunOptions& options) {
  const std::vector<Trace> traces = formats::read_chakra(scenario.traces);
  for (const Trace& trace : traces) {
    if (std::error_code absent; std::filesystem::equivalent(options.waves, trace.file, absent)) {
      formats::refuse("--waves", options.waves, "a file other than the input");
    }
  }
  if (const Trace& first = traces.front();
      first.rank > 0 && !scenario.gpus && first.file != scenario.traces) {
    throw BadInput(
        fmt::format("{}: rank 0 is missing; or give --gpus to repeat this one rank", first.file));
  }
  const experiments::ReplaySettings settings{
      .fabric = scenario.run,
      .gpus = scenario.gpus.value_or(static_cast<std::uint32_t>(traces.size())),
      .turns = scenario.turns,
      .check = scenario.check};

  experiments::ReplayResult result;
  report::RunFacts facts =
      simulate(scenario, options, settings.gpus,
               [&](sysc::Simulator& simulator, const experiments::Progress& progress) {
                 result = experiments::run_replay(traces, settings, simulator, progress);
               });
  facts.note = notes_on(traces, result);
  scenario.gpus = settings.gpus;
  scenario.check = result.fabric.check;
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
