#include "sw/report/cluster_report.hpp"
#include "sw/report/json_document.hpp"

namespace weft::report {
namespace {

js::object collective_object(const cluster::CollectiveTime& time) {
  return {{"time_ns", nanoseconds(time.all())},
          {"in_racks_ns", nanoseconds(time.in_racks)},
          {"on_circuits_ns", nanoseconds(time.on_circuits)},
          {"without_circuits_ns", nanoseconds(time.without_circuits)}};
}

js::object job_object(const cluster::JobResult& job) {
  js::array iterations;
  for (const Picoseconds time : job.iterations) {
    iterations.push_back(nanoseconds(time));
  }
  return {{"name", job.name},
          {"gpus", js::array(job.gpus.begin(), job.gpus.end())},
          {"start_ns", nanoseconds(job.start)},
          {"end_ns", nanoseconds(job.end)},
          {"iteration_ns", std::move(iterations)},
          {"compute_ns", nanoseconds(job.compute)},
          {"alltoall", collective_object(job.alltoall)},
          {"allreduce", collective_object(job.allreduce)},
          {"checkpoint_ns", nanoseconds(job.checkpoint.all())},
          {"in_racks_bytes", job.in_racks.value()},
          {"between_racks_bytes", job.between_racks.value()},
          {"to_storage_bytes", job.to_storage.value()}};
}

js::object circuits_object(const experiments::ClusterResult& result) {
  return {{"tick_ns", nanoseconds(result.clock.time_of(ocs::Units(1)))},
          {"delta_ns", nanoseconds(result.clock.time_of(result.clock.delta))},
          {"solving_ns", nanoseconds(result.circuits.solving)},
          {"playing_ns", nanoseconds(result.circuits.playing)},
          {"dark_ns", nanoseconds(result.circuits.dark)},
          {"lit_ns", nanoseconds(result.circuits.lit)},
          {"use", to_millionths(result.circuit_use)}};
}

}  // namespace

std::string json(std::span<const UsedSetting> settings, const experiments::ClusterResult& result,
                 const RunFacts& run) {
  js::array jobs;
  for (const cluster::JobResult& job : result.jobs) {
    jobs.push_back(job_object(job));
  }
  const driver::OcsCounters& ocs = result.circuits.counters;
  return document(settings,
                  {{"time_ns", nanoseconds(result.time)},
                   {"verified", result.verified},
                   {"check", experiments::kCheckNames.at(static_cast<std::size_t>(result.check))},
                   {"jobs", std::move(jobs)},
                   {"requests", result.requests},
                   {"packets", result.network.packets},
                   {"resent", result.network.resent},
                   {"marks", result.network.marks},
                   {"drops", result.network.drops},
                   {"pauses", result.network.pauses},
                   {"circuits", circuits_object(result)},
                   {"mmu", counters_object(result.mmu)},
                   {"nic", counters_object(result.nic)},
                   {"ocs", js::object{{"schedules", ocs.schedules},
                                      {"refusals", ocs.refusals},
                                      {"plays", ocs.plays},
                                      {"reconfigurations", ocs.reconfigurations},
                                      {"cycles", result.circuits.solving_cycles.value()}}}},
                  run);
}

}  // namespace weft::report
