#include "sw/cli/cluster_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sw/cli/present.hpp"
#include "sw/cli/settings.hpp"
#include "sw/cli/simulate.hpp"
#include "sw/experiments/starvation.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/report/cluster_report.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::cli {
namespace {

void warn_of_idle_parts(const cluster::Settings& pod, Warnings& warnings) {
  std::uint64_t used = 0;
  for (const auto& [name, job] : pod.jobs) {
    used += job.gpus_per_rack * (job.rack_ids.empty() ? pod.racks : job.rack_ids.size());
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

}  // namespace

std::string whole_pod(const Scenario& scenario, const RunOptions& options) {
  experiments::ClusterSetup setup{scenario.cluster, *scenario.ocs.block, scenario.fabric(),
                                  scenario.mlcc};
  setup.nics.network.seed = *scenario.seed;
  experiments::warn_of_starvation(setup.nics, pod_paths(setup.cluster), *options.warnings);
  for (auto& [name, job] : setup.cluster.pod.jobs) {
    if (job.alltoall_matrix) {
      job.shares = formats::read_matrix(*job.alltoall_matrix, *options.inputs, *options.warnings);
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
                  .table = [&] { return report::table(setup.cluster, result, facts); },
                  .page = [&](const Journal& journal) { return report::page(result, journal); }});
}

}  // namespace weft::cli
