#include "sw/experiments/train.hpp"

#include "sw/experiments/run.hpp"

namespace weft::experiments {
namespace {

workload::TrainingStep step_of(const ModelRun& run) {
  workload::check_divides(run.layout, run.model, run.gpus);
  return {run.model, run.layout, run.setup.gpu, run.gpus, run.setup.racks.seed};
}

void divide_the_time(TrainResult& result) {
  const std::vector<cluster::Ledger>& ranks = result.whole.jobs.front().ranks;
  result.compute = result.whole.jobs.front().compute;
  result.bubble = result.step - result.compute;
  for (std::size_t kind = 0; kind < result.exposed.size(); ++kind) {
    for (const cluster::Ledger& rank : ranks) {
      result.exposed.at(kind) += Picoseconds(
          rank.exposed(static_cast<workload::Parallelism>(kind)).value() / ranks.size());
    }
    result.bubble -= result.exposed.at(kind);
  }
}

}  // namespace

const workload::Memory& TrainResult::fullest() const {
  return *std::ranges::max_element(memory, {}, &workload::Memory::all);
}

TrainResult run_train(const ModelRun& run, const Platform& platform, const Progress& progress) {
  const auto& [model, layout, gpus, setup] = run;
  validate(setup.racks);
  const workload::TrainingStep step = step_of(run);
  TrainResult result{
      .layout = layout, .parameters = model.parameters(), .capacity = *setup.gpu.memory};
  for (std::uint32_t stage = 0; stage < layout.pp; ++stage) {
    result.memory.push_back(step.memory(stage));
  }
  workload::Stages stages = step.stages();
  result.bytes = bytes_by_kind(stages);
  const workload::Alignment alignment = setup.racks.alignment();
  Plan plan =
      plan_alone(setup, setup.flows_only ? folded(std::move(stages), alignment)
                                         : workload::traced(for_each_gpu(stages), alignment));
  plan.is_steady = true;
  if (!plan.flows_only) {
    plan.check = check_within_limit(setup.racks, plan);
  }
  if (plan.topology) {
    result.switch_ports = plan.topology->switch_ports() +
                          2ULL * plan.topology->circuit_ports() * setup.cluster.switches;
  }
  const double peak = real(*setup.gpu.peak) *
                      (layout.precision == workload::Precision::kFp8 ? *setup.gpu.fp8_speedup : 1);

  result.whole = run_jobs(setup, std::move(plan), platform, progress);
  result.step = result.whole.time;
  result.tokens_per_second = 1e12 * *layout.batch * *layout.sequence / real(result.step);
  result.mfu = result.tokens_per_second * model.flops_per_token(*layout.sequence) / gpus / peak;
  divide_the_time(result);
  return result;
}

std::vector<workload::Trace> traces_of_a_step(const ModelRun& run) {
  return for_each_gpu(step_of(run).stages());
}

}  // namespace weft::experiments
