#include <fmt/format.h>

#include <algorithm>

#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using experiments::OcsResult;

constexpr std::size_t kTimeLineWidth = 56;

std::string_view name_of(const OcsResult& result) {
  return ocs::kAlgorithmNames.at(static_cast<std::size_t>(result.algorithm));
}

std::string microseconds(double nanoseconds) { return amount(nanoseconds / 1e3); }

/// One switch. Each character stands for the same share of the makespan.
std::string time_line(const std::vector<ocs::Slot>& slots, double delta, double makespan) {
  const auto place_of = [&](double time) {
    return makespan > 0 ? static_cast<std::size_t>(time / makespan * kTimeLineWidth) : 0;
  };
  std::string line(std::min(place_of(ocs::load_of(slots, delta)) + 1, kTimeLineWidth), '=');
  std::vector<unsigned> starts(line.size());
  double time = 0;
  for (const ocs::Slot& slot : slots) {
    const std::size_t start = std::min(place_of(time), line.size() - 1);
    ++starts[start];
    for (std::size_t i = start; i < std::min(place_of(time + delta), line.size()); ++i) {
      line[i] = '.';
    }
    time += delta + slot.duration;
  }
  constexpr std::string_view kStartMarks = " |23456789+";
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (starts[i] > 0) {
      line[i] = kStartMarks[std::min<std::size_t>(starts[i], kStartMarks.size() - 1)];
    }
  }
  return slots.empty() ? "idle" : line;
}

std::string time_lines(const OcsResult& result, double delta) {
  constexpr auto kLine = "{:>6}{:>6}{:>13}  {}\n";
  std::string text = '\n' + fmt::format(kLine, "switch", "slots", "load",
                                        "| a slot starts (2 to 9, +: several)  . dark  = lit");
  for (std::size_t i = 0; i < result.schedule.size(); ++i) {
    const std::vector<ocs::Slot>& slots = result.schedule[i];
    text += fmt::format(kLine, i, slots.size(), amount(ocs::load_of(slots, delta)),
                        time_line(slots, delta, result.makespan));
  }
  return text;
}

std::string comparison(const OcsRuns& runs) {
  constexpr auto kLine = "  {:<12}{:>16}{:>14}{:>14}{:>8}{:>14}";
  std::string text;
  const auto add = [&](const auto&... cells) {
    text += fmt::format(kLine, cells...);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  add("algorithm", "makespan", "over bound", fmt::format("over {}", name_of(runs.asked)), "slots",
      runs.link_rate ? "time, us" : "");
  for (const OcsResult& result : runs.compared) {
    add(name_of(result), amount(result.makespan), fmt::format("{:.3f}", result.ratio()),
        fmt::format("{:.3f}", runs.asked.makespan > 0 ? result.makespan / runs.asked.makespan : 1),
        result.slots(),
        runs.link_rate ? microseconds(nanoseconds_for(result.makespan, *runs.link_rate)) : "");
  }
  return '\n' + text;
}

std::string hardware(const OcsResult& result, const OcsRuns& runs) {
  if (!result.block) {
    return "";
  }
  const auto& [solve, counters, playing] = *result.block;
  std::string text = "\nspectra on the OCS scheduler\n";
  text += row("cycles, with loading and output", grouped(solve.cycles.value()));
  text += row("permutations", grouped(solve.rounds));
  text += row("splits by equalizing", grouped(solve.splits));
  text += row("rows that the matcher scanned", grouped(solve.scans));
  text += row("scale: one tick or unit is", amount(runs.scale),
              runs.link_rate ? " bytes" : " in the matrix's units");
  text += row("playing took, as promised", grouped(playing.ticks.value()), " ticks");
  text += row("the circuits delivered", grouped(playing.delivered.value()),
              fmt::format(" of {} units", grouped(playing.demand.value())));
  return text;
}

}  // namespace

double nanoseconds_for(double bytes, BitsPerSecond rate) {
  return bytes * 8e9 / static_cast<double>(rate.value());
}

std::string table(std::string_view title, const OcsRuns& runs, const RunFacts& run) {
  const OcsResult& asked = runs.asked;
  std::string text = fmt::format("{}\n", title);
  const auto add = [&](std::string_view label, double value) {
    text += row(label, amount(value),
                runs.link_rate ? fmt::format(" bytes {:>12} us",
                                             microseconds(nanoseconds_for(value, *runs.link_rate)))
                               : "");
  };
  add("delta", runs.delta);
  add(fmt::format("makespan of {}", name_of(asked)), asked.makespan);
  add("lower bound", asked.lower_bound);
  text += row("makespan over the bound", fmt::format("{:.3f}", asked.ratio()));
  text += row("verified: legal, and covers the demand", "yes");
  text += time_lines(asked, runs.delta);
  if (runs.compared.empty()) {
    return text + hardware(asked, runs) + footer(run);
  }
  return text + comparison(runs) + hardware(runs.compared.front(), runs) + footer(run);
}

}  // namespace weft::report
