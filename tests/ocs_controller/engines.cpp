#include "tests/ocs_controller/engines.hpp"

#include <map>

#include "model/ocs/controller/model.hpp"
#include "tb/rtl_options.hpp"
#include "tests/ocs_controller/lockstep.hpp"

namespace weft::controller_test {

using RtlFactory = std::unique_ptr<Port>(const tb::RtlOptions&);

// The build lists the sizes, and compiles a factory for each that it Verilated.
#define WEFT_MODEL_ONLY(name, ...)
#define WEFT_BUILT(name, ...) RtlFactory make_rtl_##name;
#include "controller_sizes.inc"
#undef WEFT_MODEL_ONLY
#undef WEFT_BUILT

namespace {

struct Size {
  Config config;
  RtlFactory* make_rtl = nullptr;
};

const Size& size_named(const std::string& name) {
  static const std::map<std::string, Size> sizes{
#define WEFT_MODEL_ONLY(name, ...) {#name, {{__VA_ARGS__}}},
#define WEFT_BUILT(name, ...) {#name, {{__VA_ARGS__}, &make_rtl_##name}},
#include "controller_sizes.inc"
#undef WEFT_MODEL_ONLY
#undef WEFT_BUILT
  };
  return sizes.at(name);
}

}  // namespace

const Config& sizes_of(const std::string& name) { return size_named(name).config; }

std::vector<Engine> engines(const std::vector<std::string>& names) {
  std::vector<Engine> all;
  all.reserve(names.size());
  for (const std::string& name : names) {
    all.push_back({name, size_named(name).make_rtl != nullptr});
  }
  return all;
}

std::unique_ptr<Port> make_port(const Engine& engine, std::uint64_t seed) {
  const Size& size = size_named(engine.config);
  if (!engine.lockstep) {
    return make_model(size.config);
  }
  return std::make_unique<Lockstep>(make_model(size.config), size.make_rtl({.seed = seed}));
}

}  // namespace weft::controller_test
