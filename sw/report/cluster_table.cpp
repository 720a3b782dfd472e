#include <fmt/format.h>

#include "sw/report/cluster_report.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

std::string counted(std::uint64_t count, std::string_view thing, std::string_view plural = "s") {
  return fmt::format("{} {}{}", grouped(count), thing, count == 1 ? "" : plural);
}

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
                            Picoseconds whole) {
  return part_row(label, time.all(), whole) +
         part_row("  inside racks only", time.in_racks, whole) +
         part_row("  between racks, with a circuit", time.on_circuits, whole) +
         part_row("  between racks, with none", time.without_circuits, whole);
}

std::string job_rows(const cluster::JobResult& job) {
  const Picoseconds whole = job.end - job.start;
  return fmt::format("\nJob {}: {} on {}\n", job.name, counted(job.iterations.size(), "iteration"),
                     counted(job.gpus.size(), "GPU")) +
         row("from its start to its end", microseconds(whole), " us") +
         part_row("computing", job.compute, whole) +
         collective_rows("All-to-All", job.alltoall, whole) +
         collective_rows("all-reduce", job.allreduce, whole) +
         part_row("checkpoints", job.checkpoint.all(), whole);
}

std::string block_rows(const experiments::ClusterResult& result) {
  using mmu::Counter;
  std::uint64_t walks = 0;
  for (const Counter counter :
       {Counter::kWalksOf1Read, Counter::kWalksOf2Reads, Counter::kWalksOf3Reads,
        Counter::kWalksOf4Reads, Counter::kWalksOf5Reads}) {
    walks += result.mmu[counter];
  }
  const auto if_any = [](std::string_view label, std::uint64_t count) {
    return count > 0 ? row(label, grouped(count)) : "";
  };
  const experiments::CircuitTotals& circuits = result.circuits;
  return "\nThe blocks\n" + row("Link MMUs: stores", grouped(result.requests)) +
         row("  walks", grouped(walks)) +
         row("NIC rate limiters: packets", grouped(result.network.packets)) +
         if_any("  marks", result.network.marks) + if_any("  drops", result.network.drops) +
         if_any("  sent again", result.network.resent) +
         if_any("  PFC pauses", result.network.pauses) +
         row("OCS scheduler: schedules", grouped(circuits.counters.schedules)) +
         row("  reconfigurations", grouped(circuits.counters.reconfigurations)) +
         row("  delta, in whole ticks", microseconds(result.clock.time_of(result.clock.delta)),
             " us") +
         row("  solving", microseconds(circuits.solving), " us") +
         row("  playing", microseconds(circuits.playing), " us") +
         row("  use of the lit circuits", fmt::format("{:.1f}", 100 * result.circuit_use), " %");
}

}  // namespace

std::string table(const experiments::ClusterSettings& settings,
                  const experiments::ClusterResult& result, const RunFacts& run) {
  std::string text =
      fmt::format("{} on {} of {}, with {}\n", counted(result.jobs.size(), "job"),
                  counted(settings.pod.racks, "rack"), counted(settings.pod.gpus_per_rack, "GPU"),
                  counted(settings.switches, "circuit switch", "es"));
  text += row("time", microseconds(result.time), " us");
  text += row(result.check == experiments::Check::kData ? "verified, by comparing the data"
                                                        : "verified, by comparing each address",
              result.verified ? "yes" : "no");
  for (const cluster::JobResult& job : result.jobs) {
    text += job_rows(job);
  }
  return text + block_rows(result) + footer(run);
}

}  // namespace weft::report
