// `weft checkpoint`

#include <fmt/format.h>

#include "model/checkpoint/forms.hpp"
#include "sw/cli/checkpoint_packets.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/report/checkpoint_report.hpp"
#include "sw/report/goodput_report.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

using checkpoint::Fleet;
using checkpoint::Fraction;

constexpr std::uint32_t kDefaultJobs = 2;

const ExactTimes* listed_starts(const CheckpointScenario& own) {
  return own.start ? std::get_if<ExactTimes>(&*own.start) : nullptr;
}

std::uint32_t jobs_of(const CheckpointScenario& own) {
  if (const ExactTimes* starts = listed_starts(own)) {
    if (own.jobs && *own.jobs != starts->size()) {
      throw BadInput(fmt::format(
          "start has {} for {} jobs; allowed: one for each job, or together, staggered or random",
          starts->size() == 1 ? "1 value" : fmt::format("{} values", starts->size()), *own.jobs));
    }
    return static_cast<std::uint32_t>(starts->size());
  }
  const std::size_t longest =
      std::max({own.compute.size(), own.write.size(), own.draw.peek().size()});
  return own.jobs.value_or(std::max(static_cast<std::uint32_t>(longest), kDefaultJobs));
}

/// The one whose unit the others must have.
const formats::ExactTime& first_time(const CheckpointScenario& own) {
  return own.mtbf ? *own.mtbf : own.compute.front();
}

bool in_seconds(const CheckpointScenario& own) { return first_time(own).in_seconds; }

/// Every time has a unit, or none has. 0 is the same in all.
std::vector<Fraction> values_of(const CheckpointScenario& own, std::string_view what,
                                const ExactTimes& times) {
  std::vector<Fraction> values;
  for (const formats::ExactTime& time : times) {
    if (time.in_seconds != in_seconds(own) && time.value != 0) {
      throw BadInput(fmt::format("{} is {} and {} is {}; allowed: a unit on every time, or on none",
                                 what, formats::shown(formats::format_exact_time(time)),
                                 own.mtbf ? "mtbf" : "compute",
                                 formats::shown(formats::format_exact_time(first_time(own)))));
    }
    values.push_back(time.value);
  }
  return values;
}

Fleet fleet_of(const Scenario& scenario, std::uint32_t jobs) {
  const CheckpointScenario& own = scenario.checkpoint;
  const std::uint32_t cycles = own.cycles.value_or(1);
  checkpoint::check_size(jobs, cycles);
  const ExactTimes* starts = listed_starts(own);
  Fleet fleet{.starts = starts != nullptr ? values_of(own, "start", *starts)
                                          : std::vector<Fraction>(jobs, Fraction()),
              .compute = values_of(own, "compute", own.compute),
              .write = values_of(own, "write", own.write),
              .draw = own.plan && !own.cap ? Fleet().draw : *own.draw,
              .throughput = formats::parse_function("throughput", own.throughput, jobs),
              .cap = own.cap,
              .lag = values_of(own, "lag", {own.lag}).front(),
              .jitter = values_of(own, "jitter", {own.jitter}).front(),
              .asynchronous = own.asynchronous,
              .cycles = cycles};
  checkpoint::validate(fleet);
  const auto* launch = own.start ? std::get_if<checkpoint::Launch>(&*own.start) : nullptr;
  if ((fleet.jitter != 0 && !own.plan) ||
      (launch != nullptr && *launch == checkpoint::Launch::kRandom)) {
    fleet.seed = *scenario.seed;
  }
  if (launch != nullptr) {
    fleet.starts = checkpoint::launch(fleet, jobs, *launch);
  }
  return fleet;
}

CheckpointForm form_of(const CheckpointScenario& own) {
  const CheckpointForm form =
      own.form.value_or(own.exact.value_or(false) ? CheckpointForm::kExact : CheckpointForm::kFast);
  if (own.exact && *own.exact != (form == CheckpointForm::kExact)) {
    throw BadInput(fmt::format("form is {} and exact is {}; allowed: one of the two",
                               kCheckpointFormNames.at(static_cast<std::size_t>(form)),
                               *own.exact));
  }
  return form;
}

