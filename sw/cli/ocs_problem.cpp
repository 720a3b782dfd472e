#include "sw/cli/ocs_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "model/circuits/bounds.hpp"
#include "model/circuits/scale.hpp"
#include "model/circuits/workloads.hpp"
#include "model/collective/all_pairs.hpp"
#include "sw/cli/commands.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/msccl.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::cli {
namespace {

ocs::Demand from_generator(ocs::Workload workload, const OcsScenario& scenario,
                           const Tracked<std::uint64_t>& seed) {
  if (scenario.link_rate && !scenario.size) {
    throw BadInput(
        "--link-rate needs a matrix of bytes; add --size, the bytes of about the heaviest line");
  }
  ocs::Demand demand = ocs::generate(workload, *seed, scenario.ports);
  if (scenario.size) {
    for (double& entry : demand.entries()) {
      entry = std::ceil(entry * static_cast<double>(scenario.size->value()));
    }
  }
  return demand;
}

ocs::Demand from_program(const collective::Program& program, OcsScenario& scenario) {
  scenario.size = scenario.size.value_or(experiments::CollectiveSettings().size);
  return ocs::demand_of(program, *scenario.size);
}

ocs::Demand from_workload(std::string& name, OcsScenario& scenario,
                          const Tracked<std::uint64_t>& seed, const RunOptions& options) {
  std::vector<std::string_view> names(ocs::kWorkloadNames.begin(), ocs::kWorkloadNames.end());
  names.insert(names.end(), collective::kCollectiveNames.begin(),
               collective::kCollectiveNames.end());
  if (names_a_file(name, names)) {
    return from_program(formats::read_msccl(options.inputs->text(name)), scenario);
  }
  const std::size_t index = formats::parse_choice("the workload", name, names);
  name = names[index];
  if (index < ocs::kWorkloads.size()) {
    return from_generator(ocs::kWorkloads.at(index), scenario, seed);
  }
  const auto collective = static_cast<collective::Collective>(index - ocs::kWorkloads.size());
  return from_program(collective::AllPairs(collective, scenario.ports.value_or(kDefaultGpus)),
                      scenario);
}

ocs::Demand load_demand(OcsScenario& scenario, const Tracked<std::uint64_t>& seed,
                        const RunOptions& options) {
  if (scenario.matrix && scenario.workload) {
    throw BadInput("found both MATRIX and --workload; allowed: one of them");
  }
  if (scenario.workload) {
    return from_workload(*scenario.workload, scenario, seed, options);
  }
  if (!scenario.matrix) {
    throw BadInput("MATRIX is missing; allowed: a matrix's file, or --workload NAME");
  }
  if (scenario.size) {
    throw BadInput(
        fmt::format("{}: a matrix has its own size; leave out --size", *scenario.matrix));
  }
  return formats::read_matrix(*scenario.matrix, *options.inputs, *options.warnings);
}

/// A generator's diagonal is meant, but that of a measured matrix may be racks' own traffic.
void settle_diagonal(const OcsScenario& scenario, ocs::Demand& demand, Warnings& warnings) {
  double diagonal = 0;
  for (unsigned port = 0; port < demand.ports(); ++port) {
    diagonal += demand.at(port, port);
    if (scenario.diagonal == Diagonal::kDrop) {
      demand.at(port, port) = 0;
    }
  }
  if (diagonal > 0 && scenario.matrix && !scenario.diagonal) {
    warnings.add(fmt::format(
        "{}: the diagonal holds {:.3g}% of the demand, and gets circuits; --diagonal drop leaves "
        "it "
        "out, as racks' own traffic, and --diagonal keep says that it is meant",
        *scenario.matrix,
        100 * diagonal / std::accumulate(demand.entries().begin(), demand.entries().end(), 0.0)));
  }
}

double in_matrix_units(const OcsScenario& scenario, const ocs::Demand& demand) {
  if (const auto* part = std::get_if<ShareOfHeaviestLine>(&scenario.delta)) {
    return part->share * ocs::heaviest_line(demand);
  }
  const auto* time = std::get_if<Picoseconds>(&scenario.delta);
  if (time == nullptr) {
    return std::get<double>(scenario.delta);
  }
  if (!scenario.link_rate) {
    throw BadInput(fmt::format("delta is {}, a time; add --link-rate, and give the matrix in bytes",
                               formats::format_quantity(*time)));
  }
  return static_cast<double>(time->value()) * static_cast<double>(scenario.link_rate->value()) /
         8e12;
}

}  // namespace

ocs::Problem load_problem(OcsScenario& scenario, const Tracked<std::uint64_t>& seed,
                          const RunOptions& options) {
  ocs::Problem problem{load_demand(scenario, seed, options), scenario.switches};
  const unsigned ports = problem.demand.ports();
  if (scenario.ports.value_or(ports) != ports) {
    throw BadInput(fmt::format("{}: the file is for {} ports, but --ports is {}",
                               source_of(scenario), ports, scenario.ports.value_or(ports)));
  }
  settle_diagonal(scenario, problem.demand, *options.warnings);
  problem.delta = in_matrix_units(scenario, problem.demand);
  ocs::validate(problem);
  scenario.ports = ports;
  return problem;
}

std::string source_of(const OcsScenario& scenario) {
  return scenario.matrix.value_or(scenario.workload.value_or(""));
}

}  // namespace weft::cli
