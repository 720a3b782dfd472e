#include "tests/mmu_axi/scoreboard.hpp"

#include <algorithm>
#include <string>

#include "model/core/errors.hpp"

namespace weft::mmu_axi {
namespace {

constexpr unsigned kUnprivilegedNonSecureData = 2;
/// From the interrupt of a RAM error until the last new address.
constexpr unsigned kCyclesToStop = 2;

void expect(bool holds, const char* rule) {
  if (!holds) {
    throw CheckFailed(std::string("the top broke the rule: ") + rule);
  }
}

/// Returns whether the offer is new.
template <typename Payload>
bool check_offer(const Channel<Payload>& last, const Channel<Payload>& channel) {
  const bool stalled = last.valid && !last.ready;
  expect(!stalled || (channel.valid && channel.payload == last.payload), "an offer stays");
  return channel.valid && !stalled;
}

bool same_on(std::uint64_t lanes, const Data& a, const Data& b) {
  for (unsigned lane = 0; lane < a.size(); ++lane) {
    if ((lanes >> lane & 1U) != 0 && a[lane] != b[lane]) {
      return false;
    }
  }
  return true;
}

bool permits(const std::optional<Target>& target, Direction direction) {
  return target && (target->writable || direction == kRead);
}

}  // namespace

template <typename Visit>
void Scoreboard::for_each_open(const Visit& visit) {
  for (Station& station : stations_) {
    for (const Direction direction : kDirections) {
      for (auto& [id, bursts] : station.by_id[direction]) {
        for (Open& open : bursts) {
          visit(station, open, direction);
        }
      }
    }
  }
}

void Scoreboard::set_page(unsigned context, std::uint64_t page, std::optional<Target> target) {
  pages_[{context, page}].push_back(target);
  for_each_open([this](Station& station, Open& open, Direction direction) {
    note_faults(station, open, direction);
  });
}

void Scoreboard::invalidated() {
  for (auto& [page, versions] : pages_) {
    versions.erase(versions.begin(), versions.end() - 1);
  }
  for_each_open([this](Station&, const Open& open, Direction direction) {
    expect(!open.sent || open.memory_is_done || translates(open, direction),
           "an invalidation waits for memory's answers");
  });
}

void Scoreboard::mapping(unsigned source, unsigned context) {
  sources_.try_emplace(source, Source{context, false});
  for (Station& station : stations_) {
    station.forgiven = station.faults[source];
  }
  for_each_open([source](Station& station, const Open& open, Direction) {
    if (open.burst.source == source && open.may_fault) {
      --station.forgiven;
    }
  });
}

void Scoreboard::mapped(unsigned source) {
  sources_.at(source).mapped = true;
  for (Station& station : stations_) {
    station.faults[source] -= station.forgiven;
  }
}

void Scoreboard::reset() {
  expect(open_ == 0, "nothing is open when the block is quiet");
  sources_.clear();
  ram_error_ = false;
  cycles_stopped_ = 0;
}

void Scoreboard::observe(const Wires& wires, std::uint64_t now) {
  expect(!wires.idle || open_ == 0, "nothing is open when the block is idle");
  cycles_stopped_ += ram_error_ && wires.interrupt ? 1 : 0;
  for (unsigned index = 0; index < size_.stations; ++index) {
    Station& station = stations_[index];
    const Link& in = wires.in[index];
    const Link& out = wires.out[index];
    check_offer(station.last_out.data, out.data);
    for (const Direction direction : kDirections) {
      check_offer(station.last_in.reply[direction], in.reply[direction]);
      if (in.reply[direction].moves()) {
        answer(station, direction, in.reply[direction].payload, now);
      }
      const Channel<Reply>& reply = out.reply[direction];
      if (check_offer(station.last_out.reply[direction], reply)) {
        memory_offers(station, direction, reply.payload);
      }
      if (reply.moves() && reply.payload.last) {
        in_memory(station, direction, reply.payload.id).memory_is_done = true;
      }
      if (check_offer(station.last_out.address[direction], out.address[direction])) {
        send(station, direction, out.address[direction].payload);
      }
      if (in.address[direction].moves()) {
        accept(index, direction, in.address[direction].payload, now);
      }
    }
    if (in.data.moves()) {
      collect(station, in.data.payload);
    }
    expect(!out.data.valid || !station.draining.empty(), "write data belongs to an address");
    if (out.data.moves()) {
      drain(station, out.data.payload);
    }
    station.last_in = in;
    station.last_out = out;
  }
}

void Scoreboard::check(const driver::Fault& record) const {
  expect(seen_.contains({record.station, static_cast<unsigned>(record.source),
                         record.address.value(), record.write}),
         "a fault's record is of a burst");
}

const std::vector<std::optional<Target>>& Scoreboard::targets(const Burst& burst) const {
  static const std::vector<std::optional<Target>> unmapped(1);
  const auto source = sources_.find(burst.source);
  if (source == sources_.end()) {
    return unmapped;
  }
  const auto page = pages_.find({source->second.context, burst.address / kPageBytes * kPageBytes});
  return page == pages_.end() ? unmapped : page->second;
}

bool Scoreboard::translates(const Open& open, Direction direction) const {
  return std::ranges::any_of(targets(open.burst), [&](const std::optional<Target>& target) {
    return permits(target, direction) &&
           open.sent->address == target->frame + open.burst.address % kPageBytes;
  });
}

void Scoreboard::note_faults(Station& station, Open& open, Direction direction) {
  const unsigned source = open.burst.source;
  if (open.may_fault ||
      (std::ranges::all_of(targets(open.burst),
                           [&](const auto& target) { return permits(target, direction); }) &&
       sources_.at(source).mapped)) {
    return;
  }
  open.may_fault = true;
  if (++station.faults[source] >= size_.fault_limit) {
    for_each_open([&](const Station& other, Open& sibling, Direction) {
      sibling.may_be_barred |= &other == &station && sibling.burst.source == source;
    });
  }
}

void Scoreboard::accept(unsigned index, Direction direction, const Burst& burst,
                        std::uint64_t now) {
  Station& station = stations_[index];
  Open& open = station.by_id[direction][burst.id].emplace_back(
      Open{.burst = burst,
           .accepted = now,
           .legal = burst.legal(size_.bus_bytes),
           .may_be_barred = station.faults[burst.source] >= size_.fault_limit});
  ++open_;
  seen_.emplace(index, burst.source, burst.address, direction == kWrite);
  note_faults(station, open, direction);
  if (direction == kWrite) {
    station.collecting.push_back(&open);
  }
}

void Scoreboard::collect(Station& station, const Beat& beat) const {
  expect(!station.collecting.empty(), "write data waits for its address");
  Open& open = *station.collecting.front();
  const auto number = static_cast<unsigned>(open.beats.size());
  const bool last = number + 1 == open.burst.beats;
  open.legal = open.legal && beat.last == last;
  open.beats.push_back(beat);
  open.beats.back().strobes &= open.legal ? open.burst.lanes(number, size_.bus_bytes) : 0;
  if (last) {
    station.collecting.pop_front();
  }
}

void Scoreboard::send(Station& station, Direction direction, const Burst& sent) {
  std::deque<Open>& bursts = station.by_id[direction][sent.id];
  const auto open = std::ranges::find_if(bursts, [](const Open& each) { return !each.sent; });
  expect(open != bursts.end(), "memory gets only what a source asked for");
  open->sent = sent;
  expect(cycles_stopped_ <= kCyclesToStop, "nothing new goes to memory after a RAM error");
  expect(open->legal, "an illegal burst never reaches memory");
  expect(translates(*open, direction), "an address is translated, in its ID's order");
  expect(sent.beats == open->burst.beats && sent.size == open->burst.size &&
             sent.kind == open->burst.kind,
         "a burst keeps its shape");
  expect(sent.prot == kUnprivilegedNonSecureData, "an access has no privilege");
  const std::optional<Target>& newest = targets(open->burst).back();
  outdated += !newest || newest->frame != sent.address / kPageBytes * kPageBytes ? 1 : 0;
  if (direction == kWrite) {
    expect(open->beats.size() == sent.beats, "a write is stored whole before it leaves");
    station.draining.push_back(&*open);
  }
}

void Scoreboard::drain(Station& station, const Beat& beat) const {
  Open& open = *station.draining.front();
  Beat& wanted = open.beats[open.beats_sent++];
  if (ram_error_ && beat.strobes == 0 && wanted.strobes != 0) {
    wanted.strobes = 0;
    open.lost_strobes = true;
  }
  expect(beat.strobes == wanted.strobes, "strobes are the source's, within the beat's bytes");
  expect(same_on(beat.strobes, beat.data, wanted.data), "write data is the source's");
  expect(beat.last == wanted.last, "wlast marks the last beat");
  if (beat.last) {
    station.draining.pop_front();
  }
}

Scoreboard::Open& Scoreboard::in_memory(Station& station, Direction direction, unsigned id) {
  std::deque<Open>& bursts = station.by_id[direction][id];
  const auto open = std::ranges::find(bursts, false, &Open::memory_is_done);
  expect(open != bursts.end() && open->sent, "memory answers what it was sent");
  return *open;
}

void Scoreboard::memory_offers(Station& station, Direction direction, const Reply& reply) {
  Open& open = in_memory(station, direction, reply.id);
  Reply wanted = reply;
  if (direction == kRead) {
    const auto beat = static_cast<unsigned>(open.replies.size());
    wanted.data = memory_.read(open.sent->beat_address(beat), size_.bus_bytes);
  }
  for (unsigned beat = 0; beat < open.beats.size(); ++beat) {
    memory_.write(open.sent->beat_address(beat), size_.bus_bytes, open.beats[beat]);
  }
  open.replies.push_back(wanted);
}

void Scoreboard::answer(Station& station, Direction direction, const Reply& reply,
                        std::uint64_t now) {
  std::deque<Open>& bursts = station.by_id[direction][reply.id];
  expect(!bursts.empty(), "a response belongs to a burst");
  Open& open = bursts.front();
  const unsigned beat = open.replied++;
  expect(reply.last == (direction == kWrite || open.replied == open.burst.beats),
         "a response has its burst's number of beats");
  if (open.sent) {
    expect(beat < open.replies.size(), "a response waits for memory's, in its ID's order");
    const Reply& wanted = open.replies[beat];
    const bool fails = ram_error_ && direction == kWrite && reply.code == kSlvErr;
    expect(fails || (reply.code == wanted.code && !open.lost_strobes), "the code is memory's");
    expect(reply.data == wanted.data, "read data is memory's");
    spoiled += reply.code != wanted.code || open.lost_strobes ? 1 : 0;
  } else {
    const bool explained = !open.legal || open.may_fault || open.may_be_barred;
    expect(direction == kRead || open.beats.size() == open.burst.beats, "B follows the last beat");
    expect(reply.code == kSlvErr && reply.data == Data{}, "an error is SLVERR with no data");
    expect(explained || ram_error_, "a good burst reaches memory");
    spoiled += explained ? 0 : 1;
  }
  if (reply.last) {
    outcomes.push_back({direction, open.burst, open.sent.has_value(), open.accepted, now});
    bursts.pop_front();
    --open_;
  }
}

}  // namespace weft::mmu_axi
