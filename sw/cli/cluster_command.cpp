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

std::string note_on(const cluster::Settings& pod) {
  std::vector<std::string> notes;
  for (const auto& [name, job] : pod.jobs) {
    if (job.checkpoint_size > Bytes(0) && job.checkpoint_every > job.iterations) {
      notes.push_back(fmt::format("Job {} ends before its first checkpoint.", name));
    }
  }
  return fmt::to_string(fmt::join(notes, " "));
}

}  // namespace

std::string whole_pod(const Scenario& scenario, const RunOptions& options) {
  experiments::ClusterSetup setup{scenario.cluster, scenario.ocs.block, scenario.run,
                                  scenario.mlcc};
  setup.nics.network.seed = scenario.run.seed;
  experiments::warn_of_starvation(setup.nics, pod_paths(setup.cluster), *options.warnings);
  for (auto& [name, job] : setup.cluster.pod.jobs) {
    if (job.alltoall_matrix) {
      job.shares = formats::read_matrix(*job.alltoall_matrix, *options.inputs, *options.warnings);
    }
  }

  experiments::ClusterResult result;
  report::RunFacts facts =
      simulate(scenario, options, experiments::blocks(setup.cluster),
               [&](sysc::Simulator& simulator, const experiments::Progress& progress) {
                 result = experiments::run_cluster(setup, simulator, progress);
               });
  facts.note = note_on(scenario.cluster.pod);
  return present(options, facts,
                 {.settings = used_settings(scenario),
                  .json = [&](auto used) { return report::json(used, result, facts); },
                  .table = [&] { return report::table(setup.cluster, result, facts); },
                  .page = [&](const Journal& journal) { return report::page(result, journal); }});
}

}  // namespace weft::cli
