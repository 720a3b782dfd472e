// Measures what the closed loop carries on the model of `fpga`, by delta and by the offered load.
#include <fmt/format.h>

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "tests/ocs_controller/loop.hpp"

namespace weft::controller_test {
namespace {

constexpr Bytes kPerTick{512};  // 410 Gb/s at 100 MHz
constexpr Bytes kBurst{4096};
constexpr Units kGuard{20};

/// Each rack sends `load` to the `fan_out` that follow it, and `background` to all.
std::vector<Source> traffic(const Config& config, unsigned fan_out, double load,
                            double background) {
  std::vector<Source> sources = all_to_all(config.ports, load * config.switches, kBurst);
  for (Source& source : sources) {
    source.destinations.resize(fan_out);
  }
  const std::vector<Source> light = all_to_all(config.ports, background * config.switches, kBurst);
  sources.insert(sources.end(), light.begin(), light.end());
  return sources;
}

void measure(unsigned fan_out, unsigned delta, Bytes buffer, double load, double background,
             Cycles length) {
  const Config& config = sizes_of("fpga");
  Loop loop(make_port({"fpga"}), {.fabric = {.ports = config.ports,
                                             .switches = config.switches,
                                             .bytes_per_tick = kPerTick,
                                             .delta = Units(delta),
                                             .guard = kGuard},
                                  .buffer = buffer,
                                  .habits = {.move_cycles = {delta / 2, delta}}});
  loop.set_sources(traffic(config, fan_out, load, background));
  loop.host().follow_queues();
  loop.run(Cycles(length.value() / 2));
  const Bytes before = loop.racks().received();
  const std::uint32_t plays = loop.host().scheduler().counters().plays;
  loop.run(length);
  const Bytes capacity = kPerTick * config.ports * config.switches * length.value();
  fmt::print(
      "carried {:.3f} of an offered {:.3f}, in {} schedules; the longest wait is {} cycles\n",
      static_cast<double>((loop.racks().received() - before).value()) /
          static_cast<double>(capacity.value()),
      load + background, loop.host().scheduler().counters().plays - plays,
      loop.racks().longest_wait(loop.now()).value());
}

}  // namespace
}  // namespace weft::controller_test

int main(int argc, char** argv) try {
  using namespace weft;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 6) {
    throw BadInput(
        "usage: ocs_controller_throughput DESTINATIONS DELTA BUFFER_MIB LOAD BACKGROUND CYCLES");
  }
  const auto whole = [&](unsigned index, const char* name, Range<std::uint64_t> range) {
    const std::uint64_t value = std::stoull(words[index]);
    check_range(name, value, range);
    return static_cast<unsigned>(value);
  };
  const auto share = [&](unsigned index, const char* name) {
    const double value = std::stod(words[index]);
    check_range(name, value, {0.0, 2.0});
    return value;
  };
  controller_test::measure(whole(0, "DESTINATIONS", {1, 31}), whole(1, "DELTA", {2, 1'000'000}),
                           Bytes(1U << 20U) * whole(2, "BUFFER_MIB", {1, 4095}), share(3, "LOAD"),
                           share(4, "BACKGROUND"), Cycles(whole(5, "CYCLES", {1, 1'000'000'000})));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
