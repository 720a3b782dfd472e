#include <algorithm>

#include "sw/report/json_document.hpp"

namespace weft::report {
namespace {

js::object comparison_object(const experiments::Comparison& comparison) {
  js::object algorithms;
  for (const experiments::Timed& timed : comparison.algorithms()) {
    algorithms[name(timed.algorithm)] = {
        {"time_ns", timed.time.count()}, {"form", name(timed.form)}, {"forms_ns", js::object()}};
  }
  for (const experiments::Timed& timed : comparison.forms) {
    algorithms[name(timed.algorithm)].at("forms_ns").as_object()[name(timed.form)] =
        timed.time.count();
  }
  const std::optional<double> unmirrored = comparison.gain_over_unmirrored();
  return {
      {"size_bytes", comparison.size.value()},
      {"winner", name(comparison.winner().algorithm)},
      {"best_rival", name(comparison.best_rival().algorithm)},
      {"trivance_gain", to_millionths(comparison.trivance_gain())},
      {"gain_over_unmirrored", unmirrored ? js::value(to_millionths(*unmirrored)) : js::value()},
      {"algorithms", std::move(algorithms)}};
}

js::object job_object(const periodic::JobResult& job) {
  js::object object{{"ideal_iteration_ns", nanoseconds(job.ideal_iteration)},
                    {"start_ns", nanoseconds(job.start)}};
  js::array& times = object["iteration_ns"].emplace_array();
  for (const Picoseconds time : job.iterations) {
    times.push_back(nanoseconds(time));
  }
  return object;
}

js::object background_object(const periodic::Summary& times) {
  const auto measured = [&](Picoseconds time) {
    return times.count > 0 ? nanoseconds(time) : js::value();
  };
  return {{"transfers", times.count},
          {"mean_ns", measured(times.mean)},
          {"p99_ns", measured(times.p99)}};
}

js::object mlcc_object(const experiments::MlccResult& result) {
  const periodic::Result& training = result.training;
  js::object object{{"ideal_iteration_ns", nanoseconds(ideal_iteration(training))},
                    {"mean_iteration_ns", nanoseconds(training.iteration.mean)},
                    {"p99_iteration_ns", nanoseconds(training.iteration.p99)},
                    {"slowdown", to_millionths(training.slowdown)},
                    {"final_slowdown", to_millionths(training.final_slowdown)},
                    {"settled_iteration", nullptr},
                    {"time_ns", nanoseconds(training.time)}};
  if (result.flows_only) {
    object["fidelity"] = "flow";
    object["exact"] = {{"nic", false}};
  } else {
    add_totals(object, result.network);
  }
  object.insert({{"link_use", to_millionths(result.link_use)},
                 {"annealing_waits", result.annealing_waits},
                 {"background", background_object(training.background)}});
  if (!result.flows_only) {
    object["nic"] = counters_object(result.counters);
  }
  if (training.settled_iteration) {
    object["settled_iteration"] = *training.settled_iteration;
  }
  js::array& jobs = object["jobs"].emplace_array();
  for (const periodic::JobResult& job : training.jobs) {
    jobs.push_back(job_object(job));
  }
  return object;
}

/// Without its schedule.
js::object ocs_object(const experiments::OcsResult& result, const OcsRuns& runs) {
  js::object object{{"makespan", result.makespan},
                    {"lower_bound", result.lower_bound},
                    {"ratio", to_millionths(result.ratio())}};
  if (runs.link_rate) {
    object["time_ns"] = nanoseconds_for(result.makespan, *runs.link_rate);
    object["lower_bound_ns"] = nanoseconds_for(result.lower_bound, *runs.link_rate);
    object["delta_ns"] = nanoseconds_for(runs.delta, *runs.link_rate);
  }
  object["slots"] = result.slots();
  object["verified"] = true;  // A schedule that fails its check gives no result.
  if (result.block) {
    const auto& [solve, counters, playing] = *result.block;
    object["cycles"] = solve.cycles.value();
    object["played"] = {{"ticks", playing.ticks.value()},
                        {"demand_units", playing.demand.value()},
                        {"delivered_units", playing.delivered.value()}};
    object["ocs"] = {{"rounds", solve.rounds},
                     {"phases", solve.phases},
                     {"scans", solve.scans},
                     {"steps", solve.steps},
                     {"splits", solve.splits},
                     {"schedules", counters.schedules},
                     {"refusals", counters.refusals},
                     {"plays", counters.plays},
                     {"reconfigurations", counters.reconfigurations}};
  }
  return object;
}

js::array switches_array(const ocs::Schedule& schedule) {
  js::array switches;
  for (const std::vector<ocs::Slot>& slots : schedule) {
    js::array& played = switches.emplace_back(js::array()).get_array();
    for (const ocs::Slot& slot : slots) {
      played.push_back(
          js::object{{"duration", slot.duration},
                     {"permutation", js::array(slot.permutation.begin(), slot.permutation.end())}});
    }
  }
  return switches;
}

}  // namespace

js::object packets_object(const experiments::CollectiveResult& result) {
  const experiments::RoundTrips& trips = result.round_trip;
  const experiments::ClusterResult& whole = *result.whole;
  js::object object{{"time_ns", nanoseconds(result.time)},
                    {"ideal_time_ns", nanoseconds(result.ideal_time)},
                    {"slowdown", to_millionths(result.slowdown())},
                    {"verified", result.verified ? js::value(true) : js::value()},
                    {"requests", result.requests}};
  if (!whole.flows) {
    object["round_trip"] = {{"p50_ns", trips.percentile_ns[50]},
                            {"p90_ns", trips.percentile_ns[90]},
                            {"p99_ns", trips.percentile_ns[99]},
                            {"max_ns", trips.percentile_ns[100]}};
    object["translation_share"] = to_millionths(result.translation_share);
    object["mmu"] = counters_object(result.counters);
  }
  if (whole.has_fabric) {
    object["in_racks_bytes"] = whole.jobs.front().in_racks.value();
    object["between_racks_bytes"] = whole.jobs.front().between_racks.value();
  }
  add_fabric(object, whole);
  add_flows(object, whole);
  return object;
}

std::string json(std::span<const UsedSetting> settings, const experiments::TranslateResult& result,
                 const RunFacts& run) {
  js::object object;
  js::array& responses = object["responses"].emplace_array();
  for (std::size_t request = 0; request < result.responses.size(); ++request) {
    responses.emplace_back(response_text(result, request));
  }
  object["cycles"] = result.cycles.value();
  object["mmu"] = counters_object(result.counters);
  return document(settings, std::move(object), run);
}

std::string json(std::span<const UsedSetting> settings, const CollectiveRuns& runs,
                 const RunFacts& run) {
  js::object object = runs.packets ? packets_object(*runs.packets) : js::object();
  if (runs.steps) {
    const auto& [timed, busiest] = *runs.steps;
    if (!runs.packets) {
      object = {{"time_ns", timed.time.count()},
                {"ideal_time_ns", timed.time.count()},
                {"slowdown", 1},
                {"verified", runs.proved ? js::value(true) : js::value()},
                {"requests", 0}};
    }
    object["algorithm"] = name(timed.algorithm);
    object["form"] = name(timed.form);
    object["steps"] = busiest.size();
    js::array& bytes = object["busiest_link_bytes"].emplace_array();
    std::ranges::transform(busiest, std::back_inserter(bytes), to_millionths);
  }
  if (runs.bandwidths) {
    object["algbw_bytes_per_s"] = to_millionths(runs.bandwidths->algorithm);
    object["busbw_bytes_per_s"] = to_millionths(runs.bandwidths->bus);
  }
  if (!runs.compared.empty()) {
    js::array& compared = object["compared"].emplace_array();
    std::ranges::transform(runs.compared, std::back_inserter(compared), comparison_object);
  }
  return document(settings, std::move(object), run);
}

std::string json(std::span<const UsedSetting> settings, const experiments::PaceResult& result,
                 const RunFacts& run) {
  js::object object;
  js::array& flows = object["flows"].emplace_array();
  for (const Bytes bytes : result.bytes) {
    flows.push_back(js::object{{"bytes", bytes.value()}});
  }
  object["nic"] = counters_object(result.counters);
  return document(settings, std::move(object), run);
}

std::string json(std::span<const UsedSetting> settings, const MlccRuns& runs, const RunFacts& run) {
  js::object object = mlcc_object(runs.asked);
  if (runs.plain) {
    object["plain"] = mlcc_object(*runs.plain);
  }
  return document(settings, std::move(object), run);
}

std::string json(std::span<const UsedSetting> settings, const OcsRuns& runs, const RunFacts& run) {
  js::object object = ocs_object(runs.asked, runs);
  js::object compared;
  for (const experiments::OcsResult& result : runs.compared) {
    compared[ocs::kAlgorithmNames.at(static_cast<std::size_t>(result.algorithm))] =
        ocs_object(result, runs);
  }
  if (!compared.empty()) {
    object["compared"] = std::move(compared);
  }
  object["switches"] = switches_array(runs.asked.schedule);
  return document(settings, std::move(object), run);
}

}  // namespace weft::report
