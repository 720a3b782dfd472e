#include "sw/cli/collective_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <iostream>

#include "model/core/errors.hpp"
#include "sw/cli/collective_auto.hpp"
#include "sw/cli/collective_choice.hpp"
#include "sw/cli/output_file.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/msccl_writer.hpp"
#include "sw/formats/quantity.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

using experiments::Check;
using experiments::CollectiveResult;
using torus::Candidate;

constexpr std::string_view kPackets = "packet fidelity, but not for --fidelity step";

/// The experiment chooses its check by the limit alone.
experiments::CollectiveSettings with_chosen_check(const Scenario& scenario, std::uint32_t gpus) {
  experiments::CollectiveSettings settings = scenario.run;
  if (scenario.check == Check::kAddresses) {
    settings.data_limit = Bytes(0);
  } else if (scenario.check == Check::kData && settings.held(gpus) > settings.data_limit) {
    throw BadInput(
        fmt::format("check.kind is data, but the GPUs hold {} and check.data_limit is {}",
                    formats::format_quantity(settings.held(gpus)),
                    formats::format_quantity(settings.data_limit)));
  }
  return settings;
}

CollectiveResult run_packets(const workloads::Program& program, const Scenario& scenario,
                             const RunOptions& options, report::RunFacts& facts) {
  const std::uint32_t gpus = program.shape().ranks;
  const experiments::CollectiveSettings settings = with_chosen_check(scenario, gpus);
  CollectiveResult result;
  facts += simulate(scenario, options, gpus,
                    [&](sysc::Simulator& simulator, const experiments::Progress& progress) {
                      result = experiments::run_collective(program, settings, simulator, progress);
                    });
  return result;
}

/// Step fidelity times every form. Packet fidelity runs the one that step fidelity finds fastest.
experiments::Comparison compare(const CollectiveChoice& choice, Scenario scenario, Bytes size,
                                const RunOptions& options, report::RunFacts& facts) {
  scenario.run.size = size;
  experiments::Comparison comparison{size};
  for (const std::vector<Candidate>& forms : choice.compared) {
    if (scenario.torus.fidelity == Fidelity::kStep) {
      for (const Candidate& each : forms) {
        comparison.forms.push_back(
            {each.algorithm, each.form, each.model.time(size, choice.network)});
      }
    } else {
      const Candidate& best = torus::fastest(forms, size, choice.network);
      const CollectiveResult result =
          run_packets(*best.plan.program(), scenario, {.engine = options.engine}, facts);
      comparison.forms.push_back({best.algorithm, best.form, torus::in_nanoseconds(result.time)});
    }
  }
  return comparison;
}

void check_fidelity(const Scenario& scenario, const CollectiveChoice& choice,
                    const RunOptions& options) {
  if (scenario.torus.fidelity == Fidelity::kStep) {
    if (!options.waves.empty()) {
      throw BadInput("--waves records the RTL, which runs only at --fidelity packet");
    }
  } else if (choice.stepped) {
    check_has_program(*choice.stepped, kPackets);
    for (const std::vector<Candidate>& forms : choice.compared) {
      for (const Bytes size : scenario.torus.sizes) {
        check_has_program(torus::fastest(forms, size, choice.network), kPackets);
      }
    }
  }
}

/// Before the run, so that what cannot be written is refused at once.
formats::MscclXml prepare_msccl(const Scenario& scenario, const CollectiveChoice& choice,
                                const std::string& path) {
  std::error_code absent;
  if (std::filesystem::equivalent(path, scenario.program, absent)) {
    formats::refuse("--msccl-out", path, "a file other than the input");
  }
  const OutputFile writable(path);
  if (!choice.stepped) {
    return formats::write_msccl(*choice.program);
  }
  check_has_program(*choice.stepped, "--msccl-out");
  const torus::Plan& plan = choice.stepped->plan;
  formats::MscclSize size(
      fmt::format("{} on the torus {}", name(choice.stepped->algorithm), plan.shape().name()));
  return formats::write_msccl(*plan.program([&](const workloads::Step& step) { size.add(step); }));
}

std::string title_of(const Scenario& scenario) {
  const std::optional<torus::Shape>& shape = scenario.torus.shape;
  const std::uint32_t gpus = scenario.gpus.value_or(0);
  std::string network = fmt::format("{} GPU{}", gpus, gpus == 1 ? "" : "s");
  if (shape) {
    network = fmt::format("a {} of {}", shape->dimensions() == 1 ? "ring" : "torus", shape->name());
  }
  return fmt::format(
      "{} of {} on {}, {}", scenario.program,
      scenario.matrix.value_or(formats::format_quantity(scenario.run.size)), network,
      scenario.torus.fidelity == Fidelity::kStep
          ? "step fidelity"
          : fmt::format("configuration {}, warm-up {}", scenario.config,
                        experiments::kWarmUpNames.at(static_cast<std::size_t>(scenario.run.warm))));
}

report::CollectiveRuns run(const CollectiveChoice& choice, const Scenario& scenario,
                           const RunOptions& options, report::RunFacts& facts) {
  report::CollectiveRuns runs;
  if (!choice.stepped) {
    runs.packets = run_packets(*choice.program, scenario, options, facts);
    return runs;
  }
  runs.steps = experiments::run_steps(
      *choice.stepped, scenario.run.size, choice.network,
      scenario.torus.fidelity == Fidelity::kStep ? options.journal : nullptr);
  if (scenario.torus.fidelity == Fidelity::kStep) {
    runs.proved = experiments::prove_if_small(choice.stepped->plan);
  } else {
    runs.packets = run_packets(*choice.stepped->plan.program(), scenario, options, facts);
  }
  for (const Bytes size : scenario.torus.sizes) {
    runs.compared.push_back(compare(choice, scenario, size, options, facts));
  }
  return runs;
}

}  // namespace

std::string collective(Scenario& scenario, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  CollectiveChoice choice = choose_collective(scenario, options);
  if (const TorusScenario& own = scenario.torus; own.shape) {
    scenario.run.torus = {*own.shape, choice.network.links, own.step_overhead, own.buffer_size};
  }
  if (scenario.algorithm == Algorithm::kAuto && scenario.torus.fidelity == Fidelity::kPacket) {
    choose_auto_for_packets(scenario, choice);
  }
  check_fidelity(scenario, choice, options);
  const formats::MscclXml xml = scenario.msccl_out
                                    ? prepare_msccl(scenario, choice, *scenario.msccl_out)
                                    : formats::MscclXml();

  for (const std::string& warning : xml.warnings) {
    options.warnings->add(warning);
  }

  report::RunFacts facts{.engine = "software"};
  const report::CollectiveRuns runs = run(choice, scenario, options, facts);
  if (!runs.packets) {
    facts.wall_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (options.engine != sysc::Engine::kModel) {
      choice.notes.emplace_back("No RTL ran: step fidelity has no Link MMU.");
    }
  } else if (!scenario.compare) {  // There each size has its own.
    scenario.check = runs.packets->check;
  }
  facts.note = fmt::to_string(fmt::join(choice.notes, " "));

  if (scenario.msccl_out) {
    save(*scenario.msccl_out, xml.text);
  }
  if (!choice.fall_back.empty()) {
    std::cerr << "weft: note: " << choice.fall_back << '\n';
  }
  return present(options, facts,
                 {.settings = settings_in_effect(scenario),
                  .json = [&](auto used) { return report::json(used, runs, facts); },
                  .table = [&] { return report::table(title_of(scenario), runs, facts); },
                  .page = [&](const Journal& journal) { return report::page(runs, journal); }});
}

}  // namespace weft::cli
