// `weft collective`

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <ostream>

#include "model/core/errors.hpp"
#include "sw/cli/collective_auto.hpp"
#include "sw/cli/collective_choice.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/fabric_settings.hpp"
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

constexpr std::string_view kPackets = "packet fidelity, but not for --fidelity flow";

/// The experiment chooses its check by the limit alone.
void choose_check(const Scenario& scenario, std::uint32_t gpus,
                  experiments::CollectiveSettings& settings) {
  if (*scenario.check == Check::kAddresses) {
    settings.data_limit = Bytes(0);
  } else if (*scenario.check == Check::kData && settings.held(gpus) > settings.data_limit) {
    throw BadInput(
        fmt::format("check.kind is data, but the GPUs hold {} and check.data_limit is {}",
                    formats::format_quantity(settings.held(gpus)),
                    formats::format_quantity(settings.data_limit)));
  }
}

/// The runs of a comparison keep the fidelity of the one that was asked for.
CollectiveResult run_on_racks(const collective::AlgorithmPointer& program, Scenario& scenario,
                              const RunOptions& options, report::RunFacts& facts) {
  experiments::ClusterSetup setup = setup_of(scenario, options);
  if (scenario.compare) {
    setup.fall_back = {};
  }
  if (setup.library && scenario.algorithm == Algorithm::kAuto) {
    setup.library->tries_all = true;
  }
  if (!setup.flows_only) {
    choose_check(scenario, program->ranks(), setup.racks);
  }
  CollectiveResult result;
  facts += simulate(scenario, options, most_blocks(scenario),
                    [&](sysc::Simulator& simulator, const Progress& progress) {
                      result = experiments::run_collective(program, setup, simulator, progress);
                    });
  return result;
}

/// Step fidelity times every form. Packet fidelity runs the one that step fidelity finds fastest.
experiments::Comparison compare(const CollectiveChoice& choice, Scenario scenario, Bytes size,
                                const RunOptions& options, report::RunFacts& facts) {
  scenario.size = size;
  scenario.zoom.reset();
  experiments::Comparison comparison{size};
  for (const std::vector<Candidate>& forms : choice.compared) {
    if (scenario.fidelity == Fidelity::kStep) {
      for (const Candidate& each : forms) {
        comparison.forms.push_back(
            {each.algorithm, each.form, each.model.time(size, choice.network)});
      }
    } else {
      const Candidate& best = torus::fastest(forms, size, choice.network);
      const double part = 1.0 / static_cast<double>(choice.compared.size());
      const double done = part * static_cast<double>(comparison.forms.size());
      const CollectiveResult result =
          run_on_racks(collective::on_torus(best.plan), scenario,
                       {.engine = options.engine,
                        .warnings = options.warnings,
                        .progress = part_of(options.progress, done, done + part)},
                       facts);
      comparison.forms.push_back({best.algorithm, best.form, torus::in_nanoseconds(result.time)});
    }
  }
  return comparison;
}

void check_fidelity(const Scenario& scenario, const CollectiveChoice& choice,
                    const RunOptions& options) {
  if (scenario.fidelity == Fidelity::kStep) {
    if (!options.waves.empty()) {
      throw BadInput("--waves records the RTL, which runs only at --fidelity packet");
    }
  } else if (scenario.fidelity == Fidelity::kPacket) {
    if (choice.stepped) {
      check_has_program(*choice.stepped, kPackets);
    }
    for (const std::vector<Candidate>& forms : choice.compared) {
      for (const Bytes size : scenario.torus.sizes) {
        check_has_program(torus::fastest(forms, size, choice.network), kPackets);
      }
    }
  }
}

