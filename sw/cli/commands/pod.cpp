// `weft pod`

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sw/cli/commands.hpp"
#include "sw/cli/declared_settings.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/formats/chakra.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/model_config.hpp"
#include "sw/formats/msccl.hpp"
#include "sw/report/cluster_report.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

void warn_of_idle_parts(const cluster::Settings& pod, Warnings& warnings) {
  std::uint64_t used = 0;
  for (const auto& [name, job] : pod.jobs) {
    used += job.gpus.value_or(job.gpus_per_rack *
                              (job.rack_ids.empty() ? pod.racks : job.rack_ids.size()));
    if (job.checkpoint_size > Bytes(0) && *job.checkpoint_every > job.iterations) {
      warnings.add(fmt::format("job {} ends before its first checkpoint", name));
    }
  }
  if (used < pod.gpus()) {
    warnings.add(fmt::format(
        "{} of the pod's {} GPUs {} in no job; job.NAME.gpus_per_rack says how many a job takes",
        pod.gpus() - used, pod.gpus(), pod.gpus() - used == 1 ? "is" : "are"));
  }
}

bool has_models(const Scenario& scenario) {
  return std::ranges::any_of(scenario.cluster.pod.jobs,
                             [](const auto& job) { return job.second.model.has_value(); });
}

/// A result lists the defaults for every job, so those pass.
void check_has_no_layout(const Scenario& scenario, const std::string& job) {
  for (const Declared& part : declared<workload::Layout>()) {
    const Setting& setting = find_setting(Command::kPod, fmt::format("job.{}.{}", "a", part.name));
    const Binding binding = setting.binding_for(job);
    if (scenario.was_given(setting.name_for(job)) &&
        binding.get(scenario) != binding.get(Scenario())) {
      throw BadInput(
          fmt::format("{} has no effect without job.{}.model", setting.name_for(job), job));
    }
  }
}

std::string whole_pod(Scenario& scenario, const RunOptions& options) {
  settle_fabric(scenario, options);
  experiments::ClusterSetup setup = setup_of(scenario, options);
  for (auto& [name, job] : setup.cluster.pod.jobs) {
    if (job.alltoall_matrix) {
      job.shares = formats::read_matrix(*job.alltoall_matrix, *options.inputs, *options.warnings);
    }
    if (job.program) {
      job.written = collective::as_written(std::make_shared<collective::StoredProgram>(
          formats::read_msccl_for_gpus(options.inputs->text(*job.program), *options.warnings)));
    }
    if (job.model) {
      job.transformer = std::make_shared<const workload::Transformer>(
          formats::read_model(*job.model, *options.inputs, *options.warnings));
    } else {
      check_has_no_layout(scenario, name);
    }
    if (job.trace) {
      job.traces = std::make_shared<const std::vector<workload::Trace>>(
          formats::read_chakra(*job.trace, *options.inputs, scenario.gpu, *options.warnings));
    }
  }
  warn_of_idle_parts(scenario.cluster.pod, *options.warnings);

  experiments::ClusterResult result;
  report::RunFacts facts = simulate(scenario, options, experiments::blocks(setup.cluster),
                                    [&](sysc::Simulator& simulator, const Progress& progress) {
                                      result = experiments::run_cluster(setup, simulator, progress);
                                    });
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, result, facts); },
                  .table =
                      [&] {
                        return report::table(setup.cluster, setup.nics.network.links.shape, result,
                                             facts);
                      },
                  .page = [&](const Journal& journal) { return report::page(result, journal); }});
}

void adopt_for_all_blocks(Scenario& scenario) {
  scenario.run.edit().mmu = mmu::named_config(scenario.config);
  adopt_for_fabric(scenario);
}

constexpr std::array kPodFlags{Flag{"--racks", "N", "racks"}, Flag{"--config", "NAME", "config"},
                               Flag{"--seed", "N", "seed"}};

}  // namespace

const Description kPodCommand{
    kPodFlags, "Train jobs on racks of GPUs, through all three blocks.",
    "  weft pod --racks 4 --gpus-per-rack 1 --delta 20us --set job.mine.allreduce_size=1MiB\n",
    whole_pod, true};

void add_cluster(SettingList& list) {
  using workload::JobSettings;
  static constexpr std::array kPod{Command::kPod};
  list.insert(
      list.end(),
      {{"seed", kPod, "Chooses all that is random, and the RTL's state before reset.", seed()},
       {"config", kPod, "The named set of sizes that all three blocks start from.",
        configuration(ocs::named_configs(), field(&Scenario::run), adopt_for_all_blocks)}});
  const auto jobs =
      field(&Scenario::cluster, &experiments::ClusterSettings::pod, &cluster::Settings::jobs);
  add_declared(list, jobs, kPod);
  list.insert(
      list.end(),
      {{"job.*.model", kPod,
        "A model of which it trains a step in each iteration, and nothing else.",
        each(jobs, model_name(), &JobSettings::model), "none"},
       {"job.*.alltoall_matrix", kPod, "What each of its GPUs has for each other.",
        each(jobs, file_name("a matrix's file"), &JobSettings::alltoall_matrix),
        "a mixture of experts, from the seed"},
       {"job.*.algorithm", kPod, "Of the all-reduce.",
        each(jobs, name_among(collective::algorithm_names()), &JobSettings::algorithm)},
       {"job.*.program", kPod, "An MSCCL program that it runs after the all-reduce.",
        each(jobs, file_name("an MSCCL XML file"), &JobSettings::program), "none"},
       {"job.*.trace", kPod, "Chakra traces that it replays in each iteration, and nothing else.",
        each(jobs, file_name("a folder, FOLDER/NAME, or one file"), &JobSettings::trace), "none"}});
  borrow(list, Command::kCollective, kPod, {{"mmu."}, {"tables."}, {"pod."}, {"check.data_limit"}});
  borrow(list, Command::kTrain, kPod, {{"gpu."}});
  for (const Declared& part : declared<workload::Gpu>()) {
    find_in(list, part.name).is_used = has_models;
  }
  for (const Declared& part : declared<workload::Layout>()) {
    find_in(list, fmt::format("job.*.{}", part.name)).is_used = has_models;
  }
}

}  // namespace weft::cli
