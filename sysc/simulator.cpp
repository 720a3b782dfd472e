#include "sysc/simulator.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "sysc/kernel.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/mmu_rtl.hpp"

namespace weft::sysc {

struct Simulator::State {
  SimulatorOptions options;
  std::unique_ptr<Kernel> kernel;  ///< Outlives the blocks, which are its modules.
  std::vector<std::unique_ptr<mmu::Port>> mmus;
  std::vector<const tb::MmuLockstep*> locksteps;
};

Simulator::Simulator(SimulatorOptions options) : state_(std::make_unique<State>()) {
  if (options.engine != Engine::kModel) {
    state_->kernel = std::make_unique<Kernel>();
  } else if (!options.waves.empty()) {
    throw BadInput("the model has no waves; they need the engine rtl or lockstep");
  }
  state_->options = std::move(options);
}

Simulator::~Simulator() = default;

mmu::Port& Simulator::add_mmu(const mmu::Config& config, Picoseconds period) {
  const SimulatorOptions& options = state_->options;
  if (options.engine == Engine::kModel) {
    return *state_->mmus.emplace_back(mmu::make_model(config));
  }

  const auto instance = static_cast<unsigned>(state_->mmus.size());
  std::unique_ptr<mmu::Port> block =
      tb::make_mmu_rtl(config, {.seed = options.seed + instance,
                                .waves = instance == options.waves_instance ? options.waves : "",
                                .period = period});
  if (options.engine == Engine::kLockstep) {
    auto lockstep =
        std::make_unique<tb::MmuLockstep>(mmu::make_model(config), std::move(block), instance);
    state_->locksteps.push_back(lockstep.get());
    block = std::move(lockstep);
  }
  return *state_->mmus.emplace_back(
      state_->kernel->mount(fmt::format("mmu{}", instance), std::move(block), period));
}

void Simulator::run(const std::function<void(Timeline&)>& body) {
  if (state_->kernel) {
    state_->kernel->run(body);
  } else {
    Timeline timeline;
    body(timeline);
  }
}

std::uint64_t Simulator::cycles_compared() const {
  std::uint64_t cycles = 0;
  for (const tb::MmuLockstep* lockstep : state_->locksteps) {
    cycles += lockstep->cycles_compared();
  }
  return cycles;
}

}  // namespace weft::sysc