void check_machine(const Scenario& scenario, const CollectiveChoice& choice, Warnings& warnings) {
  if (!scenario.machine.name) {
    return;
  }
  if (choice.program && choice.program->manner() == collective::Manner::kInSwitch &&
      !scenario.machine.library.switch_reduces) {
    throw BadInput(
        "this machine's switch cannot add; allowed: another algorithm, or "
        "library.switch_reduces=true");
  }
  if (scenario.run.peek().warm != experiments::WarmUp::kNone && !scenario.zoom) {
    warnings.add(
        "warm.kind has no effect on a machine: its call is a repeated one, and finds the TLBs "
        "warm");
  }
}

/// Before the run, so that what cannot be written is refused at once.
formats::MscclXml prepare_msccl(const Scenario& scenario, const CollectiveChoice& choice) {
  if (scenario.run.peek().open) {
    throw BadInput(
        "--msccl-out saves one algorithm; allowed with it on a machine: an --algorithm by name");
  }
  if (!choice.stepped) {
    return formats::write_msccl(choice.program->program());
  }
  check_has_program(*choice.stepped, "--msccl-out");
  const torus::Plan& plan = choice.stepped->plan;
  formats::MscclSize size(
      fmt::format("{} on the torus {}", name(choice.stepped->algorithm), plan.shape().name()));
  return formats::write_msccl(*plan.program([&](const collective::Step& step) { size.add(step); }));
}

std::string title_of(const Scenario& scenario) {
  const std::optional<torus::Shape>& shape = scenario.torus.shape;
  std::string network = gpus_text(scenario);
  if (shape) {
    network = fmt::format("a {} of {}", shape->dimensions() == 1 ? "ring" : "torus", shape->name());
  }
  return fmt::format(
      "{} of {} on {}, {}", scenario.program,
      scenario.matrix.value_or(formats::format_quantity(scenario.size)), network,
      scenario.fidelity != Fidelity::kPacket
          ? fmt::format("{} fidelity",
                        kFidelityNames.at(static_cast<std::size_t>(*scenario.fidelity)))
          : fmt::format(
                "configuration {}, warm-up {}", scenario.config,
                experiments::kWarmUpNames.at(static_cast<std::size_t>(scenario.run->warm))));
}

report::CollectiveRuns::Bandwidths bandwidths_of(const Scenario& scenario,
                                                 const CollectiveChoice& choice, Picoseconds time) {
  const auto* named = std::ranges::find(collective::kCollectiveNames, scenario.program);
  const collective::Collective collective =
      named != collective::kCollectiveNames.end()
          ? static_cast<collective::Collective>(named - collective::kCollectiveNames.begin())
          : choice.program->program().shape().collective;
  const std::uint32_t gpus = scenario.torus.shape ? scenario.torus.shape->nodes() : *scenario.gpus;
  const double size = weft::real(scenario.fabric().held(gpus)) / gpus;
  const double rate = time > Picoseconds(0) ? size * 1e12 / weft::real(time) : 0;
  return {rate, rate * collective::bus_factor(collective, gpus)};
}

report::CollectiveRuns run(const CollectiveChoice& choice, Scenario& scenario,
                           const RunOptions& options, report::RunFacts& facts) {
  report::CollectiveRuns runs;
  const auto time_steps = [&](Journal* journal) {
    runs.steps = experiments::run_steps(*choice.stepped, scenario.size, choice.network, journal);
  };
  if (scenario.fidelity == Fidelity::kStep) {
    facts += in_software(options, [&] {
      time_steps(options.journal);
      runs.proved = experiments::prove_if_small(choice.stepped->plan);
    });
  } else if (choice.stepped) {
    time_steps(nullptr);
    runs.packets =
        run_on_racks(collective::on_torus(choice.stepped->plan), scenario, options, facts);
  } else {
    runs.packets = run_on_racks(choice.program, scenario, options, facts);
  }
  if (scenario.machine.name && runs.packets) {
    runs.bandwidths = bandwidths_of(scenario, choice, runs.packets->time);
  }
  // The work grows with the size.
  const std::vector<Bytes>& sizes = scenario.torus.sizes;
  const auto all =
      static_cast<double>(std::accumulate(sizes.begin(), sizes.end(), Bytes(1)).value());
  double done = 0;
  for (const Bytes size : sizes) {
    const double from = std::exchange(done, done + static_cast<double>(size.value()) / all);
    runs.compared.push_back(compare(choice, scenario, size, for_part(options, from, done), facts));
  }
  return runs;
}

