#include "tests/ocs_controller/racks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::controller_test {

Racks::Racks(const Config& config, Bytes buffer)
    : buffer_(buffer),
      largest_event_((std::uint64_t{1} << config.amount_bits) - 1),
      streams_(config.ports),
      reporters_(config.ports) {}

void Racks::arrive(Cycle now, unsigned source, unsigned destination, Bytes size) {
  Stream& stream = streams_.at(source, destination);
  if (stream.queued() == Bytes()) {
    stream.waits_since = now;
  }
  const Bytes admitted = std::min(size, buffer_ - stream.queued());
  stream.arrived += admitted;
  arrived_ += admitted;
  note_change(source, destination);
}

Chunk Racks::send(Cycle now, unsigned source, unsigned destination, Bytes most) {
  Stream& stream = streams_.at(source, destination);
  const Chunk chunk{source, destination, stream.sent, std::min(most, stream.queued())};
  if (chunk.size != Bytes()) {
    stream.sent += chunk.size;
    stream.longest_wait = std::max(stream.longest_wait, now - stream.waits_since);
    stream.waits_since = now;
    note_change(source, destination);
  }
  return chunk;
}

void Racks::receive(Cycle now, unsigned output, const Chunk& chunk) {
  if (output != chunk.destination) {
    throw CheckFailed(
        fmt::format("cycle {}: bytes from rack {} for rack {} reach the wrong output, {}",
                    now.value(), chunk.source, chunk.destination, output));
  }
  Stream& stream = streams_.at(chunk.source, output);
  if (chunk.offset != stream.received) {
    throw CheckFailed(fmt::format(
        "cycle {}: byte {} from rack {} reaches rack {} {}", now.value(), chunk.offset.value(),
        chunk.source, output, chunk.offset < stream.received ? "twice" : "before an earlier one"));
  }
  stream.received += chunk.size;
  received_ += chunk.size;
}

void Racks::report(std::vector<Event>& events, const InputSet& ready) {
  for (unsigned source = 0; source < events.size(); ++source) {
    if (!events[source].valid || was_ready_[source]) {
      events[source] = next_event(source);
    }
  }
  was_ready_ = ready;
}

Cycles Racks::longest_wait(Cycle now) const {
  Cycles longest;
  for (const Stream& stream : streams_.entries()) {
    longest = std::max({longest, stream.longest_wait,
                        stream.queued() != Bytes() ? now - stream.waits_since : Cycles()});
  }
  return longest;
}

void Racks::note_change(unsigned source, unsigned destination) {
  Reporter& reporter = reporters_[source];
  const Stream& stream = streams_.at(source, destination);
  if (stream.reported != stream.queued() && !reporter.has_turn[destination]) {
    reporter.has_turn.set(destination);
    reporter.turns.push_back(destination);
  }
}

Event Racks::next_event(unsigned source) {
  Reporter& reporter = reporters_[source];
  if (reporter.turns.empty()) {
    return {};
  }
  const unsigned destination = reporter.turns.front();
  reporter.turns.pop_front();
  reporter.has_turn.reset(destination);

  Stream& stream = streams_.at(source, destination);
  const auto [less, more] = std::minmax({stream.queued(), stream.reported});
  const Event event{.valid = true,
                    .dequeue = stream.queued() < stream.reported,
                    .destination = destination,
                    .bytes = std::min(more - less, largest_event_)};
  stream.reported = event.dequeue ? stream.reported - event.bytes : stream.reported + event.bytes;
  note_change(source, destination);
  return event;
}

}  // namespace weft::controller_test
