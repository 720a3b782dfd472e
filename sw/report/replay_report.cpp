#include "sw/report/replay_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "sw/report/json_document.hpp"
#include "sw/report/rows.hpp"

namespace weft::report {
namespace {

using cluster::Activity;
using cluster::Ledger;

constexpr std::size_t kMostRanksShown = 16;

/// All but the last add up to the run's time.
constexpr std::array<std::string_view, 6> kParts{"compute", "communication", "waiting",
                                                 "host",    "idle",          "overlapped"};

std::array<Picoseconds, kParts.size()> parts_of(const Ledger& rank, Picoseconds time) {
  return {rank.spent(Activity::kCompute),
          rank.spent(Activity::kCommunication),
          rank.spent(Activity::kWaiting),
          rank.spent(Activity::kHost),
          time - rank.total(),
          rank.overlapped()};
}

template <typename Cells>
std::string line(std::string_view rank, const Cells& cells) {
  return fmt::format("  {:>4} {:>14}\n", rank, fmt::join(cells, " "));
}

std::string rank_rows(const experiments::ReplayResult& result) {
  std::string text = "\nWhere each rank's time went, in ns\n" + line("rank", kParts);
  const std::size_t shown = std::min(result.ranks.size(), kMostRanksShown);
  for (std::size_t rank = 0; rank < shown; ++rank) {
    std::array<std::string, kParts.size()> cells;
    std::ranges::transform(parts_of(result.ranks[rank], result.fabric.time), cells.begin(),
                           whole_nanoseconds);
    text += line(std::to_string(rank), cells);
  }
  if (shown < result.ranks.size()) {
    text += fmt::format("  and {} more, which --json gives\n", result.ranks.size() - shown);
  }
  return text;
}

}  // namespace

std::string json(std::span<const UsedSetting> settings, const experiments::ReplayResult& result,
                 const RunFacts& run) {
  js::object object = packets_object(result.fabric);
  object["nodes"] = result.nodes;
  object["collectives"] = result.collectives;
  object["messages"] = result.messages;
  object["stored_bytes"] = result.stored.value();
  js::array& ranks = object["ranks"].emplace_array();
  for (const Ledger& rank : result.ranks) {
    js::object& times = ranks.emplace_back(js::object()).get_object();
    const auto parts = parts_of(rank, result.fabric.time);
    for (std::size_t n = 0; n < parts.size(); ++n) {
      times[fmt::format("{}_ns", kParts.at(n))] = nanoseconds(parts.at(n));
    }
  }
  return document(settings, std::move(object), run);
}

std::string table(std::string_view title, const experiments::ReplayResult& result,
                  const RunFacts& run) {
  return fmt::format("{}\n{}{}{}{}{}{}{}", title, row("nodes", grouped(result.nodes)),
                     row("collectives", grouped(result.collectives)),
                     row("messages", grouped(result.messages)), packet_rows(result.fabric),
                     rank_rows(result), store_sections(result.fabric), footer(run));
}

}  // namespace weft::report
