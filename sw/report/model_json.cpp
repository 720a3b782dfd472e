#include "sw/report/json_document.hpp"
#include "sw/report/model_report.hpp"

namespace weft::report {
namespace {

using experiments::TrainResult;

js::object step_object(const TrainResult& result) {
  return {{"step_ns", nanoseconds(result.step)},
          {"tokens_per_s", to_millionths(result.tokens_per_second)},
          {"mfu", to_millionths(result.mfu)},
          {"memory_bytes", std::llround(result.fullest().all())},
          {"fits", result.fits()}};
}

js::object layout_object(const TrainResult& result) {
  const workload::Layout& layout = result.layout;
  js::object object{
      {"tp", layout.tp},
      {"pp", layout.pp},
      {"cp", layout.cp},
      {"ep", layout.ep},
      {"interleave", layout.interleave},
      {"micro_batch", layout.micro_batch},
      {"zero", workload::kZeroNames.at(static_cast<std::size_t>(layout.zero))[0] - '0'},
      {"recompute", workload::kRecomputeNames.at(static_cast<std::size_t>(layout.recompute))},
      {"sequence_parallel", layout.sequence_parallel}};
  const js::object step = step_object(result);
  object.insert(step.begin(), step.end());
  return object;
}

void add_network(js::object& object, const experiments::ClusterResult& whole) {
  if (!whole.flows) {
    object["verified"] = whole.verified;
    object["requests"] = whole.requests;
    object["mmu"] = counters_object(whole.mmu);
  }
  add_fabric(object, whole);
  add_flows(object, whole);
}

}  // namespace

std::string json(std::span<const UsedSetting> settings, const TrainRuns& runs,
                 const RunFacts& run) {
  const TrainResult& result = runs.asked;
  js::object object = step_object(result);
  js::object exposed;
  js::object bytes;
  for (std::size_t kind = 0; kind < result.exposed.size(); ++kind) {
    exposed[workload::kParallelismNames.at(kind)] = nanoseconds(result.exposed.at(kind));
    bytes[workload::kParallelismNames.at(kind)] = std::llround(result.bytes.at(kind));
  }
  const auto [weights, gradients, optimizer, activations] = result.fullest();
  object.insert({{"parameters", std::llround(result.parameters)},
                 {"compute_ns", nanoseconds(result.compute)},
                 {"bubble_ns", nanoseconds(result.bubble)},
                 {"exposed_ns", exposed},
                 {"bytes", bytes},
                 {"switch_ports", result.switch_ports}});
  object["memory"] = {{"weights_bytes", std::llround(weights)},
                      {"gradients_bytes", std::llround(gradients)},
                      {"optimizer_bytes", std::llround(optimizer)},
                      {"activations_bytes", std::llround(activations)}};
  js::array& links = object["busiest_links"].emplace_array();
  for (const auto& [name, use] : result.whole.busiest_links) {
    links.push_back(js::object{{"name", name}, {"use", to_millionths(use)}});
  }
  add_network(object, result.whole);
  if (runs.search) {
    object["layouts_that_fit"] = runs.search->fitting;
    std::ranges::transform(runs.search->best, std::back_inserter(object["layouts"].emplace_array()),
                           layout_object);
  }
  js::object fabrics;
  for (const auto& [name, other] : runs.fabrics) {
    fabrics[name].emplace_object() = step_object(other);
    fabrics[name].get_object()["switch_ports"] = other.switch_ports;
  }
  if (!fabrics.empty()) {
    object["compared"] = std::move(fabrics);
  }
  return document(settings, std::move(object), run);
}

std::string json(std::span<const UsedSetting> settings, const experiments::DecodeResult& result,
                 const RunFacts& run) {
  js::object object;
  std::ranges::transform(result.tokens, std::back_inserter(object["token_ns"].emplace_array()),
                         nanoseconds);
  std::ranges::transform(result.ideal_tokens,
                         std::back_inserter(object["ideal_token_ns"].emplace_array()), nanoseconds);
  object.insert(
      {{"translation_ns",
        to_millionths((real(result.tokens.back()) - real(result.ideal_tokens.back())) / 1000)},
       {"tokens_per_s", to_millionths(1e12 * result.batch / real(result.tokens.back()))},
       {"translated_tokens", result.translated},
       {"parameters", std::llround(result.parameters)},
       {"memory_bytes", std::llround(result.memory)},
       {"fits", result.memory <= real(result.capacity)},
       {"mmu", counters_object(result.mmu)}});
  add_network(object, result.whole);
  if (result.whole.flows) {  // A token has its own costs, from the block itself.
    object.erase("translation");
    object["exact"].get_object()["mmu"] = true;
  }
  return document(settings, std::move(object), run);
}

}  // namespace weft::report
