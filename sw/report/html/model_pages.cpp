#include <fmt/format.h>

#include "sw/report/html/figures.hpp"
#include "sw/report/model_report.hpp"

namespace weft::report {
namespace {

using experiments::TrainResult;

const std::vector<std::string_view> kPartsOfAStep{
    "computing",        "tensor parallelism",   "expert parallelism",      "context parallelism",
    "data parallelism", "pipeline parallelism", "waiting for other stages"};

std::vector<double> step_parts(const TrainResult& result, const TimeScale& scale) {
  std::vector<double> parts{scale(result.compute)};
  for (const Picoseconds exposed : result.exposed) {
    parts.push_back(scale(exposed));
  }
  parts.push_back(scale(result.bubble));
  return parts;
}

std::string verdict_on(const TrainRuns& runs) {
  const TrainResult& result = runs.asked;
  const TimeScale scale(result.step);
  const std::vector<double> parts = step_parts(result, scale);
  const auto most = std::max_element(parts.begin() + 1, parts.end());
  std::string text =
      fmt::format("A step takes {}: {} tokens a second, at an MFU of {}.", time_text(result.step),
                  grouped(std::llround(result.tokens_per_second)), percent_text(result.mfu));
  if (*most > 0) {
    text += fmt::format(" Beside computing, the most goes to {}: {}.",
                        kPartsOfAStep.at(most - parts.begin()),
                        percent_text(*most / scale(result.step)));
  }
  text += result.fits() ? "" : " The layout does not fit in memory.";
  return text + (runs.step_error ? fmt::format(" On measured steps, {} is off by {} on average.",
                                               runs.machine, percent_text(*runs.step_error))
                                 : " This machine has not been compared with measured steps.");
}

Figure memory_figure(const TrainResult& result) {
  Figure figure = stacked("Memory at its peak",
                          fmt::format("A GPU has {:.1f} GB. {}", real(result.capacity) / 1e9,
                                      rows_note(result.memory.size())),
                          {"GB"}, "stage", {"weights", "gradients", "optimizer", "activations"});
  for (std::size_t stage = 0; stage < result.memory.size(); ++stage) {
    const auto [weights, gradients, optimizer, activations] = result.memory[stage];
    add_row(figure, fmt::format("stage {}", stage),
            {weights / 1e9, gradients / 1e9, optimizer / 1e9, activations / 1e9});
  }
  return figure;
}

}  // namespace

Page page(const TrainRuns& runs, const Journal& journal) {
  const TrainResult& result = runs.asked;
  const TimeScale scale(result.step);
  const auto steps = [&](std::string title, std::string rows) {
    return stacked(std::move(title), "Communication counts only while no computation hides it.",
                   scale.axis(), std::move(rows), kPartsOfAStep);
  };
  Figure own = steps("Where a GPU's time goes", "GPUs");
  add_row(own, "mean", step_parts(result, scale));
  Figure fabrics = steps("Fabrics side by side", "fabric");
  fabrics.caption = kHowFabricsDiffer;
  for (const auto& [name, each] : runs.fabrics) {
    add_row(fabrics, fmt::format("{}, {} ports", name, grouped(each.switch_ports)),
            step_parts(each, scale));
  }
  Figure layouts = steps("The fastest layouts", "layout");
  for (const TrainResult& each : runs.search ? runs.search->best : std::vector<TrainResult>()) {
    add_row(layouts, each.layout.ways(), step_parts(each, scale));
  }
  Figure links = stacked("The busiest links", "The busiest of each tier and direction.",
                         {"share of the step, %"}, "link", {"sending"});
  for (const auto& [name, use] : result.whole.busiest_links) {
    add_row(links, name, {100 * use});
  }
  const Figure pipeline =
      time_line(journal, {"The pipeline's time line",
                          "The gaps are its bubble.",
                          "stage",
                          {"forward", "backward", "optimizer", "computing", "in a call"},
                          kNanosecond,
                          0,
                          in_ns(result.step)});
  return {verdict_on(runs), {pipeline, own, fabrics, layouts, memory_figure(result), links}};
}

Page page(const experiments::DecodeResult& result) {
  Figure costs{.kind = Figure::Kind::kPoints,
               .title = "What translation adds to each token",
               .caption = "The first finds the TLBs empty.",
               .x = {"token"},
               .y = {.label = "µs", .from_zero = true},
               .series = {{"translation"}}};
  const auto cost = [&](std::size_t token) {
    return in_ns(result.tokens[token]) - in_ns(result.ideal_tokens[token]);
  };
  for (std::size_t token = 0; token < std::min(result.translated, kMostPointsPlotted); ++token) {
    costs.series[0].marks.push_back({static_cast<double>(token + 1), cost(token) / 1000});
  }
  const std::size_t last = result.tokens.size() - 1;
  return {fmt::format("A token takes {}. Translation is {:.1f} µs of that, or {}.",
                      time_text(result.tokens[last]), cost(last) / 1000,
                      percent_text(cost(last) / in_ns(result.tokens[last]))),
          {costs}};
}

}  // namespace weft::report
