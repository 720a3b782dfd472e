// Builds a run's blocks on the chosen engine, and gives the run its time line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "model/core/timeline.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/port.hpp"
#include "model/nic/config.hpp"
#include "model/nic/port.hpp"
#include "model/ocs/config.hpp"
#include "model/ocs/port.hpp"

namespace weft::sysc {

enum class Engine : std::uint8_t { kModel, kRtl, kLockstep, kFpga };

constexpr bool simulates_rtl(Engine engine) {
  return engine == Engine::kRtl || engine == Engine::kLockstep;
}

struct SimulatorOptions {
  Engine engine = Engine::kModel;
  /// Seeds the RTL's state before reset. No result may depend on it.
  std::uint64_t seed = 1;
  /// Where to write FST waveforms, if anywhere, and of which block in the order of adding.
  std::filesystem::path waves;
  unsigned waves_instance = 0;
  Journal* journal = nullptr;
  /// The serial device of `kFpga`, which takes one block.
  std::string device;
};

/// Add the blocks, then call `run` once. One simulator on `kRtl` or `kLockstep` has blocks at a
/// time, because it owns the SystemC kernel.
class Simulator {
 public:
  explicit Simulator(SimulatorOptions options);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator();

  /// Cycle n of this block must be stepped while the time line stands at n times `period`.
  mmu::Port& add_mmu(const mmu::Config& config, Picoseconds period);
  nic::Port& add_nic(const nic::Config& config, const nic::Clock& clock);
  ocs::Port& add_ocs(const ocs::Config& config, Picoseconds period);

  /// Calls `body`, in a SystemC thread on `kRtl` and `kLockstep`. Its exceptions pass through.
  void run(const std::function<void(Timeline&)>& body);

  /// Gives `body` another simulator on this engine, with no waves or journal. Call it before adding
  /// a block.
  void aside(const std::function<void(Simulator&)>& body);

  [[nodiscard]] Journal* journal() const;
  [[nodiscard]] std::size_t blocks() const;

  /// The busy cycles that lockstep compared, summed over the blocks.
  [[nodiscard]] std::uint64_t cycles_compared() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::sysc
