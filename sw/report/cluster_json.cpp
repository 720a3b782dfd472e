#include "sw/report/cluster_report.hpp"
#include "sw/report/json_document.hpp"
#include "sw/report/json_text.hpp"

namespace weft::report {
namespace {

js::object collective_object(const cluster::CollectiveTime& time, bool has_circuits) {
  js::object object{{"time_ns", nanoseconds(time.all())},
                    {"in_racks_ns", nanoseconds(time.in_racks)}};
  object[has_circuits ? "on_circuits_ns" : "between_racks_ns"] = nanoseconds(time.on_circuits);
  if (has_circuits) {
    object["without_circuits_ns"] = nanoseconds(time.without_circuits);
  }
  return object;
}

js::object operation_object(const experiments::Operation& operation) {
  js::object object{{"name", as_utf8(operation.name)},
                    {"count", operation.count},
                    {"gpus", operation.gpus},
                    {"size_bytes", operation.size.value()},
                    {"time_ns", nanoseconds(operation.time)}};
  if (!operation.algorithm.empty()) {
    object["algorithm"] = operation.algorithm;
  }
  if (!operation.protocol.empty()) {
    object["protocol"] = operation.protocol;
  }
  return object;
}

js::object job_object(const cluster::JobResult& job, bool has_circuits) {
  js::array iterations;
  for (const Picoseconds time : job.iterations) {
    iterations.push_back(nanoseconds(time));
  }
  js::object object{{"name", job.name},
                    {"gpus", js::array(job.gpus.begin(), job.gpus.end())},
                    {"start_ns", nanoseconds(job.start)},
                    {"end_ns", nanoseconds(job.end)},
                    {"iteration_ns", std::move(iterations)},
                    {"compute_ns", nanoseconds(job.compute)},
                    {"alltoall", collective_object(job.alltoall, has_circuits)},
                    {"allreduce", collective_object(job.allreduce, has_circuits)},
                    {"checkpoint_ns", nanoseconds(job.checkpoint.all())},
                    {"in_racks_bytes", job.in_racks.value()},
                    {"between_racks_bytes", job.between_racks.value()},
                    {"to_storage_bytes", job.to_storage.value()}};
  if (has_circuits) {
    std::ranges::transform(job.solver_waits,
                           std::back_inserter(object["solver_wait_ns"].emplace_array()),
                           nanoseconds);
  }
  if (job.alone) {
    object["slowdown"] = to_millionths(job.slowdown());
  }
  if (job.program.all() > Picoseconds(0)) {
    object["program"] = collective_object(job.program, has_circuits);
  }
  return object;
}

js::object circuits_object(const experiments::ClusterResult& result) {
  return {{"tick_ns", nanoseconds(result.clock.time_of(ocs::Units(1)))},
          {"delta_ns", nanoseconds(result.clock.time_of(result.clock.delta))},
          {"solving_ns", nanoseconds(result.circuits.solving)},
          {"solver_wait_ns", nanoseconds(result.solver_wait())},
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
    jobs.push_back(job_object(job, result.has_circuits));
  }
  js::object object{{"time_ns", nanoseconds(result.time)},
                    {"verified", result.verified ? js::value(true) : js::value()}};
  if (!result.flows) {
    object["check"] = experiments::kCheckNames.at(static_cast<std::size_t>(result.check));
    object["requests"] = result.requests;
    object["mmu"] = counters_object(result.mmu);
  }
  object["jobs"] = std::move(jobs);
  add_fabric(object, result);
  add_flows(object, result);
  return document(settings, std::move(object), run);
}

void add_fabric(js::object& object, const experiments::ClusterResult& result) {
  if (result.has_fabric && !result.flows) {
    object.insert({{"packets", result.network.packets},
                   {"resent", result.network.resent},
                   {"marks", result.network.marks},
                   {"drops", result.network.drops},
                   {"pauses", result.network.pauses},
                   {"nic", counters_object(result.nic)}});
  }
  if (result.has_circuits) {
    const driver::OcsCounters& ocs = result.circuits.counters;
    object["circuits"] = circuits_object(result);
    object["ocs"] = {{"schedules", ocs.schedules},
                     {"replays", ocs.replays},
                     {"refusals", ocs.refusals},
                     {"plays", ocs.plays},
                     {"reconfigurations", ocs.reconfigurations},
                     {"cycles", result.circuits.solving_cycles.value()}};
  } else if (result.has_fabric) {
    object["link_use"] = to_millionths(result.link_use);
  }
}

void add_flows(js::object& object, const experiments::ClusterResult& result) {
  if (!result.flows) {
    return;
  }
  const auto& [cost, operations, zoom] = *result.flows;
  object["fidelity"] = "flow";
  js::object exact{{"mmu", false}};
  if (result.has_fabric) {
    exact["nic"] = false;
  }
  if (result.has_circuits) {
    exact["ocs"] = true;
  }
  object["translation"] = {
      {"cold_ns", nanoseconds(cost.cold)},
      {"fresh_ns", nanoseconds(cost.fresh)},
      {"warm_ns", nanoseconds(cost.warm)},
      {"bytes_per_s",
       cost.rate == flow::kUnlimited ? js::value() : js::value(std::llround(cost.rate * 1e12))}};
  js::array& listed = object["operations"].emplace_array();
  std::ranges::transform(operations, std::back_inserter(listed), operation_object);
  if (zoom) {
    exact["zoom"] = true;
    js::object close = packets_object(zoom->packets);
    close.insert({{"name", as_utf8(zoom->operation.name)},
                  {"gpus", zoom->operation.gpus},
                  {"flow_time_ns", nanoseconds(zoom->operation.time)}});
    object["zoom"] = std::move(close);
  }
  object["exact"] = std::move(exact);
}

}  // namespace weft::report
