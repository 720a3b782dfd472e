#include <fmt/format.h>

#include <algorithm>

#include "sw/report/collective_table.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using mmu::Counter;

/// The rows add up to the requests: each one hit, waited behind an earlier miss, or missed. A miss
/// that is retried asks the L2 again, so the L2's rows are counted apart.
std::string where_served(const mmu::Counters& counters) {
  const std::uint64_t requests =
      counters[Counter::kL1Hits] + counters[Counter::kL1Merges] + counters[Counter::kL1Misses];
  if (requests == 0) {
    return "";
  }
  std::string text = "\nWhere requests were served\n";
  const auto add_share = [&](std::string_view label, Counter counter) {
    const double share = static_cast<double>(counters[counter]) / static_cast<double>(requests);
    text += row(label, grouped(counters[counter]), fmt::format(" {:6.1f}%", 100 * share));
  };
  const auto add_if_any = [&](std::string_view label, Counter counter) {
    text += counters[counter] == 0 ? "" : row(label, grouped(counters[counter]));
  };
  add_share("L1 hit", Counter::kL1Hits);
  add_share("waited behind an earlier miss", Counter::kL1Merges);
  add_share("L1 miss", Counter::kL1Misses);
  add_if_any("  retries, which count again below", Counter::kRetries);
  add_if_any("  L2 hit", Counter::kL2Hits);
  add_if_any("  joined a walk in flight", Counter::kL2Merges);
  add_if_any("  walk of 1 read", Counter::kWalksOf1Read);
  add_if_any("  walk of 2 reads", Counter::kWalksOf2Reads);
  add_if_any("  walk of 3 reads", Counter::kWalksOf3Reads);
  add_if_any("  walk of 4 reads", Counter::kWalksOf4Reads);
  add_if_any("  walk of 5 reads", Counter::kWalksOf5Reads);
  if (counters[Counter::kPretranslations] + counters[Counter::kPrefetches] > 0) {
    text += "\nWarm-up\n";
    add_if_any("pre-translations", Counter::kPretranslations);
    add_if_any("prefetched addresses", Counter::kPrefetches);
    add_if_any("walks that they started", Counter::kWarmWalks);
  }
  return text;
}

}  // namespace

std::string packet_rows(const experiments::CollectiveResult& result) {
  std::string text = row("time", whole_nanoseconds(result.time), " ns");
  text += row("ideal time, with free translation", whole_nanoseconds(result.ideal_time), " ns");
  text += row("slowdown", fmt::format("{:.3f}", result.slowdown()), " x");
  text += result.whole->flows ? "" : row("requests", grouped(result.requests));
  return text + verified_row(*result.whole);
}

std::string store_sections(const experiments::CollectiveResult& result) {
  std::string text;
  if (result.requests > 0) {
    text += "\nA store's round trip\n";
    text += row("median", grouped(result.round_trip.percentile_ns[50]), " ns");
    text += row("90th percentile", grouped(result.round_trip.percentile_ns[90]), " ns");
    text += row("99th percentile", grouped(result.round_trip.percentile_ns[99]), " ns");
    text += row("longest", grouped(result.round_trip.percentile_ns[100]), " ns");
    text += row("spent translating", fmt::format("{:.1f}", 100 * result.translation_share), " %");
  }
  return text + where_served(result.counters) + fabric_section(*result.whole) +
         flow_sections(*result.whole);
}

std::string response_text(const experiments::TranslateResult& result, std::size_t request) {
  if (const std::optional<SystemAddress>& response = result.responses[request]) {
    return fmt::format("{:#x}", response->value());
  }
  return std::ranges::binary_search(result.access_faults, request) ? "access_fault" : "page_fault";
}

std::string table(std::span<const mmu::Request> requests,
                  const experiments::TranslateResult& result, const RunFacts& run) {
  std::string text = fmt::format("{:>17}  {:<6}  {:>16}\n", "address", "access", "response");
  for (std::size_t i = 0; i < requests.size(); ++i) {
    text += fmt::format("{:#17x}  {:<6}  {:>16}\n", requests[i].address.value(),
                        requests[i].write ? "write" : "read", response_text(result, i));
  }
  text += "\nIn all\n";
  text += row("requests", grouped(requests.size()));
  const std::size_t access_faults = result.access_faults.size();
  text += row("page faults", grouped(result.counters[Counter::kFaults] - access_faults));
  text += access_faults == 0 ? "" : row("access faults", grouped(access_faults));
  text += row("cycles", grouped(result.cycles.value()));
  text += where_served(result.counters) + footer(run);
  return text;
}

std::string table(std::string_view title, const CollectiveRuns& runs, const RunFacts& run) {
  std::string bandwidths;
  if (runs.bandwidths) {
    bandwidths = row("algbw", fmt::format("{:.2f}", runs.bandwidths->algorithm / 1e9), " GB/s") +
                 row("busbw", fmt::format("{:.2f}", runs.bandwidths->bus / 1e9), " GB/s");
  }
  return fmt::format(
      "{}\n{}{}{}{}", title, algorithm_rows(runs),
      runs.packets ? packet_rows(*runs.packets) + bandwidths + store_sections(*runs.packets) : "",
      step_sections(runs), footer(run));
}

}  // namespace weft::report
