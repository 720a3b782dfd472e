#include "sysc/simulator.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>
#include <vector>

#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/model.hpp"
#include "sysc/kernel.hpp"
#include "tb/board/engine.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/mmu_rtl.hpp"
#include "tb/nic_lockstep.hpp"
#include "tb/nic_rtl.hpp"
#include "tb/ocs_lockstep.hpp"
#include "tb/ocs_rtl.hpp"

namespace weft::sysc {

struct Simulator::State {
  SimulatorOptions options;
  std::unique_ptr<Kernel> kernel;  ///< Outlives the blocks, which are its modules.
  std::vector<std::unique_ptr<mmu::Port>> mmus;
  std::vector<std::unique_ptr<nic::Port>> nics;
  std::vector<std::unique_ptr<ocs::Port>> schedulers;
  std::vector<std::function<std::uint64_t()>> cycles_compared;

  /// Makes a block on the chosen engine, from a maker for each.
  template <typename Lockstep, typename MakeModel, typename MakeRtl, typename MakeOnBoard>
  auto make(std::string_view kind, Picoseconds period, MakeModel make_model, MakeRtl make_rtl,
            MakeOnBoard make_on_board) {
    if (options.engine == Engine::kModel) {
      return make_model();
    }
    if (options.engine == Engine::kFpga) {
      return make_on_board(options.device);
    }
    const auto instance = static_cast<unsigned>(mmus.size() + nics.size() + schedulers.size());
    auto block =
        make_rtl(tb::RtlOptions{.seed = options.seed + instance,
                                .waves = instance == options.waves_instance ? options.waves : "",
                                .period = period});
    if (options.engine == Engine::kLockstep) {
      auto lockstep = std::make_unique<Lockstep>(make_model(), std::move(block), instance);
      cycles_compared.emplace_back([pair = lockstep.get()] { return pair->cycles_compared(); });
      block = std::move(lockstep);
    }
    if (!kernel) {
      kernel = std::make_unique<Kernel>();
    }
    return kernel->mount(fmt::format("{}{}", kind, instance), std::move(block), period);
  }
};

Simulator::Simulator(SimulatorOptions options) : state_(std::make_unique<State>()) {
  if (!simulates_rtl(options.engine) && !options.waves.empty()) {
    throw BadInput("waves need the engine rtl or lockstep");
  }
  state_->options = std::move(options);
}

Simulator::~Simulator() = default;

mmu::Port& Simulator::add_mmu(const mmu::Config& config, Picoseconds period) {
  return *state_->mmus.emplace_back(state_->make<tb::MmuLockstep>(
      "mmu", period, [&] { return mmu::make_model(config); },
      [&](const tb::RtlOptions& options) { return tb::make_mmu_rtl(config, options); },
      [&](const std::string& device) { return board::make_mmu(config, device); }));
}

nic::Port& Simulator::add_nic(const nic::Config& config, const nic::Clock& clock) {
  return *state_->nics.emplace_back(state_->make<tb::NicLockstep>(
      "nic", clock.period, [&] { return nic::make_model(config, clock); },
      [&](const tb::RtlOptions& options) { return tb::make_nic_rtl(config, clock, options); },
      [&](const std::string& device) { return board::make_nic(config, clock, device); }));
}

ocs::Port& Simulator::add_ocs(const ocs::Config& config, Picoseconds period) {
  return *state_->schedulers.emplace_back(state_->make<tb::OcsLockstep>(
      "ocs", period, [&] { return ocs::make_model(config); },
      [&](const tb::RtlOptions& options) { return tb::make_ocs_rtl(config, options); },
      [&](const std::string& device) { return board::make_ocs(config, device); }));
}

void Simulator::run(const std::function<void(Timeline&)>& body) {
  const auto start = [&](Timeline& timeline) {
    timeline.keep_journal(state_->options.journal);
    body(timeline);
  };
  if (state_->kernel) {
    state_->kernel->run(start);
  } else {
    Timeline timeline;
    start(timeline);
  }
}

void Simulator::aside(const std::function<void(Simulator&)>& body) {
  Simulator other({.engine = state_->options.engine, .seed = state_->options.seed});
  body(other);
  state_->cycles_compared.emplace_back([cycles = other.cycles_compared()] { return cycles; });
}

Journal* Simulator::journal() const { return state_->options.journal; }

std::size_t Simulator::blocks() const {
  return state_->mmus.size() + state_->nics.size() + state_->schedulers.size();
}

std::uint64_t Simulator::cycles_compared() const {
  std::uint64_t cycles = 0;
  for (const auto& of_one_block : state_->cycles_compared) {
    cycles += of_one_block();
  }
  return cycles;
}

}  // namespace weft::sysc