/// For the forms that run no block.
report::RunFacts without_blocks(const RunOptions& options, const std::function<void()>& work) {
  if (!options.waves.empty()) {
    throw BadInput("--waves records a block's RTL, and only --form packet runs one");
  }
  report::RunFacts facts = in_software(options, work);
  if (options.engine != sysc::Engine::kModel) {
    facts.note = "Only the packet form runs a block, so the engine had no effect.";
  }
  return facts;
}

report::CheckpointRun run_form(Scenario& scenario, const Fleet& fleet, const RunOptions& options,
                               report::RunFacts& facts) {
  if (scenario.checkpoint.form == CheckpointForm::kPacket) {
    return run_in_packets(scenario, fleet, options, facts);
  }
  report::CheckpointRun run;
  facts = without_blocks(options, [&] {
    run.outcome = scenario.checkpoint.form == CheckpointForm::kExact
                      ? checkpoint::run_exact(fleet, options.progress)
                      : checkpoint::run_fast(fleet, options.progress);
  });
  return run;
}

std::string jobs_text(std::uint32_t jobs) {
  return fmt::format("{} job{}", jobs, jobs == 1 ? "" : "s");
}

std::string plan(Scenario& scenario, const RunOptions& options) {
  CheckpointScenario& own = scenario.checkpoint;
  for (const std::string_view setting : {"start", "cycles"}) {
    if (scenario.was_given(setting)) {
      throw BadInput(fmt::format("{} has no effect on a plan; leave it out, or --plan", setting));
    }
  }
  if (own.form > CheckpointForm::kExact) {
    throw BadInput("a plan runs no packets; leave out --form, or --plan");
  }
  own.jobs = jobs_of(own);
  const Fleet fleet = fleet_of(scenario, *own.jobs);
  report::CheckpointPlan planned{{}, in_seconds(own), own.form == CheckpointForm::kExact};
  report::RunFacts facts =
      without_blocks(options, [&] { planned.plan = checkpoint::plan_stagger(fleet); });
  if (options.journal != nullptr) {
    report::note_plan(planned, *options.journal);
  }
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, planned, facts); },
                  .table =
                      [&] {
                        return report::table("A stagger for " + jobs_text(fleet.jobs()), planned,
                                             facts);
                      },
                  .page = [&](const Journal& journal) { return report::page(planned, journal); },
                  .unit = report::time_unit(planned.in_seconds)});
}

checkpoint::Failures failures_of(const Scenario& scenario) {
  const CheckpointScenario& own = scenario.checkpoint;
  const Scenario usual;
  for (const std::string_view name :
       {"start", "cycles", "cap", "lag", "jitter", "async", "form", "exact"}) {
    if (const Binding& binding = find_setting(Command::kCheckpoint, name).binding;
        binding.get(scenario) != binding.get(usual)) {
      throw BadInput(
          fmt::format("{} has no effect on the best interval; leave it out, or --mtbf", name));
    }
  }
  if (!own.plan || own.write.size() > 1 || own.compute.size() > 1) {
    throw BadInput(
        "mtbf plans for equal jobs; allowed with it: --plan, and one time for write and for "
        "compute");
  }
  const std::uint32_t jobs = own.jobs.value_or(1);
  const auto time = [&](std::string_view what, const formats::ExactTime& given) {
    const double value = values_of(own, what, {given}).front().to_double();
    if (value > 1e15 || (value < 1e-15 && what != "restart")) {
      formats::refuse(what, formats::format_exact_time(given), "a time above 0, up to 10^15");
    }
    return value;
  };
  checkpoint::Failures failures{
      time("write", own.write.front()), time("mtbf", *own.mtbf),
      time("restart", own.restart.value_or(formats::ExactTime())), jobs,
      checkpoint::to_doubles(formats::parse_function("throughput", own.throughput, jobs))};
  if (std::ranges::min(failures.throughput) <= 0) {
    formats::refuse("throughput", own.throughput, "values above 0");
  }
  for (const formats::ExactTime& compute : own.compute) {
    time("compute", compute);
  }
  return failures;
}

