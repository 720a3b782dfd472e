#include <fmt/format.h>

#include "sw/report/model_report.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using experiments::TrainResult;

std::string with_tenths(double value) {
  const std::uint64_t tenths = std::llround(std::abs(value) * 10);
  return fmt::format("{}{}.{}", value < 0 ? "-" : "", grouped(tenths / 10), tenths % 10);
}
/// A small amount gets more digits.
std::string in_billions(double amount) {
  return amount < 1e9 ? fmt::format("{:.3f}", amount / 1e9) : with_tenths(amount / 1e9);
}
std::string in_milliseconds(Picoseconds time) { return in_billions(real(time)); }

std::string memory_row(double bytes, Bytes capacity) {
  return row("memory of the fullest GPU", in_billions(bytes),
             fmt::format(" GB of {}{}", in_billions(real(capacity)),
                         bytes > real(capacity) ? ": it does not fit" : ""));
}

std::string time_rows(const TrainResult& result) {
  const auto part = [&](std::string_view label, Picoseconds time, std::string_view more = "") {
    return row(label, in_milliseconds(time),
               fmt::format(" ms {:>6.1f}%{}", 100 * ratio(time, result.step), more));
  };
  std::string text = "\nWhere a GPU's time goes, on average\n" + part("computing", result.compute);
  for (std::size_t kind = 0; kind < result.exposed.size(); ++kind) {
    if (result.bytes.at(kind) > 0) {
      text += part(fmt::format("exposed {} parallelism", kParallelismWords.at(kind)),
                   result.exposed.at(kind),
                   fmt::format("  sends {} GB", in_billions(result.bytes.at(kind))));
    }
  }
  return text + part("waiting for other stages", result.bubble);
}

std::string layout_rows(const experiments::Search& search) {
  std::string text = fmt::format("\nThe fastest of the {} that fit\n  {:>10} {:>6} {:>7}  layout\n",
                                 counted(search.fitting, "layout"), "step, ms", "MFU, %", "GB");
  for (const TrainResult& each : search.best) {
    text += fmt::format("  {:>10} {:>6.1f} {:>7}  {}\n", in_milliseconds(each.step), 100 * each.mfu,
                        in_billions(each.fullest().all()), flags_of(each.layout));
  }
  return text;
}

std::string compared_rows(const TrainRuns& runs) {
  std::vector<std::vector<std::string>> rows{{"fabric", "step, ms", "MFU, %", "switch ports"}};
  for (const auto& [name, each] : runs.fabrics) {
    rows.push_back({name, in_milliseconds(each.step), with_tenths(100 * each.mfu),
                    grouped(each.switch_ports)});
  }
  return runs.fabrics.empty()
             ? ""
             : fmt::format("{}  {}\n", columns("Fabrics side by side", rows), kHowFabricsDiffer);
}

std::string error_rows(const TrainRuns& runs) {
  const auto error = [](std::string_view label, std::optional<double> share) {
    return share ? row(label, with_tenths(100 * *share), " %") : row(label, "not measured");
  };
  return fmt::format("\nThe mean error of {} against measured runs\n{}{}", runs.machine,
                     error("steps", runs.step_error), error("collectives", runs.collective_error));
}

}  // namespace

std::string flags_of(const workload::Layout& layout) {
  std::string flags = layout.ways();
  if (layout.zero != workload::Zero::kNone) {
    flags +=
        fmt::format(" --zero {}", workload::kZeroNames.at(static_cast<std::size_t>(layout.zero)));
  }
  if (layout.recompute != workload::Recompute::kNone) {
    flags += fmt::format(" --recompute {}",
                         workload::kRecomputeNames.at(static_cast<std::size_t>(layout.recompute)));
  }
  return flags + (layout.sequence_parallel ? " --sequence-parallel" : "") +
         (layout.precision == workload::Precision::kFp8 ? " --precision fp8" : "");
}

std::string table(std::string_view title, const TrainRuns& runs, const RunFacts& run) {
  const TrainResult& result = runs.asked;
  std::string text = fmt::format("{}\n  {}\n", title, flags_of(result.layout)) +
                     row("step", in_milliseconds(result.step), " ms") +
                     row("tokens a second", grouped(std::llround(result.tokens_per_second))) +
                     row("MFU", with_tenths(100 * result.mfu), " %") +
                     row("parameters", in_billions(result.parameters), " billion") +
                     memory_row(result.fullest().all(), result.capacity) +
                     (result.whole.flows ? "" : verified_row(result.whole)) + time_rows(result);
  text +=
      result.whole.busiest_links.empty() ? "" : "\nThe busiest links, by the share of the step\n";
  for (const auto& [name, use] : result.whole.busiest_links) {
    text += row(name, with_tenths(100 * use), " %");
  }
  return text + (runs.search ? layout_rows(*runs.search) : "") + compared_rows(runs) +
         error_rows(runs) + operation_sections(result.whole) + footer(run);
}

std::string table(std::string_view title, const experiments::DecodeResult& result,
                  const RunFacts& run) {
  const auto token_rows = [&](std::string_view label, std::size_t token) {
    const double cost = real(result.tokens[token]) - real(result.ideal_tokens[token]);
    return row(label, with_tenths(real(result.tokens[token]) / 1e6), " us") +
           row("  translation", with_tenths(cost / 1e6),
               fmt::format(" us {:>6.2f}%", 100 * cost / real(result.tokens[token])));
  };
  return fmt::format("{}\n", title) + token_rows("the first token", 0) +
         (result.tokens.size() > 1 ? token_rows("the last token", result.tokens.size() - 1) : "") +
         row("tokens a second, in all",
             grouped(std::llround(1e12 * result.batch / real(result.tokens.back())))) +
         memory_row(result.memory, result.capacity) +
         fmt::format("\n{}, in {}\n", result.whole.flows ? "One GPU's Link MMU" : "The Link MMUs",
                     counted(result.translated, "token")) +
         row("L1 hits", grouped(result.mmu[mmu::Counter::kL1Hits])) +
         row("L1 misses", grouped(result.mmu[mmu::Counter::kL1Misses])) +
         row("walks", grouped(walks_of(result.mmu))) + operation_sections(result.whole) +
         footer(run);
}

}  // namespace weft::report
