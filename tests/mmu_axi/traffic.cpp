#include "tests/mmu_axi/traffic.hpp"

#include <algorithm>

namespace weft::mmu_axi {
namespace {

// Each context has a window of small pages. The first are always writable, and the others come and
// go. A page of 2 MiB follows.
constexpr std::array<std::uint64_t, Rig::kContexts> kWindows{0x1a5'4000'0000, 0x2'd2c3'8000'0000,
                                                             0x1b6'9a5a'c000'0000};
constexpr unsigned kSteadyPages = 40;
constexpr unsigned kWindowPages = 48;
constexpr std::uint64_t kLargePage = 0x20'0000;
constexpr std::array<std::uint64_t, 2> kFrames{0x5a'a5c3'3c00'0000, 0xa5'5a3c'c3e0'0000};

// Source n of each list has context n. The first never fault, so they are never barred.
constexpr std::array<unsigned, Rig::kContexts> kGoodSources{0, 0x155, 0x3ff};
constexpr std::array<unsigned, Rig::kContexts> kBadSources{1, 0x2aa, 0x1ff};
constexpr unsigned kUnmappedSource = 0x200;

}  // namespace

Traffic::Traffic(Rig& rig) : rig_(rig), rng_(rig.rng.next()) {
  for (unsigned context = 0; context < Rig::kContexts; ++context) {
    for (unsigned page = 0; page < kWindowPages; ++page) {
      rig_.set_page(context, kWindows[context] + page * kPageBytes, draw_target());
    }
    rig_.map_2mib(context, kWindows[context] + kLargePage, kFrames[context % 2]);
    rig_.map_source(kGoodSources[context], context);
    rig_.map_source(kBadSources[context], context);
  }
  change_habits();
  rig_.in_each_cycle = [this](Wires&) {
    for (unsigned station = 0; station < rig_.size.stations; ++station) {
      for (const Direction direction : kDirections) {
        if (rig_.managers[station].addresses[direction].size() < 2) {
          submit(station, direction);
        }
      }
    }
  };
}

/// There are few frames, so that bursts meet in memory.
Target Traffic::draw_target() {
  const std::uint64_t frames = rng_.among(kFrames);
  return {frames + rng_.below(8) * kPageBytes};
}

std::uint64_t Traffic::draw_page(unsigned context, bool may_fault) {
  if (may_fault) {
    return rng_.percent(10) ? rng_.bits(45) * kPageBytes
                            : kWindows[context] + rng_.between(kSteadyPages - 4, 51) * kPageBytes;
  }
  const std::uint64_t first = kWindows[context] + (rng_.percent(20) ? kLargePage : 0);
  return first + rng_.below(pages_) * kPageBytes;
}

Habits Traffic::draw_habits() {
  return {.stall = rng_.one_of({0U, 0U, 20U, 70U}),
          .idle = rng_.one_of({0U, 0U, 20U, 70U}),
          .most_latency = rng_.one_of({1U, 8U, 40U, 150U}),
          .errors = rng_.one_of({0U, 5U}),
          .reorders = rng_.percent(70),
          .wants_data_first = rng_.percent(30)};
}

void Traffic::change_habits() {
  for (unsigned station = 0; station < rig_.size.stations; ++station) {
    rig_.managers[station].habits = draw_habits();
    rig_.subordinates[station].habits = draw_habits();
  }
  Habits& table = rig_.table_subordinate.habits;
  table = draw_habits();
  table.errors = 0;
  table.most_latency = std::min(table.most_latency, 20U);
  ids_ = rng_.one_of({1U, 2U, 3U, 1U << rig_.size.id_bits});
  pages_ = rng_.one_of({1U, 1U, 3U, kSteadyPages});
  length_bits_ = rng_.one_of({0U, 2U, 4U, 8U});
  bad_percent_ = rng_.one_of({0U, 5U, 30U});
}

void Traffic::submit(unsigned station, Direction direction) {
  const unsigned context = rng_.below(pages_ == 1 ? 1 : Rig::kContexts);
  const bool bad = rng_.percent(bad_percent_);
  Burst burst;
  burst.id = rng_.below(ids_);
  burst.source = bad ? kBadSources[context] : kGoodSources[context];
  if (bad && rng_.percent(20)) {
    burst.source = kUnmappedSource;
  }
  const std::uint64_t page = draw_page(context, bad);
  const bool illegal = rng_.percent(bad_percent_ / 2);
  const bool wrong_last = illegal && direction == kWrite && rng_.percent(30);
  do {
    burst.kind = static_cast<Kind>(rng_.below(4));
    burst.size = rng_.below(8);
    burst.lock = rng_.percent(5);
    burst.beats = rng_.percent(5) ? 1U << length_bits_ : rng_.magnitude(length_bits_);
    burst.beats = std::min(most_beats, burst.kind == Kind::kWrap ? burst.beats + 1 : burst.beats);
    // Often it ends within a few beats of the page's end, on either side.
    const std::uint64_t offset =
        rng_.percent(30) ? kPageBytes - ((burst.beats + rng_.below(3) - 1) << burst.size)
                         : rng_.below(kPageBytes);
    const std::uint64_t aligned = offset % kPageBytes >> burst.size << burst.size;
    burst.address = page + aligned + (rng_.percent(40) ? rng_.bits(burst.size) : 0);
  } while (burst.legal(rig_.size.bus_bytes) == (illegal && !wrong_last));

  rig_.submit(station, direction, burst,
              rng_.percent(50) ? std::nullopt : std::optional(~std::uint64_t{0}));
  if (wrong_last) {
    Beat& beat = *(rig_.managers[station].beats.rbegin() + rng_.below(burst.beats));
    beat.last = !beat.last;
  }
}

std::uint64_t Traffic::change_page(unsigned context) {
  const bool steady = rng_.percent(60);
  const unsigned page = steady ? rng_.below(pages_) : rng_.between(kSteadyPages, kWindowPages - 1);
  std::optional<Target> target = draw_target();
  if (!steady) {
    target->writable = rng_.percent(50);
    if (rng_.percent(30)) {
      target.reset();
    }
  }
  rig_.set_page(context, kWindows[context] + page * kPageBytes, target);
  return kWindows[context] + page * kPageBytes;
}

void Traffic::act() {
  const unsigned context = rng_.below(pages_ == 1 ? 1 : Rig::kContexts);
  const auto id = static_cast<driver::ContextId>(context);
  const unsigned action = rng_.below(8);
  if (action < 3) {
    const NetworkAddress page(change_page(context));
    if (action == 0) {
      rig_.mmu().invalidate_all();
    } else if (action == 1) {
      rig_.mmu().invalidate_context(id);
    } else {
      rig_.mmu().invalidate_range(id, page, Bytes(kPageBytes));
    }
    rig_.scoreboard.invalidated();
    ++invalidations;
  } else if (action < 5) {
    rig_.map_source(kBadSources[context], context);
  } else if (action == 5) {
    for (unsigned left = rng_.between(1, 4); left > 0; --left) {
      const std::uint64_t page = draw_page(context, false);
      rig_.prefetch(context, page, rng_.between(1, 8));
    }
  } else if (action == 6) {
    if (rig_.mmu().source(static_cast<driver::SourceId>(kGoodSources[context])) != id ||
        rig_.mmu().context(id) != rig_.context(context)) {
      throw CheckFailed("a source or a context reads back wrong");
    }
  } else {
    for (const driver::Fault& record : rig_.mmu().take_faults(4).records) {
      rig_.scoreboard.check(record);
    }
  }
}

void Traffic::run(std::uint64_t cycles) {
  for (const std::uint64_t end = rig_.now() + cycles; rig_.now() < end;) {
    if (rng_.percent(25)) {
      change_habits();
    }
    rig_.run(rng_.magnitude(9));
    act();
  }
}

void Traffic::finish() {
  rig_.in_each_cycle = nullptr;
  rig_.drain();
  if (!rig_.memory.equals(rig_.scoreboard.memory())) {
    throw CheckFailed("the top broke the rule: memory holds what the sources wrote");
  }
}

}  // namespace weft::mmu_axi
