// `weft train`

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sw/cli/commands.hpp"
#include "sw/cli/declared_settings.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/model_run.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/chakra_writer.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/model_config.hpp"
#include "sw/report/model_report.hpp"

namespace weft::cli {
namespace {

using experiments::ModelRun;
using experiments::TrainResult;

constexpr std::array<std::string_view, 9> kSearched{
    "tp", "pp", "cp", "ep", "interleave", "micro_batch", "zero", "recompute", "sequence_parallel"};

TrainResult train_once(const ModelRun& run, const Scenario& scenario, const RunOptions& options,
                       report::RunFacts& facts) {
  TrainResult result;
  facts += simulate(scenario, options, most_blocks(scenario),
                    [&](sysc::Simulator& simulator, const Progress& progress) {
                      result = experiments::run_train(run, simulator, progress);
                    });
  return result;
}

void compare_fabrics(const ModelRun& asked, const Scenario& scenario, const RunOptions& options,
                     report::TrainRuns& runs, report::RunFacts& facts) {
  constexpr std::array<std::string_view, 3> kCompared{"rail", "fat-tree", "ocs"};
  for (std::size_t number = 0; number < kCompared.size(); ++number) {
    const std::string fabric(kCompared.at(number));
    if (fabric == scenario.mlcc.network.links.shape) {
      runs.fabrics.emplace_back(fabric, runs.asked);
      continue;
    }
    Scenario other = scenario;
    other.mlcc.network.links.shape = fabric;
    other.zoom.reset();
    derive_defaults(other);
    const RunOptions own{.engine = options.engine,
                         .warnings = options.warnings,
                         .progress = part_of(options.progress, static_cast<double>(number) / 3,
                                             static_cast<double>(number + 1) / 3)};
    try {
      runs.fabrics.emplace_back(
          fabric, train_once({asked.model, asked.layout, asked.gpus, setup_of(other, own)}, other,
                             own, facts));
    } catch (const BadInput& error) {
      options.warnings->add(fmt::format("the comparison leaves out {}: {}", fabric, error.what()));
    }
  }
}

std::string train(Scenario& scenario, const RunOptions& options) {
  const workload::Transformer model =
      formats::read_model(scenario.model, *options.inputs, *options.warnings);
  ModelRun run = model_run(model, scenario, options);
  if (scenario.routing) {
    if (run.layout.ep == 1) {
      throw BadInput(
          "routing says what the GPUs of ep send each other; allowed with it: --ep above 1");
    }
    run.layout.routing = std::make_shared<const ocs::Demand>(
        formats::read_matrix(*scenario.routing, *options.inputs, *options.warnings));
  }
  const bool compares = scenario.compare && has_fabric(scenario);
  if (scenario.compare && !compares) {
    options.warnings->add("compare has no effect: the GPUs are in one rack, and use no fabric");
  }
  report::TrainRuns runs{.machine = scenario.machine.name.value_or(""),
                         .collective_error = scenario.machine.collective_error,
                         .step_error = scenario.machine.step_error};
  report::RunFacts facts;
  const double searched = scenario.search ? 0.8 : 0;
  if (scenario.search) {
    facts = in_software({.progress = [](double) {}}, [&] {
      runs.search = experiments::search_layouts(
          run, [&](std::string_view setting) { return scenario.was_given(setting); },
          part_of(options.progress, 0, searched));
    });
    run.layout = runs.search->best.front().layout;
  }
  // Before the run, so that what cannot be written is refused at once.
  const std::vector traces =
      scenario.chakra_out ? traces_of_a_step(run) : std::vector<workload::Trace>();
  const double ran = compares ? (1 + 2 * searched) / 3 : 1;
  runs.asked = train_once(run, scenario, for_part(options, searched, ran), facts);
  if (compares) {
    compare_fabrics(run, scenario, for_part(options, ran, 1), runs, facts);
  }
  warn_unless_it_fits(runs.asked.fullest().all(), runs.asked.capacity,
                      "--search finds layouts that do", *options.warnings);
  if (scenario.chakra_out) {
    save_folder(*scenario.chakra_out, traces.size(), [&](std::size_t rank) {
      return std::pair(fmt::format("step.{}.et", rank), formats::write_chakra(traces[rank]));
    });
  }

  std::vector<report::UsedSetting> used = used_settings(scenario);
  std::erase_if(used, [&](const report::UsedSetting& setting) {
    return scenario.search && std::ranges::count(kSearched, setting.name) > 0 &&
           !scenario.was_given(setting.name);
  });
  const std::string title = fmt::format("Training {} on {}", scenario.model, gpus_text(scenario));
  return present(options, facts,
                 {.settings = used,
                  .json = [&](auto listed) { return report::json(listed, runs, facts); },
                  .table = [&] { return report::table(title, runs, facts); },
                  .page = [&](const Journal& journal) { return report::page(runs, journal); }});
}

constexpr std::array kTrainFlags{Flag{"MODEL", "", "model", true},
                                 Flag{"--gpus", "N", "gpus", true},
                                 Flag{"--batch", "B", "batch", true},
                                 Flag{"--sequence", "S", "sequence", true},
                                 Flag{"--micro-batch", "N", "micro_batch"},
                                 Flag{"--tp", "N", "tp"},
                                 Flag{"--pp", "N", "pp"},
                                 Flag{"--cp", "N", "cp"},
                                 Flag{"--ep", "N", "ep"},
                                 Flag{"--interleave", "N", "interleave"},
                                 Flag{"--zero", "STAGE", "zero"},
                                 Flag{"--recompute", "KIND", "recompute"},
                                 Flag{"--sequence-parallel", "", "sequence_parallel"},
                                 Flag{"--precision", "NAME", "precision"},
                                 Flag{"--search", "", "search"},
                                 Flag{"--compare", "", "compare"},
                                 Flag{"--chakra-out", "FOLDER", "chakra_out"},
                                 Flag{"--config", "NAME", "config"},
                                 Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kTrainCommand{
    kTrainFlags, "Time a step of training a model on a machine.",
    "  weft train llama3-70b --gpus 64 --batch 64 --sequence 8192 --tp 8 --pp 4 --zero 1 "
    "--sequence-parallel\n"
    "  weft train llama3-8b --machine dgx-b200 --gpus 16 --batch 32 --sequence 8192 --search\n",
    train, true};

ModelRun model_run(const workload::Transformer& model, Scenario& scenario,
                   const RunOptions& options) {
  settle_fabric(scenario, options);
  ModelRun run{model, scenario.layout, scenario.gpus.value_or(1), setup_of(scenario, options)};
  run.setup.fall_back = {};
  if (run.layout.precision == workload::Precision::kFp8 && scenario.gpu.fp8_speedup.peek() == 1) {
    options.warnings->add("precision is fp8, which this GPU computes no faster than bf16");
  }
  return run;
}

void warn_unless_it_fits(double memory, Bytes capacity, std::string_view remedy,
                         Warnings& warnings) {
  if (memory > weft::real(capacity)) {
    warnings.add(
        fmt::format("the layout does not fit in memory: a GPU needs {:.1f} GB and has {:.1f}; {}",
                    memory / 1e9, weft::real(capacity) / 1e9, remedy));
  }
}

Kind<std::string> model_name() {
  const formats::Names names = formats::built_in_models();
  return file_name(fmt::format("{}, or a config.json or its folder", fmt::join(names, ", ")),
                   {names.begin(), names.end()});
}

void add_train(SettingList& list) {
  static constexpr std::array kTrain{Command::kTrain};
  static constexpr std::array kWithModels{Command::kTrain, Command::kDecode};
  list.insert(list.end(), {{"model", kWithModels, "The model.",
                            stored(field(&Scenario::model), model_name()), "none"},
                           {"gpus", kWithModels, "The GPUs of the job.",
                            stored(field(&Scenario::gpus), count(workload::kRacksRange)), "none"}});
  add_declared(list, field(&Scenario::layout), kTrain);
  list.insert(
      list.end(),
      {{"routing", kTrain, "What each GPU of ep has for each, in any unit, in place of skew.",
        stored(field(&Scenario::routing), file_name("a matrix's file")), "none"},
       {"search", kTrain, "Finds the fastest layouts that fit. What is given stays.",
        stored(field(&Scenario::search), truth())},
       {"compare", kTrain, "Also runs on rails, a fat tree and circuits.",
        stored(field(&Scenario::compare), truth())},
       {"chakra_out", kTrain, "Saves the step as a Chakra trace, in this new folder.",
        stored(field(&Scenario::chakra_out), output_name()), "none"}});
  borrow(list, Command::kReplay, kWithModels,
         {{"seed"}, {"config"}, {"mmu."}, {"tables."}, {"pod."}, {"check.data_limit"}, {"gpu."}});
  add_declared(list, field(&Scenario::gpu), kWithModels);
}

}  // namespace weft::cli
