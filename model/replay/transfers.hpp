// Carries out a plan's exchanges on the fabric, and checks what they leave in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>

#include "model/core/event_queue.hpp"
#include "model/core/journal.hpp"
#include "model/fabric/carrier.hpp"
#include "model/fabric/gpu_memory.hpp"
#include "model/fabric/pod_settings.hpp"
#include "model/replay/plan.hpp"

namespace weft::replay {

/// What a replay runs on. All of it outlives the replay.
struct Stage {
  const fabric::PodSettings& settings;
  EventQueue& events;
  fabric::Carrier& carrier;
  /// With one for each GPU real bytes move; with none, only their addresses.
  std::span<fabric::GpuMemory* const> memories;
  std::uint64_t seed = 0;  ///< Of those bytes.
  Journal* journal = nullptr;
};

class Transfers {
 public:
  /// Is told, from an event, that the party at this place of the exchange has done its share. A
  /// sender has as its last burst leaves, and a receiver as the last byte lands.
  using OnDone = std::function<void(std::uint32_t exchange, std::uint32_t place)>;

  Transfers(const Plan& plan, const Stage& stage, OnDone on_done);
  Transfers(const Transfers&) = delete;
  Transfers& operator=(const Transfers&) = delete;
  ~Transfers();

  /// The event that ends it throws `CheckFailed`, naming the node, if its output is wrong.
  void start(std::uint32_t exchange);

 private:
  struct Running;

  void send(std::uint32_t exchange);
  void check_message(std::uint32_t exchange) const;
  [[nodiscard]] std::vector<std::uint8_t> payload(std::uint32_t exchange) const;
  void start_collective(std::uint32_t exchange);
  void end_collective(std::uint32_t exchange);

  const Plan& plan_;
  Stage stage_;
  OnDone on_done_;
  std::map<std::uint32_t, std::unique_ptr<Running>> running_;
};

}  // namespace weft::replay
