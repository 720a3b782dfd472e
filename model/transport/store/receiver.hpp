// The receiving stations of one GPU: from the link, through the Link MMU, into memory.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/mmu/port.hpp"
#include "model/transport/store/attachment.hpp"
#include "model/transport/store/gpu_memory.hpp"
#include "model/transport/store/histogram.hpp"
#include "model/transport/store/network.hpp"

namespace weft::store {

/// Of the stores that have been translated.
struct RoundTripStatistics {
  Histogram nanoseconds;
  /// Sums over all stores, in picoseconds. They would overflow 64 bits in the largest runs.
  double total = 0;
  double outward = 0;
  double translating = 0;
};

/// Offers each store to the block from the first clock edge at which it has arrived. A store with
/// a payload lands at the SPA that the block gives; for one without, that SPA is checked.
class Receiver {
 public:
  /// What all receivers of a pod have in common.
  struct Surroundings {
    const RackSettings& settings;
    unsigned gpus;
    unsigned stations;
    Network& network;
    RoundTripStatistics& round_trips;
  };

  Receiver(unsigned gpu, mmu::Port& port, GpuMemory& memory, const Surroundings& pod,
           Attachment::Owner owner);

  [[nodiscard]] Attachment& attachment() { return attachment_; }

  /// Queues a burst that is on its way.
  void expect(Burst& burst);

  /// Steps the block, and returns the next cycle that must be stepped. Throws `CheckFailed` at a
  /// wrong response, or if the block has stopped answering.
  Cycle step(Cycle now);

 private:
  struct Station {
    mmu::Request request;              ///< The next store of `first`,
    Picoseconds arrival = kEndOfTime;  ///< and when it is here.
    Burst* first = nullptr;
    Burst* last = nullptr;
    Picoseconds drain_free;
    Pace pace;
    const std::unique_ptr<Burst>* bursts = nullptr;  ///< As in `Network::Intake`.
  };

  static void begin_burst(Station& station, Burst* burst);
  void offer_arrivals(Picoseconds time);
  void pass_store(Station& station);
  void take_responses(mmu::StationMask stations, Picoseconds time);
  Burst& burst_of(const Station& station, const mmu::Response& response) const;
  void watch_for_deadlock(Cycle now, bool answered);
  [[noreturn]] void reject(const mmu::Response& response, const Burst* burst = nullptr,
                           Bytes offset = {}) const;
  [[noreturn]] void report_deadlock() const;

  unsigned gpu_;
  unsigned gpus_;
  unsigned credits_;
  unsigned source_stride_;
  unsigned tag_bits_;  ///< That number a store in its burst.
  std::uint64_t store_bytes_;
  Picoseconds period_;
  mmu::Port& port_;
  GpuMemory& memory_;
  Network& network_;
  RoundTripStatistics& round_trips_;
  Attachment attachment_;
  std::vector<Station> stations_;
  Picoseconds first_arrival_ = kEndOfTime;
  std::uint64_t open_bursts_ = 0;  ///< Wholly taken by the block, and not wholly answered.
  Cycle deadline_ = kNever;
};

/// The first cycle whose clock edge is no earlier than `time`.
inline Cycle cycle_at(Picoseconds time, Picoseconds period) {
  return Cycle((time + period - Picoseconds(1)) / period);
}

}  // namespace weft::store
