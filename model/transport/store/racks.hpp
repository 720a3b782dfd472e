// The GPUs of all racks, each with a Link MMU behind its stations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "model/core/kernel.hpp"
#include "model/core/register_bus.hpp"
#include "model/transport/store/network.hpp"
#include "model/transport/store/receiver.hpp"

namespace weft::store {

/// It sees the blocks only through their ports, and nothing in it depends on which cycles without a
/// transfer they ask for, so every engine gives the same result.
class Racks final : public Domain {
 public:
  struct Gpu {
    mmu::Port* block;  ///< Just out of reset.
    GpuMemory* memory;
  };

  /// The settings must have passed `validate`, and the kernel stands at 0.
  Racks(const RackSettings& settings, unsigned stations, std::span<const Gpu> gpus,
        const MakeNetwork& make_network, Kernel& kernel);
  Racks(const Racks&) = delete;
  Racks& operator=(const Racks&) = delete;
  ~Racks() = default;

  [[nodiscard]] Network& network() { return *network_; }
  [[nodiscard]] const RoundTripStatistics& round_trips() const { return round_trips_; }

  /// The kernel runs on while a register is read.
  [[nodiscard]] RegisterBus& registers(unsigned gpu) { return receivers_[gpu]->attachment(); }

  [[nodiscard]] Picoseconds next_time() const override {
    return first_wake_ == kNever ? kEndOfTime : period_ * first_wake_.value();
  }
  /// `time` is no later than `next_time()`. A clock edge at that instant has then passed.
  Picoseconds run_until(Picoseconds time) override;

 private:
  void wake(unsigned gpu, Picoseconds time);
  void step_blocks(Cycle now);

  Picoseconds period_;
  Timeline& timeline_;
  std::unique_ptr<Network> network_;
  RoundTripStatistics round_trips_;
  std::vector<std::unique_ptr<Receiver>> receivers_;
  std::vector<Cycle> wakes_;          ///< The next cycle in which each block must be stepped.
  std::vector<std::uint64_t> awake_;  ///< A bit for each block that has such a cycle.
  Cycle first_wake_{0};
  Cycle first_unstepped_{0};
};

}  // namespace weft::store
