// The receiving stations of one GPU, in front of its Link MMU.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "model/fabric/attachment.hpp"
#include "model/fabric/gpu_memory.hpp"
#include "model/fabric/network.hpp"
#include "model/mmu/port.hpp"

namespace weft::fabric {

/// Offers each store to the block from the first clock edge at which it has arrived. A store with
/// a payload lands at the SPA that the block gives; for one without, that SPA is checked.
class Receiver {
 public:
  Receiver(unsigned gpu, unsigned stations, mmu::Port& port, GpuMemory& memory, Network& network,
           const PodSettings& settings, Attachment::Owner owner);

  [[nodiscard]] Attachment& attachment() { return attachment_; }

  /// Queues a burst that is on its way.
  void expect(Burst& burst);

  /// Steps the block, and returns the next cycle that must be stepped. Throws `CheckFailed` at a
  /// wrong response, or if the block has stopped answering.
  Cycle step(Cycle now);

 private:
  struct Queue {
    Burst* first = nullptr;
    Burst* last = nullptr;
    unsigned store = 0;  ///< The next of `first` to be offered,
    Bytes offset;        ///< and where it starts.
  };

  void offer_arrivals(Picoseconds time);
  void offer(unsigned station);
  void take_response(unsigned station, Picoseconds time);
  void watch_for_deadlock(Cycle now, bool answered);
  [[noreturn]] void reject(unsigned station, const std::string& problem) const;
  [[noreturn]] void report_deadlock() const;

  unsigned gpu_;
  unsigned stations_;
  mmu::Port& port_;
  GpuMemory& memory_;
  Network& network_;
  Picoseconds period_;
  Attachment attachment_;
  std::array<Queue, mmu::kMaxStations> queues_;
  std::array<Picoseconds, mmu::kMaxStations> arrivals_;  ///< Of each queue's next store.
  Picoseconds first_arrival_ = kEndOfTime;
  std::uint64_t inside_ = 0;  ///< Requests that the block has taken and not answered.
  Cycle deadline_ = kNever;
};

/// The first cycle whose clock edge is no earlier than `time`.
inline Cycle cycle_at(Picoseconds time, Picoseconds period) {
  return Cycle((time + period - Picoseconds(1)) / period);
}

}  // namespace weft::fabric
