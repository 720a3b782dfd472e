// Where a run's blocks come from.
#pragma once

#include <functional>
#include <vector>

#include "model/mmu/port.hpp"
#include "model/nic/port.hpp"
#include "model/ocs/port.hpp"
#include "sysc/simulator.hpp"

namespace weft::experiments {

/// All just out of reset.
struct Blocks {
  std::vector<mmu::Port*> mmus;
  std::vector<nic::Port*> nics;
  ocs::Port* scheduler = nullptr;
};

/// A new simulator, or the caller's own blocks.
class Platform {
 public:
  using AddBlocks = std::function<Blocks(sysc::Simulator&)>;
  using Body = std::function<void(const Blocks&, Timeline&)>;

  Platform(sysc::Simulator& simulator) : simulator_(&simulator) {}
  Platform(Blocks blocks, Timeline& timeline) : blocks_(std::move(blocks)), timeline_(&timeline) {}

  /// The run that is asked for, which has the journal and the waves. There is one, and it is last.
  void run(const AddBlocks& add, const Body& body) const {
    if (simulator_ == nullptr) {
      body(blocks_, *timeline_);
    } else {
      run_on(*simulator_, add, body);
    }
  }

  /// A run that only serves it, on the same engine.
  void run_aside(const AddBlocks& add, const Body& body) const {
    sysc::Simulator of_models({});
    (simulator_ == nullptr ? of_models : *simulator_).aside([&](sysc::Simulator& other) {
      run_on(other, add, body);
    });
  }

  [[nodiscard]] Journal* journal() const {
    return simulator_ != nullptr ? simulator_->journal() : timeline_->journal();
  }

 private:
  static void run_on(sysc::Simulator& simulator, const AddBlocks& add, const Body& body) {
    const Blocks blocks = add(simulator);
    simulator.run([&](Timeline& timeline) { body(blocks, timeline); });
  }

  sysc::Simulator* simulator_ = nullptr;
  Blocks blocks_;
  Timeline* timeline_ = nullptr;
};

}  // namespace weft::experiments
