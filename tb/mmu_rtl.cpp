#include "tb/mmu_rtl.hpp"

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "model/core/errors.hpp"

namespace weft::tb {

using Factory = std::unique_ptr<mmu::Port>(const mmu::Config&, const RtlOptions&);

// The build lists the configurations that it Verilated, and compiles a factory for each.
#define WEFT_BUILT(name) Factory make_mmu_rtl_##name;
#include "mmu_built_rtl.inc"
#undef WEFT_BUILT

namespace {

Factory* factory_for(const mmu::Config& config) {
  const std::vector<std::pair<std::string_view, Factory*>> built{
#define WEFT_BUILT(name) {#name, &make_mmu_rtl_##name},
#include "mmu_built_rtl.inc"
#undef WEFT_BUILT
  };
  for (const auto& [name, factory] : built) {
    if (mmu::named_config(name) == config) {
      return factory;
    }
  }
  return nullptr;
}

std::string how_to_build(const mmu::Config& config) {
  for (const mmu::NamedConfig& named : mmu::named_configs()) {
    if (named.config == config) {
      return fmt::format("this build has no RTL for the configuration '{}'; ./run build adds it",
                         named.name);
    }
  }
  std::string lines;
  for (const mmu::Parameter& parameter : mmu::parameters()) {
    lines += fmt::format(" {}={}", parameter.rtl_name, config.*parameter.member);
  }
  return fmt::format(
      "this build has no RTL of these sizes, though the model takes any; to build it: "
      "printf '%s\\n'{} > mine.cfg && ./run build -DWEFT_MMU_CONFIGS=mine.cfg",
      lines);
}

}  // namespace

bool mmu_rtl_is_built(const mmu::Config& config) { return factory_for(config) != nullptr; }

std::unique_ptr<mmu::Port> make_mmu_rtl(const mmu::Config& config, const RtlOptions& options) {
  mmu::validate(config);
  Factory* factory = factory_for(config);
  if (factory == nullptr) {
    throw BadInput(how_to_build(config));
  }
  return factory(config, options);
}

}  // namespace weft::tb