std::string run_collective(Scenario& scenario, const RunOptions& options) {
  CollectiveChoice choice = choose_collective(scenario, options);
  if (const TorusScenario& own = scenario.torus;
      own.shape && scenario.fidelity != Fidelity::kStep) {
    scenario.run.edit().torus = {*own.shape,
                                 choice.network.links,
                                 own.step_overhead,
                                 *own.buffer_size,
                                 scenario.failed_links.value_or(0),
                                 *scenario.seed};
  }
  if (scenario.algorithm == Algorithm::kAuto && scenario.fidelity != Fidelity::kStep &&
      choice.stepped) {
    choose_auto(scenario, options, choice);
  }
  check_fidelity(scenario, choice, options);
  check_machine(scenario, choice, *options.warnings);
  const formats::MscclXml xml =
      scenario.msccl_out ? prepare_msccl(scenario, choice) : formats::MscclXml();

  for (const std::string& warning : xml.warnings) {
    options.warnings->add(warning);
  }

  report::RunFacts facts;
  const report::CollectiveRuns runs = run(choice, scenario, options, facts);
  if (!runs.packets) {
    if (options.engine != sysc::Engine::kModel) {
      choice.notes.emplace_back("No RTL ran: step fidelity has no Link MMU.");
    }
  } else if (!scenario.compare) {  // There each size has its own.
    scenario.check.edit() = runs.packets->check;
  }
  if (scenario.machine.name && scenario.fidelity == Fidelity::kPacket) {
    choice.notes.emplace_back(
        "Packets time the hardware, without the library's costs. The call ran twice, and the time "
        "is the second's.");
  }
  facts.note = fmt::to_string(fmt::join(choice.notes, " "));

  if (scenario.msccl_out) {
    save(*scenario.msccl_out, xml.text);
  }
  return present(options, facts,
                 {.settings = settings_in_effect(scenario),
                  .json = [&](auto used) { return report::json(used, runs, facts); },
                  .table = [&] { return report::table(title_of(scenario), runs, facts); },
                  .page = [&](const Journal& journal) { return report::page(runs, journal); }});
}

constexpr std::array kCollectiveFlags{Flag{"PROGRAM", "", "program", true},
                                      Flag{"--size", "SIZE", "size"},
                                      Flag{"--gpus", "N", "gpus"},
                                      Flag{"--matrix", "FILE", "matrix"},
                                      Flag{"--torus", "SHAPE", "torus.shape"},
                                      Flag{"--algorithm", "NAME", "algorithm"},
                                      Flag{"--form", "NAME", "form"},
                                      Flag{"--warm", "KIND", "warm.kind"},
                                      Flag{"--compare", "", "compare"},
                                      Flag{"--sizes", "SIZES", "sizes"},
                                      Flag{"--msccl-out", "FILE.xml", "msccl_out"},
                                      Flag{"--config", "NAME", "config"},
                                      Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kCollectiveCommand{
    kCollectiveFlags, "Run a collective on racks or a torus, and time it.",
    "  weft collective alltoall --gpus 16 --size 1MiB\n"
    "  weft collective alltoall --matrix examples/demand.csv\n"
    "  weft collective allreduce --warm prefetch --set mmu.l2_entries=64 --json\n"
    "  weft collective allreduce --torus 3x4 --algorithm trivance-bandwidth --size 64KiB\n"
    "  weft collective allreduce --torus 8x8 --compare\n"
    "  weft collective allreduce --gpus 4096 --gpus-per-rack 8 --fabric rail --fidelity flow\n"
    "  weft collective examples/ring_allreduce.xml --size 64KiB --config fpga --engine "
    "lockstep\n",
    run_collective, true};

}  // namespace weft::cli
