#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <ostream>

#include "model/core/hash.hpp"
#include "sw/cli/arguments.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/progress_bar.hpp"
#include "sw/cli/settings.hpp"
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
constexpr Point kMostPointsTried = 200;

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

struct Plan {
  sweep::Grid grid;
  std::string out;
  std::vector<std::string> plotted;
  unsigned workers = 1;
  sweep::Part part;
  std::vector<std::string> run;  ///< The words for `weft run`.

  [[nodiscard]] std::vector<std::string> arguments_of(Point point) const {
    std::vector<std::string> words{"weft", std::string(kRun), "--json"};
    for (const std::string& assignment : grid.assignments_at(point)) {
      words.insert(words.end(), {"--set", assignment});
    }
    words.insert(words.end(), run.begin(), run.end());
    return words;
  }

  void add_local_workers(unsigned count, sweep::Workers& all) const {
    for (unsigned i = 0; i < count; ++i) {
      all.push_back(sweep::make_local_worker([this](Point point) { return arguments_of(point); }));
    }
  }
};

Plan plan_of(Words words, RunOptions& options) {
  words.take_options({"--json", "--report", "--trace"}, options);
  Plan plan{sweep::Grid(words.take_all("--vary")), words.take("--out").value_or(""),
            words.take_all("--plot")};
  if (plan.grid.varied().empty() || plan.out.empty()) {
    throw BadInput(fmt::format("{} is missing; see `weft sweep --help`",
                               plan.grid.varied().empty() ? "--vary" : "--out"));
  }
  const std::optional<std::string> workers = words.take("--workers");
  plan.workers =
      workers ? static_cast<unsigned>(formats::parse_count("--workers", *workers, 1, kMostWorkers))
              : std::min(sweep::usable_cores(), kMostWorkers);
  const std::optional<std::string> part = words.take("--part");
  plan.part = part ? sweep::parse_part(*part) : sweep::part_from_slurm();
  plan.run = words.rest();
  return plan;
}

/// A bad value fails only its own points. What is wrong with every point is bad input.
Invocation first_that_parses(const Plan& plan) {
  const Point size = plan.grid.size();
  std::optional<BadInput> first_error;
  for (std::uint64_t tried = 0; tried < std::min(size, kMostPointsTried); ++tried) {
    const std::uint64_t point = size <= kMostPointsTried ? tried : split_mix(0, tried) % size;
    try {
      return std::get<Invocation>(parse_arguments(plan.arguments_of(static_cast<Point>(point))));
    } catch (const BadInput& error) {
      first_error = first_error.value_or(error);
    }
  }
  throw BadInput(first_error->what());
}

void refuse_outputs_of_points(const Invocation& point) {
  const auto& [scenario, options] = point;
  if (options.wants_journal() || !options.waves.empty() || scenario.msccl_out ||
      scenario.ocs.matrix_out) {
    throw BadInput(
        "every point would write the same file; leave it out, and repeat one point with `weft run "
        "FOLDER/points/N.json`");
  }
}

std::vector<std::string> inputs_of(const Plan& plan, const Scenario& scenario) {
  std::vector<std::string> files = files_of(scenario);
  for (const auto& [key, values] : plan.grid.varied()) {
    for (const std::string& value : values) {
      if (find_setting(scenario.command, key).binding.syntax.is_path(value)) {
        files.push_back(fs::absolute(value).lexically_normal().string());
      }
    }
  }
  return files;
}

/// Returns how many there were.
std::size_t run_missing_points(const Plan& plan, const sweep::Folder& folder, sweep::Ranks* ranks,
                               Journal& journal) {
  std::vector<Point> points;
  for (Point point = 0; point < plan.grid.size(); ++point) {
    if (plan.part.has(point) && !folder.is_done(point)) {
      points.push_back(point);
    }
  }
  sweep::Workers workers = ranks != nullptr ? ranks->others() : sweep::Workers();
  plan.add_local_workers(ranks != nullptr ? 1 : plan.workers, workers);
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

Point points_missing(const Plan& plan, const sweep::Folder& folder) {
  Point missing = 0;
  for (Point point = 0; point < plan.grid.size(); ++point) {
    missing += folder.has_failed(point) || folder.is_done(point) ? 0 : 1;
  }
  return missing;
}

/// Those of a point, but with all values of the keys that vary.
std::vector<report::UsedSetting> sweep_settings(const Plan& plan, const Scenario& scenario) {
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
  std::optional<Plan> plan;
  sweep::Workers own;
  try {
    plan.emplace(plan_of(words, options)).add_local_workers(1, own);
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
  const Plan plan = plan_of(std::move(words), options);
  const Invocation first = first_that_parses(plan);
  refuse_outputs_of_points(first);
  std::vector<std::string> files = inputs_of(plan, first.scenario);
  report::RunFacts facts{.engine = kEngineNames.at(static_cast<std::size_t>(first.options.engine))};
  const sweep::Folder folder(plan.out, {plan.grid, facts.engine, used_settings(first.scenario),
                                        first.scenario.given, files});
  files.insert(files.end(),
               {first.options.scenario_file, (fs::path(plan.out) / "sweep.json").string()});
  check_outputs(options, files);

  Journal journal;
  Warnings warnings;
  options.journal = &journal;
  options.warnings = &warnings;
  const std::size_t ran = run_missing_points(plan, folder, ranks.get(), journal);
  ranks.reset();
  facts.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  facts.note = fmt::format("Ran {}.", report::count_text(ran, "point"));
  const std::vector<report::UsedSetting> settings = sweep_settings(plan, first.scenario);
  if (const Point missing = points_missing(plan, folder); missing > 0) {
    facts.note +=
        fmt::format(" Other parts have yet to finish {}; the last writes the rows.", missing);
    out << (options.json ? sweep::json_of_a_part(settings, plan.grid.size(), missing, facts)
                         : facts.note + '\n');
    return;
  }

  const sweep::Rows rows(plan.grid, folder, plan.plotted);
  const std::string table =
      rows.table(fmt::format("A sweep of {}, in {}", first.options.scenario_file,
                             report::count_text(plan.grid.size(), "point")));
  folder.write("report.html", [&](std::ostream& file) {
    file << report::html(rows.page(), {table, settings, options.command_line});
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
                                  report::count_text(plan.grid.size(), "point")));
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
          run_sweep};
}

}  // namespace weft::cli
