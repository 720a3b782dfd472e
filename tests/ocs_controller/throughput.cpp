// Measures what the closed loop carries on the model of `fpga`, for the table in the datasheet.
#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <exception>
#include <vector>

#include "tests/ocs_controller/loop.hpp"

namespace weft::controller_test {
namespace {

constexpr Bytes kPerTick{512};  // 410 Gb/s at 100 MHz
constexpr Bytes kBurst{4096};
constexpr Bytes kBuffer{4U << 20U};
constexpr Units kGuard{20};

/// Loads are shares of what the switches could carry if they were never dark.
struct Workload {
  const char* name;
  double to_neighbour = 0;
  double to_all = 0;
  unsigned patience_in_deltas = 0;
};

void measure(const Workload& workload, unsigned delta, Cycles length) {
  const Config& config = sizes_of("fpga");
  Loop loop(make_port({"fpga"}),
            {.fabric = {.ports = config.ports,
                        .switches = config.switches,
                        .bytes_per_tick = kPerTick,
                        .delta = Units(delta),
                        .guard = kGuard,
                        .patience = Units(delta) * workload.patience_in_deltas},
             .buffer = kBuffer,
             .habits = {.move_cycles = {delta / 2, delta}}});
  std::vector<Source> sources = all_to_all(config.ports, workload.to_all * config.switches, kBurst);
  for (unsigned input = 0; input < config.ports; ++input) {
    sources.push_back(
        {input, {(input + 1) % config.ports}, workload.to_neighbour * config.switches, kBurst});
  }
  loop.set_sources(sources);
  loop.host().follow_queues();
  loop.run(Cycles(length.value() / 2));
  const Bytes before = loop.racks().received();
  loop.run(length);
  const Bytes capacity = kPerTick * config.ports * config.switches * length.value();
  fmt::print("{}, delta {}: carried {:.3f} of an offered {:.3f}; the longest wait is {} cycles\n",
             workload.name, delta,
             static_cast<double>((loop.racks().received() - before).value()) /
                 static_cast<double>(capacity.value()),
             workload.to_neighbour + workload.to_all,
             loop.racks().longest_wait(loop.now()).value());
}

}  // namespace
}  // namespace weft::controller_test

int main() try {
  using namespace weft::controller_test;
  for (const Workload& workload : {Workload{"all to all", 0, 0.5},
                                   {"all to all", 0, 1.2},
                                   {"a ring", 0.9},
                                   {"a ring and a trickle", 0.9, 0.001},
                                   {"the same with patience", 0.9, 0.001, 128}}) {
    for (const unsigned delta : {100U, 1'000U, 10'000U}) {
      // Whole periods of the patience.
      measure(workload, delta, weft::Cycles(delta < 10'000 ? 512'000 : 1'280'000));
    }
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