std::string plan_interval(Scenario& scenario, const RunOptions& options) {
  CheckpointScenario& own = scenario.checkpoint;
  report::IntervalPlan plan{.failures = failures_of(scenario), .in_seconds = in_seconds(own)};
  own.jobs = plan.failures.jobs;
  report::RunFacts facts = without_blocks(options, [&] {
    plan.best = best_goodput(plan.failures);
    if (!own.compute.empty()) {
      plan.asked = goodput_at(plan.failures, own.compute.front().value.to_double());
    }
  });
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, plan, facts); },
                  .table = [&] { return report::table(plan, facts); },
                  .page = [&](const Journal&) { return report::page(plan); }});
}

std::string run_checkpoints(Scenario& scenario, const RunOptions& options) {
  CheckpointScenario& own = scenario.checkpoint;
  if (own.write.empty() || (own.compute.empty() && !own.mtbf)) {
    throw BadInput(fmt::format("{} is missing; allowed: times such as 10, 1/4 or 30min",
                               own.write.empty() ? "--write" : "--compute"));
  }
  if (own.mtbf) {
    check_packet_settings(scenario);
    return plan_interval(scenario, options);
  }
  if (own.restart) {
    throw BadInput("restart follows a failure; allowed with it: --mtbf");
  }
  const CheckpointForm form = form_of(own);
  own.form = form;
  own.exact.reset();
  check_packet_settings(scenario);
  if (own.plan) {
    return plan(scenario, options);
  }
  own.jobs = jobs_of(own);
  own.start = own.start.value_or(checkpoint::Launch::kTogether);
  own.cycles = own.cycles.value_or(Fleet().cycles);
  Fleet fleet = fleet_of(scenario, *own.jobs);
  fleet.journal = options.journal;

  report::RunFacts facts;
  report::CheckpointRun run = run_form(scenario, fleet, options, facts);
  run.in_seconds = in_seconds(own);
  const std::string title = fmt::format("{} for {} cycle{}, {} form", jobs_text(fleet.jobs()),
                                        fleet.cycles, fleet.cycles == 1 ? "" : "s",
                                        kCheckpointFormNames.at(static_cast<std::size_t>(form)));
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, run, facts, options.stream); },
                  .table = [&] { return report::table(title, run, facts); },
                  .page = [&](const Journal& journal) { return report::page(run, journal); },
                  .unit = report::time_unit(run.in_seconds)});
}

constexpr std::array kCheckpointFlags{Flag{"--compute", "T", "compute"},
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
                                      Flag{"--mtbf", "T", "mtbf"},
                                      Flag{"--restart", "T", "restart"},
                                      Flag{"--protocol", "NAME", "protocol"},
                                      Flag{"--mlcc", "", "mlcc.enabled"},
                                      Flag{"--time-scale", "TIME", "time_scale"},
                                      Flag{"--config", "NAME", "config"},
                                      Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kCheckpointCommand{
    kCheckpointFlags, "Run jobs that write checkpoints to shared storage, or plan a stagger.",
    "  weft checkpoint --compute 10 --write 2 --start 0,1/4,1/2 --cycles 4 --exact\n"
    "  weft checkpoint --compute 30min --write 2s --jobs 1000 --start random --cap 800\n"
    "  weft checkpoint --compute 30min --write 1min --jobs 8 --jitter 5s --plan\n"
    "  weft checkpoint --write 1min --mtbf 24h --restart 10min --jobs 8 --plan\n"
    "  weft checkpoint --compute 10ms --write 2ms --form packet --protocol dctcp --mlcc\n",
    run_checkpoints};

}  // namespace weft::cli
