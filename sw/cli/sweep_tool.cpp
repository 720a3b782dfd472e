#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <ostream>

#include "sw/cli/arguments.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/progress_bar.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/sweep_plan.hpp"
#include "sw/cli/tools.hpp"
#include "sw/formats/number.hpp"
#include "sw/report/html/figures.hpp"
#include "sw/sweep/part.hpp"
#include "sw/sweep/ranks.hpp"
#include "sw/sweep/rows.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using sweep::Point;

constexpr unsigned kMostWorkers = 400;  ///< Each takes two of the usual 1,024 open files.

constexpr std::array<ToolFlag, 9> kFlags{{
    {"SCENARIO", "",
     "As for `weft run`. Any flag of its command may follow, and holds for all points."},
    {"--vary", "KEY=A,B,...",
     "A setting and its values. Several are crossed. Put semicolons between values that hold "
     "commas. [required]"},
    {"--out", "FOLDER",
     "Gets rows.csv, rows.jsonl, report.html and each point's result. The same command goes on "
     "where a killed one stopped, and tries failed points again. [required]"},
    {"--plot", "KEY",
     "A column of rows.csv to plot and print. May be given many times. [default the command's main "
     "figures]"},
    {"--workers", "N",
     "How many points run at once. Under mpirun each rank runs one. [1 to 400; default all cores]"},
    {"--part", "K/N",
     "Run only that share. The last part to finish writes the rows. [default this task's share in "
     "a Slurm job array or under srun, else 1/1]"},
    {"--json", "", "Print one JSON object in place of the table."},
    {"--report", "FILE.html", "Write the report there too."},
    {"--trace", "FILE.json", "Write when each worker ran each point, for Perfetto."},
}};

SweepPlan plan_of(Words words, RunOptions& options) {
  words.take_options({"--json", "--report", "--trace"}, options);
  SweepPlan plan{sweep::Grid(words.take_all("--vary")), words.take("--out").value_or(""),
                 words.take_all("--plot")};
  if (plan.grid.varied().empty() || plan.out.empty()) {
    throw BadInput(fmt::format("{} is missing; see `weft sweep --help`",
                               plan.grid.varied().empty() ? "--vary" : "--out"));
  }
  if (const std::optional<std::string> workers = words.take("--workers")) {
    plan.workers = formats::parse_count("--workers", *workers, 1, kMostWorkers);
  }
  const std::optional<std::string> part = words.take("--part");
  plan.part = part ? sweep::parse_part(*part) : sweep::part_from_slurm();
  plan.run = words.rest();
  return plan;
}

std::vector<std::string> inputs_of(const SweepPlan& plan, const Scenario& scenario) {
  std::vector<std::string> files = inputs_of(scenario);
  for (const auto& [key, values] : plan.grid.varied()) {
    for (const std::string& value : values) {
      if (find_setting(scenario.command, key).binding.syntax.is_path(value)) {
        files.push_back(fs::absolute(value).lexically_normal().string());
      }
    }
  }
  return files;
}

/// Before the folder is made, which may be where they go.
void check_own_outputs(const SweepPlan& plan, const RunOptions& options,
                       std::vector<std::string> inputs) {
  const fs::path out = plan.out;
  inputs.push_back(out / "sweep.json");
  std::vector<Output> outputs = outputs_of(options);
  for (const std::string& input : inputs) {
    check_not_written(outputs, input);
  }
  for (const auto& [what, path] : outputs) {
    if (is_same_place(fs::absolute(path).parent_path(), out / "points")) {
      formats::refuse(what, path.string(), "a file outside the folder of the points");
    }
  }
  std::erase_if(outputs, [&](const Output& output) {
    std::error_code absent;
    return !fs::exists(out, absent) &&
           is_same_place(fs::absolute(output.path) / "..", fs::absolute(out) / ".");
  });
  check_outputs(outputs, {});
}

void add_local_workers(const SweepPlan& plan, unsigned count, sweep::Workers& all) {
  for (unsigned i = 0; i < count; ++i) {
    all.push_back(
        sweep::make_local_worker([&plan](Point point) { return plan.arguments_of(point); }));
  }
}

/// Returns how many there were.
std::size_t run_missing_points(const SweepPlan& plan, const sweep::Folder& folder,
                               sweep::Ranks* ranks, Journal& journal) {
  std::vector<Point> points;
  for (Point point = 0; point < plan.grid.size(); ++point) {
    if (plan.part.has(point) && !folder.is_done(point)) {
      points.push_back(point);
    }
  }
  if (!points.empty() && !plan.fidelity.empty()) {
    sweep::check_fidelity(plan.grid, folder, plan.fidelity);
  }
  sweep::Workers workers = ranks != nullptr ? ranks->others() : sweep::Workers();
  add_local_workers(
      plan,
      ranks != nullptr ? 1 : plan.workers.value_or(std::min(sweep::usable_cores(), kMostWorkers)),
      workers);
  ProgressBar bar;
  double finished = 0;
  bar.show(0);
  sweep::run_points(points, workers, [&](const sweep::Finished& one) {
    folder.record(one.point, one.outcome);
    journal.add({{"worker", one.worker},
                 one.outcome.failed ? "failed" : "done",
                 one.from_seconds,
                 one.to_seconds,
                 fmt::to_string(fmt::join(plan.grid.assignments_at(one.point), " "))});
    bar.show(++finished / static_cast<double>(points.size()));
  });
  return points.size();
}

