#include "tb/mmu_rtl.hpp"

#include "model/core/errors.hpp"
#include "tb/built_rtl.hpp"

namespace weft::tb {

using MmuFactory = std::unique_ptr<mmu::Port>(const mmu::Config&, const RtlOptions&);

// The build lists the configurations that it Verilated, and compiles a factory for each.
#define WEFT_BUILT(name) MmuFactory make_mmu_rtl_##name;
#include "mmu_built_rtl.inc"
#undef WEFT_BUILT

namespace {

MmuFactory* mmu_factory(const mmu::Config& config) {
  const BuiltRtl<MmuFactory> built{
#define WEFT_BUILT(name) {#name, &make_mmu_rtl_##name},
#include "mmu_built_rtl.inc"
#undef WEFT_BUILT
  };
  return factory_for(built, mmu::named_configs(), config);
}

}  // namespace

bool mmu_rtl_is_built(const mmu::Config& config) { return mmu_factory(config) != nullptr; }

std::unique_ptr<mmu::Port> make_mmu_rtl(const mmu::Config& config, const RtlOptions& options) {
  mmu::validate(config);
  MmuFactory* factory = mmu_factory(config);
  if (factory == nullptr) {
    throw BadInput(
        how_to_build("WEFT_MMU_CONFIGS", mmu::named_configs(), mmu::parameters(), config));
  }
  return factory(config, options);
}

}  // namespace weft::tb
