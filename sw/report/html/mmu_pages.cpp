// The pages of the commands that run Link MMUs alone: translate, collective and replay.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "sw/formats/quantity.hpp"
#include "sw/report/html/figures.hpp"
#include "sw/report/html/pages.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using experiments::CollectiveResult;
using experiments::Comparison;
using experiments::Timed;
using mmu::Counter;

Figure where_served(const mmu::Counters& counters) {
  const auto count = [&](Counter counter) { return static_cast<double>(counters[counter]); };
  Figure figure = stacked("Where requests were served", "", {"requests"}, "place", {"requests"});
  add_row(figure, "L1 hit", {count(Counter::kL1Hits)});
  add_row(figure, "behind an earlier miss", {count(Counter::kL1Merges)});
  add_row(figure, "L2 hit", {count(Counter::kL2Hits)});
  add_row(figure, "a walk in flight", {count(Counter::kL2Merges)});
  add_row(figure, "a walk of its own",
          {count(Counter::kWalksOf1Read) + count(Counter::kWalksOf2Reads) +
           count(Counter::kWalksOf3Reads) + count(Counter::kWalksOf4Reads) +
           count(Counter::kWalksOf5Reads)});
  return figure;
}

/// `sorted` is in nanoseconds, and its items stand for equal shares.
Figure distribution(std::string title, std::string_view what, const std::vector<double>& sorted) {
  const TimeScale scale(sorted.empty() ? 0 : sorted.back());
  Figure figure{.title = std::move(title),
                .x = scale.axis(what),
                .y = {.label = "no longer than that, %", .from_zero = true},
                .series = {{"share"}}};
  const std::size_t last = std::max<std::size_t>(sorted.size(), 2) - 1;
  for (std::size_t percent = 0; percent <= 100 && !sorted.empty(); ++percent) {
    figure.series[0].marks.push_back(
        {scale(sorted[std::min(percent * last / 100, sorted.size() - 1)]),
         static_cast<double>(percent)});
  }
  return figure;
}

std::string slowdown_text(std::string_view what, const CollectiveResult& result) {
  if (result.whole->flows) {
    return fmt::format("{} took {} at flow fidelity, and {} when translation is free.", what,
                       time_text(result.time), time_text(result.ideal_time));
  }
  if (result.requests == 0) {
    return fmt::format("{} took {}, and stored nothing.", what, time_text(result.time));
  }
  return fmt::format(
      "{} took {}, which is {:.3f} times the {} that it takes when translation is free. A store "
      "spent {} of its round trip at the Link MMU.",
      what, time_text(result.time), result.slowdown(), time_text(result.ideal_time),
      percent_text(result.translation_share));
}

void add_store_figures(const CollectiveResult& result, Page& page) {
  if (result.requests == 0) {
    return;
  }
  const experiments::RoundTrips& trips = result.round_trip;
  const TimeScale scale(trips.outward_ns + trips.translating_ns + trips.returning_ns);
  Figure& parts = page.figures.emplace_back(
      stacked("A store's round trip", "From leaving its GPU to its acknowledgement.", scale.axis(),
              "store", {"to the receiver", "at the Link MMU", "into memory, and back"}));
  add_row(parts, "mean",
          {scale(trips.outward_ns), scale(trips.translating_ns), scale(trips.returning_ns)});
  page.figures.push_back(distribution("How round trips are distributed", "round trip",
                                      {trips.percentile_ns.begin(), trips.percentile_ns.end()}));
  page.figures.push_back(where_served(result.counters));
}

void add_comparison(std::vector<Comparison> compared, Page& page) {
  std::ranges::sort(compared, {}, &Comparison::size);
  Axis sizes{"message size"};
  Figure winners{.title = "The winner at each size",
                 .caption = "The fastest algorithm is at 1. Each runs in its fastest form.",
                 .y = {.label = "time over the fastest", .logarithmic = true}};
  Figure gains{.title = "Trivance against its best rival",
               .caption = "Above 0, Trivance is the faster.",
               .y = {.label = "gain, %", .from_zero = true},
               .series = {{"any rival"}, {"Bruck and swing-latency not mirrored"}}};
  std::vector<std::string> reigns;
  for (std::size_t i = 0; i < compared.size(); ++i) {
    const Comparison& one = compared[i];
    const auto x = static_cast<double>(i);
    sizes.names.push_back(formats::format_quantity(one.size));
    for (const Timed& timed : one.algorithms()) {
      auto series = std::ranges::find(winners.series, name(timed.algorithm), &Series::name);
      if (series == winners.series.end()) {
        series = winners.series.insert(series, {std::string(name(timed.algorithm))});
      }
      series->marks.push_back(
          {x, timed.time > one.winner().time ? timed.time / one.winner().time : 1});
    }
    gains.series[0].marks.push_back({x, 100 * one.trivance_gain()});
    if (const std::optional<double> gain = one.gain_over_unmirrored()) {
      gains.series[1].marks.push_back({x, 100 * *gain});
    }
    if (i + 1 == compared.size() || compared[i + 1].winner().algorithm != one.winner().algorithm) {
      reigns.push_back(
          fmt::format("{} up to {}", name(one.winner().algorithm), sizes.names.back()));
    }
  }
  winners.x = gains.x = sizes;
  page.conclusion +=
      fmt::format("Of the sizes tried, the fastest is {}. ", fmt::join(reigns, ", then "));
  page.figures.insert(page.figures.end(), {winners, gains});
}

