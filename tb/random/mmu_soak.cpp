#include "tb/random/mmu_soak.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/mmu_rtl.hpp"

namespace weft::tb {

SoakSummary run_soak(const Soak& soak) {
  const mmu::Config& config = mmu::named_config(soak.config);
  MmuLockstep lockstep(mmu::make_model(config),
                       make_mmu_rtl(config, {.seed = soak.seed, .waves = soak.waves}));
  try {
    const RandomSummary traffic = run_random(lockstep, config, soak.seed, [&](std::uint64_t) {
      return lockstep.cycles_compared() >= soak.cycles;
    });
    return {lockstep.cycles_compared(), traffic};
  } catch (const CheckFailed& failure) {
    throw CheckFailed(
        fmt::format("{}\nrepeat with: weft-soak --config {} --seed {} --cycles {} --waves soak.fst",
                    failure.what(), soak.config, soak.seed, soak.cycles));
  }
}

}  // namespace weft::tb
