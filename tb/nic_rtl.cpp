#include "tb/nic_rtl.hpp"

#include "model/core/errors.hpp"
#include "tb/built_rtl.hpp"

namespace weft::tb {

using NicFactory = std::unique_ptr<nic::Port>(const nic::Config&, const nic::Clock&,
                                              const RtlOptions&);

// The build lists the configurations that it Verilated, and compiles a factory for each.
#define WEFT_BUILT(name) NicFactory make_nic_rtl_##name;
#include "nic_built_rtl.inc"
#undef WEFT_BUILT

namespace {

NicFactory* nic_factory(const nic::Config& config) {
  const BuiltRtl<NicFactory> built{
#define WEFT_BUILT(name) {#name, &make_nic_rtl_##name},
#include "nic_built_rtl.inc"
#undef WEFT_BUILT
  };
  return factory_for(built, nic::named_configs(), config);
}

}  // namespace

bool nic_rtl_is_built(const nic::Config& config) { return nic_factory(config) != nullptr; }

std::unique_ptr<nic::Port> make_nic_rtl(const nic::Config& config, const nic::Clock& clock,
                                        const RtlOptions& options) {
  nic::validate(config);
  NicFactory* factory = nic_factory(config);
  if (factory == nullptr) {
    throw BadInput(
        how_to_build("WEFT_NIC_CONFIGS", nic::named_configs(), nic::parameters(), config));
  }
  return factory(config, clock, options);
}

}  // namespace weft::tb
