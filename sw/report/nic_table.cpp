#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "model/core/amounts.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using experiments::MlccResult;

/// With three decimals.
std::string in_thousands(double value) {
  const auto whole = static_cast<std::uint64_t>(std::llround(value));
  return fmt::format("{}.{:03}", grouped(whole / 1000), whole % 1000);
}
std::string megabits(double bits_a_second) { return in_thousands(bits_a_second / 1e3); }
std::string milliseconds(Picoseconds time) { return in_thousands(real(time) / 1e6); }

/// A column for each run, and with two runs their ratio.
class SideBySide {
 public:
  explicit SideBySide(const MlccRuns& runs) : runs_(runs) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  void add_line(std::string_view label, std::string_view asked, std::string_view plain,
                std::string_view ratio = "") {
    std::string line =
        row(label, asked, runs_.plain ? fmt::format("{:>14}{:>14}", plain, ratio) : "");
    line.erase(line.find_last_not_of(" \n") + 1);
    text_ += line + '\n';
  }

  void add(std::string_view label, const std::function<std::string(const MlccResult&)>& cell) {
    add_line(label, cell(runs_.asked), cell(other()));
  }

  void add_time(std::string_view label, const std::function<Picoseconds(const MlccResult&)>& get) {
    const Picoseconds asked = get(runs_.asked);
    const Picoseconds plain = get(other());
    // Only a summary of no times is 0.
    const auto cell = [](Picoseconds time) {
      return time > Picoseconds(0) ? milliseconds(time) : "none";
    };
    add_line(fmt::format("{}, ms", label), cell(asked), cell(plain),
             plain > Picoseconds(0) ? ratio(real(plain), real(asked)) : "");
  }

  void add_count(std::string_view label, std::uint64_t packet::Totals::*member, bool always) {
    const std::uint64_t asked = runs_.asked.network.*member;
    const std::uint64_t plain = other().network.*member;
    if (always || asked + plain > 0) {
      add_line(label, grouped(asked), grouped(plain),
               ratio(static_cast<double>(plain), static_cast<double>(asked)));
    }
  }

  [[nodiscard]] const MlccResult& other() const { return runs_.plain ? *runs_.plain : runs_.asked; }

 private:
  static std::string ratio(double plain, double asked) {
    return asked > 0 ? fmt::format("{:.2f}", plain / asked) : "";
  }

  const MlccRuns& runs_;
  std::string text_;
};

Picoseconds mean_iteration(const periodic::JobResult& job) {
  return Picoseconds(
      std::accumulate(job.iterations.begin(), job.iterations.end(), Picoseconds(0)).value() /
      job.iterations.size());
}

/// Jobs of different lengths have no one ideal to hold their mean against, so each gets its rows.
void add_iteration_times(SideBySide& rows, const periodic::Result& asked) {
  using R = const MlccResult&;
  const std::string longest = milliseconds(ideal_iteration(asked));
  const bool alike = std::ranges::all_of(asked.jobs, [&](const periodic::JobResult& job) {
    return milliseconds(job.ideal_iteration) == longest;
  });
  if (alike) {
    rows.add_line("ideal iteration, ms", longest, longest);
  } else {
    for (std::size_t i = 0; i < asked.jobs.size(); ++i) {
      const std::string ideal = milliseconds(asked.jobs[i].ideal_iteration);
      rows.add_line(fmt::format("job {}: ideal, ms", i), ideal, ideal);
      rows.add_time(fmt::format("job {}: mean", i),
                    [i](R r) { return mean_iteration(r.training.jobs[i]); });
    }
  }
  rows.add_time(alike ? "mean iteration" : "all jobs: mean",
                [](R r) { return r.training.iteration.mean; });
  rows.add_time(alike ? "99th percentile" : "all jobs: 99th percentile",
                [](R r) { return r.training.iteration.p99; });
}

}  // namespace

Picoseconds ideal_iteration(const periodic::Result& result) {
  return std::ranges::max(result.jobs, {}, &periodic::JobResult::ideal_iteration).ideal_iteration;
}

std::string table(std::span<const driver::FlowSettings> flows,
                  const experiments::PaceSettings& settings, const experiments::PaceResult& result,
                  const RunFacts& run) {
  constexpr auto kLine = "{:>6}{:>8}{:>16}{:>16}{:>20}{:>14}\n";
  std::string text =
      fmt::format(kLine, "flow", "packet", "asked, Mb/s", "got, Mb/s", "bytes", "packets over");
  const double seconds = real(settings.duration) / 1e12;
  double booked = 0;
  double used = 0;
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const double asked = real(flows[i].limit.rate.value_or(settings.line_rate));
    const double packet_bits = 8 * real(flows[i].packet + flows[i].overhead);
    const double packets = real(result.bytes[i]) / real(flows[i].packet);
    const double got = packets * packet_bits / seconds;
    text += fmt::format(kLine, i, grouped(flows[i].packet.value()), megabits(asked), megabits(got),
                        grouped(result.bytes[i].value()),
                        fmt::format("{:+.2f}", packets - asked * seconds / packet_bits));
    booked += asked;
    used += got;
  }
  const auto share = [&](double rate) {
    return fmt::format("{:.1f}", 100 * rate / real(settings.line_rate));
  };
  text += "\nThe line\n";
  text += row("booked", share(booked), " %");
  text += row("used", share(used), " %");
  return text + footer(run);
}

std::string table(std::string_view title, const MlccRuns& runs, const RunFacts& run) {
  using packet::Totals;
  using R = const MlccResult&;
  SideBySide rows(runs);
  rows.add_line("", runs.heading(), "plain", "plain / MLCC");
  add_iteration_times(rows, runs.asked.training);
  rows.add("mean over ideal", [](R r) { return fmt::format("{:.3f}", r.training.slowdown); });
  rows.add("  in the last ten iterations",
           [](R r) { return fmt::format("{:.3f}", r.training.final_slowdown); });
  rows.add("settled at iteration", [](R r) {
    return r.training.settled_iteration ? grouped(*r.training.settled_iteration) : "never";
  });
  rows.add_count("packets", &Totals::packets, !runs.asked.flows_only);
  rows.add_count("marks", &Totals::marks, !runs.asked.flows_only);
  rows.add_count("drops", &Totals::drops, !runs.asked.flows_only);
  rows.add_count("timeouts", &Totals::timeouts, false);
  rows.add_count("PFC pauses", &Totals::pauses, false);
  rows.add("use of the busiest link, %",
           [](R r) { return fmt::format("{:.1f}", 100 * r.link_use); });
  if (runs.asked.training.background.count + rows.other().training.background.count > 0) {
    rows.add_time("mean background transfer", [](R r) { return r.training.background.mean; });
    rows.add_time("  99th percentile", [](R r) { return r.training.background.p99; });
  }
  if (runs.asked.annealing_waits + rows.other().annealing_waits > 0) {
    rows.add("waits for annealing", [](R r) { return grouped(r.annealing_waits); });
  }
  return fmt::format("{}\n{}{}", title, rows.text(), footer(run));
}

}  // namespace weft::report
