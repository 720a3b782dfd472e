#include <fmt/format.h>

#include "sw/report/cluster_report.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

constexpr std::size_t kMostOperationsShown = 8;

std::string microseconds(Picoseconds time) {
  const std::uint64_t tenths = (time.value() + 50'000) / 100'000;
  return fmt::format("{}.{}", grouped(tenths / 10), tenths % 10);
}

/// No row for a part that took no time.
std::string part_row(std::string_view label, Picoseconds part, Picoseconds whole) {
  if (part == Picoseconds(0)) {
    return "";
  }
  const double share = static_cast<double>(part.value()) / static_cast<double>(whole.value());
  return row(label, microseconds(part), fmt::format(" us {:>6.1f}%", 100 * share));
}

std::string collective_rows(std::string_view label, const cluster::CollectiveTime& time,
                            Picoseconds whole, bool has_circuits) {
  return part_row(label, time.all(), whole) +
         part_row("  inside racks only", time.in_racks, whole) +
         part_row(has_circuits ? "  between racks, with a circuit" : "  between racks",
                  time.on_circuits, whole) +
         part_row("  between racks, with none", time.without_circuits, whole);
}

std::string job_rows(const cluster::JobResult& job, bool has_circuits) {
  const Picoseconds whole = job.end - job.start;
  return fmt::format("\nJob {}: {} on {}\n", job.name, counted(job.iterations.size(), "iteration"),
                     counted(job.gpus.size(), "GPU")) +
         row("from its start to its end", microseconds(whole), " us") +
         (job.alone
              ? row("slowdown over running alone", fmt::format("{:.3f}", job.slowdown()), " x")
              : "") +
         part_row("computing", job.compute, whole) +
         collective_rows("All-to-All", job.alltoall, whole, has_circuits) +
         collective_rows("all-reduce", job.allreduce, whole, has_circuits) +
         collective_rows(job.alone ? "other calls, hidden or not" : "its program", job.program,
                         whole, has_circuits) +
         part_row("checkpoints", job.checkpoint.all(), whole);
}

std::string fabric_rows(const experiments::ClusterResult& result) {
  const auto if_any = [](std::string_view label, std::uint64_t count) {
    return count > 0 ? row(label, grouped(count)) : "";
  };
  std::string text;
  if (!result.flows) {
    text = row("NIC rate limiters: packets", grouped(result.network.packets)) +
           if_any("  marks", result.network.marks) + if_any("  drops", result.network.drops) +
           if_any("  sent again", result.network.resent) +
           if_any("  PFC pauses", result.network.pauses);
  }
  if (!result.has_circuits) {
    return text +
           row("use of the busiest link", fmt::format("{:.1f}", 100 * result.link_use), " %");
  }
  const experiments::CircuitTotals& circuits = result.circuits;
  return text + row("OCS scheduler: schedules", grouped(circuits.counters.schedules)) +
         row("  replays", grouped(circuits.counters.replays)) +
         row("  reconfigurations", grouped(circuits.counters.reconfigurations)) +
         row("  delta, in whole ticks", microseconds(result.clock.time_of(result.clock.delta)),
             " us") +
         row("  solving", microseconds(circuits.solving), " us") +
         row("  jobs' waits for the solver", microseconds(result.solver_wait()), " us") +
         row("  playing", microseconds(circuits.playing), " us") +
         row("  use of the lit circuits", fmt::format("{:.1f}", 100 * result.circuit_use), " %");
}

std::string block_rows(const experiments::ClusterResult& result) {
  if (result.flows) {
    return "\nBetween racks\n" + fabric_rows(result);
  }
  return "\nThe blocks\n" + row("Link MMUs: stores", grouped(result.requests)) +
         row("  walks", grouped(walks_of(result.mmu))) + fabric_rows(result);
}

}  // namespace

std::uint64_t walks_of(const mmu::Counters& counters) {
  using enum mmu::Counter;
  return counters[kWalksOf1Read] + counters[kWalksOf2Reads] + counters[kWalksOf3Reads] +
         counters[kWalksOf4Reads] + counters[kWalksOf5Reads];
}

std::string fabric_section(const experiments::ClusterResult& result) {
  return result.has_fabric ? "\nBetween racks\n" +
                                 row("bytes", grouped(result.jobs.front().between_racks.value())) +
                                 fabric_rows(result)
                           : "";
}

std::string flow_sections(const experiments::ClusterResult& result) {
  if (!result.flows) {
    return "";
  }
  const flow::TranslationCost& cost = result.flows->translation;
  return "\nWhat the Link MMU adds to a message\n" +
         row("its first", whole_nanoseconds(cost.cold), " ns") +
         row("to a fresh page", whole_nanoseconds(cost.fresh), " ns") +
         row("to a warm page", whole_nanoseconds(cost.warm), " ns") + operation_sections(result);
}

std::string operation_sections(const experiments::ClusterResult& result) {
  if (!result.flows) {
    return "";
  }
  const auto& [cost, operations, zoom] = *result.flows;
  const bool has_library =
      std::ranges::any_of(operations, [](const auto& each) { return !each.protocol.empty(); });
  std::vector<std::vector<std::string>> rows{
      {"name", "count", "GPUs", "the first, ns", "algorithm", "protocol"}};
  const std::size_t shown = std::min(operations.size(), kMostOperationsShown);
  for (const experiments::Operation& each : std::span(operations).first(shown)) {
    rows.push_back({each.name, grouped(each.count), grouped(each.gpus),
                    whole_nanoseconds(each.time), std::string(each.algorithm),
                    std::string(each.protocol)});
  }
  for (std::vector<std::string>& cells : rows) {
    cells.resize(cells.size() - (has_library ? 0 : 2));
  }
  std::string text = shown > 0 ? columns("Operations, for --zoom", rows) : "";
  if (shown < operations.size()) {
    text += fmt::format("  and {} more, which --json gives\n", operations.size() - shown);
  }
  if (zoom) {
    text += fmt::format("\n{} alone, at packet fidelity\n", zoom->operation.name) +
            packet_rows(zoom->packets);
  }
  return text;
}

std::string verified_row(const experiments::ClusterResult& result) {
  if (result.flows) {
    return row("verified, by the checker", result.verified ? "yes" : "not all",
               result.verified ? "" : "; some ran as rounds");
  }
  if (!result.verified) {
    return row("verified: no race or deadlock; output", "unknown");
  }
  return row(result.check == experiments::Check::kData ? "verified, by comparing the data"
                                                       : "verified, by comparing each address",
             "yes");
}

std::string table(const experiments::ClusterSettings& settings, std::string_view fabric,
                  const experiments::ClusterResult& result, const RunFacts& run) {
  std::string text =
      fmt::format("{} on {} of {}, with {}{}\n", counted(result.jobs.size(), "job"),
                  counted(settings.pod.racks, "rack"), counted(settings.pod.gpus_per_rack, "GPU"),
                  result.has_circuits ? counted(settings.switches, "circuit switch", "es")
                                      : fmt::format("the fabric {}", fabric),
                  result.flows ? ", at flow fidelity" : "");
  text += row("time", microseconds(result.time), " us");
  text += verified_row(result);
  for (const cluster::JobResult& job : result.jobs) {
    text += job_rows(job, result.has_circuits);
  }
  return text + block_rows(result) + flow_sections(result) + footer(run);
}

}  // namespace weft::report