Point points_missing(const SweepPlan& plan, const sweep::Folder& folder) {
  Point missing = 0;
  for (Point point = 0; point < plan.grid.size(); ++point) {
    missing += folder.has_failed(point) || folder.is_done(point) ? 0 : 1;
  }
  return missing;
}

/// Those of a point, but with all values of the keys that vary.
std::vector<report::UsedSetting> sweep_settings(const SweepPlan& plan, const Scenario& scenario) {
  std::vector<report::UsedSetting> used = used_settings(scenario);
  for (const auto& [key, values] : plan.grid.varied()) {
    const std::string name = assignment_to(scenario.command, key, "").name();
    std::erase_if(used, [&](const report::UsedSetting& setting) { return setting.name == name; });
    used.push_back({"vary." + name, fmt::to_string(fmt::join(values, "; "))});
  }
  return used;
}

/// Rank 0 has the same words, so it is the one to say what is wrong with them.
void follow(sweep::Ranks& ranks, const Words& words, RunOptions options) {
  std::optional<SweepPlan> plan;
  sweep::Workers own;
  try {
    rehearse_points(plan.emplace(plan_of(words, options)));
    add_local_workers(*plan, 1, own);
  } catch (const BadInput&) {
    own.clear();
  }
  ranks.serve(own);
}

void run_sweep(Words words, RunOptions options, std::ostream& out) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_ptr<sweep::Ranks> ranks = sweep::Ranks::join();
  if (ranks && !ranks->leads()) {
    follow(*ranks, words, options);
    return;
  }
  SweepPlan plan = plan_of(std::move(words), options);
  const Invocation first = rehearse_points(plan);
  const std::vector<std::string> files = inputs_of(plan, first.scenario);
  std::vector<std::string> all_read = files;
  all_read.push_back(first.options.scenario_file);
  check_own_outputs(plan, options, all_read);
  report::RunFacts facts{.engine = kEngineNames.at(static_cast<std::size_t>(first.options.engine))};
  const sweep::Folder folder(plan.out, {plan.grid, facts.engine, used_settings(first.scenario),
                                        first.scenario.given, files});

  Journal journal;
  Warnings warnings;
  options.journal = &journal;
  options.warnings = &warnings;
  if (ranks && plan.workers) {
    warnings.add("--workers has no effect under MPI, where each rank runs one point at a time");
  }
  const std::size_t ran = run_missing_points(plan, folder, ranks.get(), journal);
  ranks.reset();
  facts.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  facts.note = fmt::format("Ran {}.", report::counted(ran, "point"));
  const std::vector<report::UsedSetting> settings = sweep_settings(plan, first.scenario);
  if (const Point missing = points_missing(plan, folder); missing > 0) {
    facts.warnings = warnings.all();
    print(facts.warnings, options.errors);
    facts.note +=
        fmt::format(" Other parts have yet to finish {}; the last writes the rows.", missing);
    out << (options.json ? sweep::json_of_a_part(settings, plan.grid.size(), missing, facts)
                         : facts.note + '\n');
    return;
  }

  const sweep::Rows rows(plan.grid, folder, plan.plotted);
  rows.warn(warnings);
  const std::string table =
      rows.table(fmt::format("A sweep of {}, in {}", first.options.scenario_file,
                             report::counted(plan.grid.size(), "point")));
  folder.write("report.html", [&](std::ostream& file) {
    file << report::html(rows.page(), {table, settings, options.command_line, warnings.all()});
  });
  out << present(options, facts,
                 {.settings = settings,
                  .json = [&](auto used) { return rows.json(used, facts); },
                  .table =
                      [&] {
                        return fmt::format("{}\n{} {} has rows.csv, rows.jsonl and report.html.\n",
                                           table, facts.note, plan.out);
                      },
                  .page = [&](const Journal&) { return rows.page(); },
                  .unit = report::kSecond})
      << std::flush;
  if (rows.failures() > 0) {
    throw CheckFailed(fmt::format("{} of {} failed; the rows say why", rows.failures(),
                                  report::counted(plan.grid.size(), "point")));
  }
}

}  // namespace

Tool sweep_tool() {
  return {"sweep",
          "Run a scenario at every combination of some settings' values.",
          "SCENARIO --vary KEY=A,B,... --out FOLDER [FLAGS]",
          "  weft sweep examples/allreduce.toml --vary size=64KiB,1MiB --vary "
          "warm.kind=none,prefetch --out sizes\n",
          kFlags,
          run_sweep,
          {},
          {"--set", "--engine", "--config", "--seed"}};
}

}  // namespace weft::cli
