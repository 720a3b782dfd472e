#include "tests/mmu_axi/rig.hpp"

#include <algorithm>
#include <cstring>

namespace weft::mmu_axi {
namespace {

constexpr std::uint64_t kArenas = 0x40'0000'0000;
constexpr std::uint64_t kArenaBytes = 0x100'0000;
constexpr std::uint64_t kPatience = 20'000;

}  // namespace

Rig::Rig(const Size& top_size, std::uint64_t seed)
    : size(top_size),
      rng(seed),
      scoreboard(size),
      table_subordinate(table_memory, sizeof(std::uint64_t), rng.next()),
      top_(make_top(size, seed)),
      bus_(wires_, "the top", Cycles(kPatience), {[] {}, [this] { step(); }}) {
  wires_.in.resize(size.stations);
  wires_.out.resize(size.stations);
  for (unsigned station = 0; station < size.stations; ++station) {
    managers.emplace_back(rng.next());
    subordinates.emplace_back(memory, size.bus_bytes, rng.next());
  }
  for (const mmu::TableMode mode :
       {mmu::TableMode::kSv39x4, mmu::TableMode::kSv48x4, mmu::TableMode::kSv57x4}) {
    tables_.emplace_back(table_memory, mode, SystemAddress(kArenas + tables_.size() * kArenaBytes),
                         Bytes(kArenaBytes));
  }
  start();
}

void Rig::start() {
  mmu_.emplace(bus_, 10 * kPatience);
  for (unsigned id = 0; id < kContexts; ++id) {
    mmu_->set_context(static_cast<driver::ContextId>(id), context(id));
  }
  for (const auto& [source, context] : contexts_) {
    map_source(source, context);
  }
}

void Rig::map_source(unsigned source, unsigned context) {
  contexts_[source] = context;
  scoreboard.mapping(source, context);
  mmu_->map_source(static_cast<driver::SourceId>(source), static_cast<driver::ContextId>(context));
  scoreboard.mapped(source);
}

void Rig::set_page(unsigned context, std::uint64_t page, std::optional<Target> target) {
  driver::PageTable& table = tables_[context];
  if (table.look_up(NetworkAddress(page))) {
    table.unmap(NetworkAddress(page));
  }
  if (target) {
    table.map(NetworkAddress(page), SystemAddress(target->frame), mmu::PageSize::k4KiB,
              target->writable ? driver::Permission::kReadWrite : driver::Permission::kRead);
  }
  scoreboard.set_page(context, page, target);
}

void Rig::map_2mib(unsigned context, std::uint64_t page, std::uint64_t frame) {
  tables_[context].map(NetworkAddress(page), SystemAddress(frame), mmu::PageSize::k2MiB);
  for (std::uint64_t offset = 0; offset < mmu::page_bytes(mmu::PageSize::k2MiB).value();
       offset += kPageBytes) {
    scoreboard.set_page(context, page + offset, Target{frame + offset});
  }
}

void Rig::prefetch(unsigned context, std::uint64_t page, unsigned count) {
  for (unsigned index = 0; index < count; ++index) {
    asked_.emplace_back(context, page + index * kPageBytes);
  }
  mmu_->prefetch(
      {static_cast<driver::ContextId>(context), NetworkAddress(page), Bytes(kPageBytes), count, 1});
}

void Rig::reset() {
  bus_.flush();
  scoreboard.reset();
  step(true);
  enable_assertions(true);
  start();
}

void Rig::submit(unsigned station, Direction direction, const Burst& burst,
                 std::optional<std::uint64_t> strobes) {
  ++submitted_;
  if (const auto context = contexts_.find(burst.source); context != contexts_.end()) {
    asked_.emplace_back(context->second, burst.address);
  }
  Manager& manager = managers[station];
  manager.addresses[direction].push_back(burst);
  for (unsigned number = 0; direction == kWrite && number < burst.beats; ++number) {
    Beat& beat = manager.beats.emplace_back();
    for (unsigned lane = 0; lane < size.bus_bytes; lane += 8) {
      const std::uint64_t word = rng.next();
      std::memcpy(&beat.data[lane], &word, sizeof word);
    }
    beat.strobes = strobes.value_or(rng.next()) & ~std::uint64_t{0} >> (64 - size.bus_bytes);
    beat.last = number + 1 == burst.beats;
  }
}

void Rig::step(bool reset) {
  top_->sample(wires_);
  if (in_each_cycle) {
    in_each_cycle(wires_);
  }
  bus_.drive(Cycle(now_));
  table_subordinate.drive(wires_.table, now_);
  for (unsigned station = 0; station < size.stations; ++station) {
    managers[station].drive(wires_.in[station]);
    subordinates[station].drive(wires_.out[station], now_);
  }

  scoreboard.observe(wires_, now_);
  if (wires_.table.address[kRead].valid) {
    check_table_read(wires_.table.address[kRead].payload.address);
  }
  top_->tick(wires_, reset, now_);

  table_subordinate.observe(wires_.table, now_);
  for (unsigned station = 0; station < size.stations; ++station) {
    Manager::retire(wires_.in[station]);
    subordinates[station].observe(wires_.out[station], now_);
  }
  ++now_;
}

void Rig::run(std::uint64_t cycles) {
  for (; cycles > 0; --cycles) {
    step();
  }
}

std::uint64_t Rig::drain() {
  const std::uint64_t start = now_;
  while (scoreboard.outcomes.size() < submitted_) {
    const std::uint64_t last =
        scoreboard.outcomes.empty() ? 0 : scoreboard.outcomes.back().answered;
    if (now_ > std::max(start, last) + kPatience) {
      throw CheckFailed("the top broke the rule: every burst is answered");
    }
    step();
  }
  return now_ - start;
}

bool Rig::memories_are_empty() const {
  return table_subordinate.empty() && std::ranges::all_of(subordinates, &Subordinate::empty);
}

/// A stream may also ask for the start of one of the next lines.
void Rig::check_table_read(std::uint64_t address) {
  constexpr std::uint64_t kLineBytes = 8 * kPageBytes;
  const driver::ReadWord note = [this](SystemAddress entry) {
    entries_.insert(entry.value());
    return table_memory.read_word(entry);
  };
  // The second pass is for tables that were added after a page was asked for.
  for (const std::size_t first : {walked_, std::size_t{0}}) {
    if (entries_.contains(address)) {
      return;
    }
    for (walked_ = first; walked_ < asked_.size(); ++walked_) {
      const auto [context, page] = asked_[walked_];
      for (unsigned ahead = 0; ahead <= mmu_->config().stream_lines; ++ahead) {
        driver::look_up(
            note, tables_[context].root(), tables_[context].mode(),
            NetworkAddress(ahead == 0 ? page : (page / kLineBytes + ahead) * kLineBytes));
      }
    }
  }
  if (!entries_.contains(address)) {
    throw CheckFailed("the top broke the rule: a table read is on the walk of a page asked for");
  }
}

}  // namespace weft::mmu_axi