Figure busiest_links(const std::vector<double>& bytes) {
  Figure figure{.title = "The busiest link in each step",
                .x = {"step"},
                .y = {.label = "bytes", .from_zero = true},
                .series = {{"bytes"}}};
  for (std::size_t step = 0; step < bytes.size(); step += stride_for(bytes.size())) {
    figure.series[0].marks.push_back({static_cast<double>(figure.x.names.size()), bytes[step]});
    figure.x.names.push_back(std::to_string(step));
  }
  return figure;
}

}  // namespace

Page page(const experiments::TranslateResult& result, const Journal& journal) {
  const std::size_t requests = result.responses.size();
  const char* const fault = result.access_faults.empty() ? "page fault" : "fault";
  Page page{fmt::format(
      "The Link MMU answered {} in {}, with {}.", counted(requests, "request"),
      counted(result.cycles.value(), "cycle"),
      counted(std::ranges::count(result.responses, std::optional<SystemAddress>()), fault))};
  page.title = "Requests through one Link MMU";
  std::vector<double> latencies;
  for (const Journal::Span& span : journal.spans()) {
    latencies.push_back(span.to - span.from);
  }
  const TimeScale scale(latencies.empty() ? 0 : std::ranges::max(latencies));
  Figure each{.kind = Figure::Kind::kPoints,
              .title = "Each request's latency",
              .caption = "From its transfer to its response.",
              .x = {"response, in order of leaving"},
              .y = scale.axis("latency"),
              .series = {{"translated"}, {fault}}};
  each.y.from_zero = true;
  for (std::size_t i = 0; i < latencies.size(); i += stride_for(latencies.size())) {
    each.series[journal.spans()[i].activity == "translated" ? 0 : 1].marks.push_back(
        {static_cast<double>(i), scale(latencies[i])});
  }
  std::ranges::sort(latencies);
  Figure spread = distribution("How latencies are distributed", "latency", latencies);
  if (journal.left_out() > 0) {
    spread.caption = fmt::format("Of the first {} responses.", grouped(latencies.size()));
  }
  page.figures = {each, spread, where_served(result.counters)};
  return page;
}

Page page(const CollectiveRuns& runs, const Journal& journal) {
  Page page;
  if (!runs.compared.empty()) {
    add_comparison(runs.compared, page);
  }
  if (runs.packets) {
    page.conclusion += slowdown_text("The collective", *runs.packets);
    add_store_figures(*runs.packets, page);
    page.figures.push_back(
        time_line(journal, {"When data was under way to each GPU", "", "receiver", {"receiving"}}));
  } else if (runs.steps) {
    const double time = runs.steps->timed.time.count();
    page.conclusion += fmt::format("The collective took {} with {}, in {}.",
                                   TimeScale(time).text(time), name(runs.steps->timed.algorithm),
                                   counted(runs.steps->busiest_link_bytes.size(), "step"));
    page.figures.push_back(time_line(journal, {"Where each step's time goes",
                                               "",
                                               "nodes",
                                               {"overhead", "longest route", "busiest link"}}));
  }
  if (runs.steps) {
    page.figures.push_back(busiest_links(runs.steps->busiest_link_bytes));
  }
  return page;
}

Page page(const experiments::ReplayResult& result, const Journal& journal) {
  using cluster::Activity;
  Page page{
      slowdown_text(fmt::format("The replay of {}", counted(result.nodes, "node")), result.fabric)};
  const TimeScale scale(result.fabric.time);
  Figure ranks =
      stacked("Where each rank's time went",
              "Communication that compute hid counts as compute." + rows_note(result.ranks.size()),
              scale.axis(), "rank", {"compute", "communication", "waiting", "host"});
  for (std::size_t rank = 0; rank < result.ranks.size(); ++rank) {
    const auto spent = [&](Activity activity) { return scale(result.ranks[rank].spent(activity)); };
    add_row(ranks, fmt::format("GPU {}", rank),
            {spent(Activity::kCompute), spent(Activity::kCommunication), spent(Activity::kWaiting),
             spent(Activity::kHost)});
  }
  page.figures = {ranks, time_line(journal, {"Each GPU's time line",
                                             "A call includes its wait for other ranks.",
                                             "rank",
                                             {"computing", "in a call"}})};
  add_store_figures(result.fabric, page);
  return page;
}

}  // namespace weft::report
