// The racks: a queue for each pair, the events that report it, and the receiver that checks it.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "tests/ocs_controller/engines.hpp"

namespace weft::controller_test {

/// Neighbouring bytes of one pair's stream.
struct Chunk {
  unsigned source = 0;
  unsigned destination = 0;
  Bytes offset;
  Bytes size;
};

/// Its checks throw `CheckFailed`.
class Racks {
 public:
  /// Totals since the start.
  struct Stream {
    Bytes arrived;
    Bytes sent;
    Bytes received;
    /// The longest that the queue has held bytes and sent none.
    Cycles longest_wait;
    Cycle waits_since;
    Bytes reported;  ///< The backlog, once the event on offer has been taken.

    [[nodiscard]] Bytes queued() const { return arrived - sent; }
  };

  /// Each pair's queue holds `buffer` bytes.
  Racks(const Config& config, Bytes buffer);

  /// What does not fit is held back, and never arrives.
  void arrive(Cycle now, unsigned source, unsigned destination, Bytes size);
  /// The chunk is empty if the queue is.
  Chunk send(Cycle now, unsigned source, unsigned destination, Bytes most);
  /// It must be the next of its stream, and at its destination.
  void receive(Cycle now, unsigned output, const Chunk& chunk);

  /// Each input tells how one of its queues has changed. They take turns.
  void report(std::vector<Event>& events, const InputSet& ready);

  [[nodiscard]] const Stream& stream(unsigned source, unsigned destination) const {
    return streams_.at(source, destination);
  }
  [[nodiscard]] Bytes arrived() const { return arrived_; }
  [[nodiscard]] Bytes received() const { return received_; }
  /// Of any pair, and also of a wait that has not ended.
  [[nodiscard]] Cycles longest_wait(Cycle now) const;

 private:
  struct Reporter {
    std::deque<unsigned> turns;  ///< Destinations whose queues have changed.
    InputSet has_turn;
  };

  void note_change(unsigned source, unsigned destination);
  Event next_event(unsigned source);

  Bytes buffer_;
  Bytes largest_event_;
  Matrix<Stream> streams_;
  std::vector<Reporter> reporters_;
  InputSet was_ready_;
  Bytes arrived_;
  Bytes received_;
};

}  // namespace weft::controller_test
