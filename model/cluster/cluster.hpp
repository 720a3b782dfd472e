// What jobs run on: GPUs in racks, and the transports inside the racks and between them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "model/cluster/itinerary.hpp"
#include "model/collective/machine.hpp"
#include "model/core/kernel.hpp"
#include "model/transport/store/gpu_memory.hpp"
#include "model/transport/transport.hpp"

namespace weft::flow {
class Racks;
class Network;
}  // namespace weft::flow

namespace weft::cluster {

struct Job;

/// All that it refers to outlives it.
struct Cluster {
  Kernel& kernel;
  std::uint32_t gpus_per_rack = 1;
  BitsPerSecond local_rate;  ///< At which a GPU copies and reduces in its own memory.
  /// One for all racks: their switches never block, so that is the same as one for each.
  Transport* racks = nullptr;
  Fabric* fabric = nullptr;
  /// At flow fidelity, the same two.
  flow::Racks* flow_racks = nullptr;
  flow::Network* flow_fabric = nullptr;
  /// A NIC then stores what has arrived through its GPU's Link MMU.
  bool translates_between_racks = false;
  /// Of each GPU. If it is empty, GPU n is host n.
  std::span<const std::uint32_t> hosts;
  std::uint32_t storage = 0;  ///< Among the fabric's hosts.
  /// With one for each GPU real bytes move; with none, only their addresses.
  std::span<store::GpuMemory* const> memories;
  std::uint64_t seed = 0;  ///< Of those bytes.
  collective::Machine::OnSteps on_steps;

  bool has_circuits = false;
  Bytes packet_size;
  /// With circuits there is one for each job.
  std::map<const Job*, Itinerary> itineraries;
  /// Counts the changes to those, for whoever sets the circuits.
  std::uint64_t news = 0;
  std::map<RackPair, unsigned> lit;  ///< Circuits.
  /// These are called before `lit` changes.
  std::vector<std::function<void()>> watchers;

  [[nodiscard]] EventQueue& events() const { return kernel.events(); }
  [[nodiscard]] std::uint32_t host_of(std::uint32_t gpu) const {
    return gpu == kStorage ? storage : hosts.empty() ? gpu : hosts[gpu];
  }
  [[nodiscard]] std::uint32_t rack_of(std::uint32_t gpu) const {
    return gpu == kStorage ? kStorage : host_of(gpu) / gpus_per_rack;
  }

  /// Joins two racks by one more circuit, from now on.
  void light(RackPair pair) {
    tell_watchers();
    ++lit[pair];
    fabric->light(pair.first, pair.second, kEndOfTime);
  }
  /// One of those goes dark at `time`, which is a packet's time from now or more.
  void darken(RackPair pair, Picoseconds time) {
    fabric->darken(pair.first, pair.second, time);
    events().at(time, [this, pair] {
      tell_watchers();
      --lit[pair];
    });
  }
  void tell_watchers() const {
    for (const auto& watcher : watchers) {
      watcher();
    }
  }
};

}  // namespace weft::cluster
