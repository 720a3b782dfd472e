#include "tb/random/mmu_scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "model/core/errors.hpp"

namespace weft::tb {
namespace {

using mmu::Status;

constexpr std::uint64_t kOrderedRegionBytes = 256;

std::string describe(const mmu::Request& request) {
  return fmt::format(
      "the {}{} of {:#x} (source {}, tag {})", request.translate_only ? "translate-only " : "",
      request.write ? "write" : "read", request.address.value(), request.source, request.tag);
}

std::string describe(Status status, SystemAddress address) {
  constexpr std::array<std::string_view, 5> kNames{"OK", "page fault", "access fault", "refused",
                                                   "warming"};
  const auto index = static_cast<std::size_t>(status);
  return fmt::format("{} at {:#x}", index < kNames.size() ? kNames[index] : "no status",
                     address.value());
}

[[noreturn]] void fail(Cycle now, unsigned station, const std::string& what) {
  throw CheckFailed(fmt::format("cycle {}, station {}: {}", now.value(), station, what));
}

/// Calls `visit` with each value that was in force after `since`, newest first.
template <typename Versions, typename Visit>
void for_each_since(const Versions& versions, Cycle since, Visit visit) {
  for (auto it = versions.rbegin(); it != versions.rend() && it->until > since; ++it) {
    visit(it->value);
  }
}

}  // namespace

MmuScoreboard::MmuScoreboard(const mmu::Config& config, const RandomTables& tables)
    : tables_(tables),
      npa_bits_(config.npa_bits),
      stations_(config.stations),
      sources_(mmu::kSources, {Version<std::optional<unsigned>>{}}),
      contexts_(config.contexts),
      counters_(config.stream_lines != 0) {}

void MmuScoreboard::accepted(Cycle now, unsigned station, const mmu::Request& request) {
  if (quiet_) {
    fail(now, station, describe(request) + " was taken by a block that reports quiet");
  }
  Station& state = stations_[station];
  if (state.pending.empty()) {
    state.last_progress = now;
    // Misses from before the bit was set may still be answered in any order.
    state.ordered = ordered_;
  }
  state.pending.push_back({request, now});
}

void MmuScoreboard::answered(Cycle now, unsigned station, const mmu::Response& response) {
  std::vector<Pending>& pending = stations_[station].pending;
  const auto found = std::ranges::find_if(pending, [&](const Pending& candidate) {
    const mmu::Request& request = candidate.request;
    return request.tag == response.tag && request.source == response.source &&
           request.channel == response.channel;
  });
  if (found == pending.end()) {
    fail(now, station,
         fmt::format("no request waits for a response with source {}, tag {} and channel {}",
                     response.source, response.tag, response.channel));
  }
  check_order(now, station, found - pending.begin());
  check_value(now, station, *found, response);
  count(*found, response);
  pending.erase(found);
  stations_[station].last_progress = now;
}

void MmuScoreboard::table_read(Cycle now, const mmu::TableRead& read) {
  if (quiet_ || !reading_.insert(read.id).second) {
    throw CheckFailed(
        fmt::format("cycle {}: a table read with ID {} comes {}", now.value(), read.id,
                    quiet_ ? "from a block that reports quiet" : "before the last one has ended"));
  }
  ++counters_.seen().table_reads;
}

void MmuScoreboard::quiet(Cycle now) {
  const auto owing = std::ranges::count_if(
      stations_, [](const Station& station) { return !station.pending.empty(); });
  if (owing != 0 || !reading_.empty()) {
    throw CheckFailed(
        fmt::format("cycle {}: the block reports quiet, but {} stations owe responses and {} table "
                    "reads are in flight",
                    now.value(), owing, reading_.size()));
  }
  quiet_ = true;
}

void MmuScoreboard::check_order(Cycle now, unsigned station, std::size_t position) const {
  const Station& state = stations_[station];
  const mmu::Request& request = state.pending[position].request;
  for (std::size_t i = 0; i < position; ++i) {
    const Pending& older = state.pending[i];
    const bool same_region = older.request.source == request.source &&
                             older.request.address.value() / kOrderedRegionBytes ==
                                 request.address.value() / kOrderedRegionBytes;
    if (state.ordered || (same_region && !remapped_since(request.source, older.accepted))) {
      fail(now, station,
           fmt::format("{} overtook {} {}", describe(request), describe(older.request),
                       state.ordered ? "in ordered mode" : "in one region"));
    }
  }
}

void MmuScoreboard::check_value(Cycle now, unsigned station, const Pending& pending,
                                const mmu::Response& response) {
  list_outcomes(pending, /*honour_invalidations=*/true);
  if (is_listed(response)) {
    return;
  }
  const Outcome right = outcomes_.front();
  list_outcomes(pending, /*honour_invalidations=*/false);
  fail(now, station,
       fmt::format("{} got {}{}; the oracle gives {}", describe(pending.request),
                   describe(response.status, response.address),
                   is_listed(response) ? ", which was right only before an invalidation" : "",
                   describe(right.status, right.address)));
}

void MmuScoreboard::list_outcomes(const Pending& pending, bool honour_invalidations) {
  const mmu::Request& request = pending.request;
  outcomes_.clear();
  for_each_since(sources_[request.source], pending.accepted, [&](std::optional<unsigned> id) {
    if (!id || too_wide(request.address)) {
      outcomes_.push_back({id ? Status::kPageFault : Status::kRefused});
      return;
    }
    const Context& context = contexts_[*id];
    const Cycle since = honour_invalidations ? fresh_since(context, request.address) : Cycle();
    for_each_since(context.roots, since, [&](const TableRoot& root) {
      oracle_walk(tables_, since, root, request, outcomes_);
    });
    if (request.translate_only) {
      outcomes_.push_back({Status::kWarming});
    }
  });
}

bool MmuScoreboard::is_listed(const mmu::Response& response) const {
  return std::ranges::any_of(outcomes_, [&](const Outcome& outcome) {
    return outcome.status == response.status && outcome.address == response.address;
  });
}

Cycle MmuScoreboard::fresh_since(const Context& context, NetworkAddress address) {
  const auto newest =
      std::find_if(context.ranges.rbegin(), context.ranges.rend(), [&](const Invalidation& range) {
        return (range.address.value() ^ address.value()) >> mmu::offset_bits(*range.size) == 0;
      });
  return newest == context.ranges.rend() ? context.all_fresh_since : newest->issued;
}

bool MmuScoreboard::remapped_since(unsigned source, Cycle cycle) const {
  const auto& versions = sources_[source];
  return versions.size() > 1 && versions[versions.size() - 2].until > cycle;
}

void MmuScoreboard::count(const Pending& pending, const mmu::Response& response) {
  CounterAudit::Seen& seen = counters_.seen();
  if (pending.request.translate_only) {
    ++seen.translate_only;
    seen.warming += response.status == Status::kWarming ? 1 : 0;
    return;
  }
  seen.faults += response.status != Status::kOk ? 1 : 0;
  if (too_wide(pending.request.address)) {
    return;
  }
  if (response.status == Status::kRefused &&
      remapped_since(pending.request.source, pending.accepted)) {
    ++seen.demand_in_doubt;
  } else if (response.status != Status::kRefused || context_of(pending.request.source)) {
    ++seen.demand_with_context;
  }
}

void MmuScoreboard::mapping_source(unsigned source, std::optional<unsigned> context) {
  sources_[source].push_back({context});
}

void MmuScoreboard::mapped_source(Cycle now, unsigned source) {
  auto& versions = sources_[source];
  versions[versions.size() - 2].until = now;
}

void MmuScoreboard::setting_context(Cycle now, unsigned context, const TableRoot& root) {
  contexts_[context].roots.back().until = now;
  contexts_[context].roots.push_back({root});
}

void MmuScoreboard::invalidated(const Invalidation& invalidation) {
  if (invalidation.size) {
    contexts_[*invalidation.context].ranges.push_back(invalidation);
    return;
  }
  for (unsigned id = 0; id < contexts_.size(); ++id) {
    if (invalidation.context.value_or(id) == id) {
      contexts_[id].all_fresh_since = invalidation.issued;
      contexts_[id].ranges.clear();
    }
  }
}

void MmuScoreboard::expect_ordered(bool ordered) {
  ordered_ = ordered;
  for (Station& station : stations_) {
    station.ordered = station.ordered && ordered;
  }
}

void MmuScoreboard::check_progress(Cycle now, Cycles patience) const {
  for (unsigned station = 0; station < stations_.size(); ++station) {
    const Station& state = stations_[station];
    if (!state.pending.empty() && now - state.last_progress >= patience) {
      fail(now, station,
           fmt::format("no progress since cycle {}; {} requests wait, and the oldest is {}",
                       state.last_progress.value(), state.pending.size(),
                       describe(state.pending.front().request)));
    }
  }
}

}  // namespace weft::tb
