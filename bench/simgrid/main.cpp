// Runs one pattern of flows in Weft and in SimGrid, and fails unless they simulate the same time.

#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <span>
#include <string_view>

#include "bench/simgrid/traffic.hpp"
#include "model/core/draws.hpp"

namespace weft::peer {
namespace {

constexpr double kTolerance = 0.01;
constexpr std::uint32_t kBytes = 10'000'000;

Traffic ring(std::uint32_t hosts) {
  Traffic traffic{.rounds = (1U << 20U) / hosts};
  for (std::uint32_t host = 0; host < hosts; ++host) {
    traffic.by_host.push_back({{(host + 1) % hosts, kBytes}});
  }
  return traffic;
}

/// The sizes differ by up to 10%.
Traffic all_to_all(std::uint32_t hosts) {
  Traffic traffic{.by_host = std::vector<std::vector<Message>>(hosts)};
  Draws draws(1, 0);
  for (std::uint32_t from = 0; from < hosts; ++from) {
    for (std::uint32_t distance = 1; distance < hosts; ++distance) {
      traffic.by_host[from].push_back(
          {(from + distance) % hosts, kBytes + draws.below(kBytes / 10)});
    }
  }
  return traffic;
}

struct Measured {
  double simulated_seconds;
  double flows_per_second;
};

Measured measure(const Traffic& traffic, double (*simulate)(const Traffic&)) {
  const std::size_t flows = traffic.by_host.size() * traffic.by_host[0].size() * traffic.rounds;
  const std::clock_t start = std::clock();
  const double simulated = simulate(traffic);
  return {simulated,
          static_cast<double>(flows) * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start)};
}

bool agrees(std::string_view name, const Traffic& traffic) {
  const Measured ours = measure(traffic, run_weft);
  const Measured theirs = measure(traffic, run_simgrid);
  const double apart = ours.simulated_seconds / theirs.simulated_seconds - 1;
  fmt::print("  {:<16}{:>10.0f}{:>10.0f}{:>10.1f}{:>+10.2f}%\n", name, ours.flows_per_second,
             theirs.flows_per_second, ours.flows_per_second / theirs.flows_per_second, 100 * apart);
  return std::abs(apart) <= kTolerance;
}

}  // namespace
}  // namespace weft::peer

int main(int count, char** words) {
  using namespace weft::peer;
  const std::string_view name = count == 2 ? std::span(words, 2)[1] : "";
  if (name == "ring-128" || name == "ring-1024") {
    return agrees(name, ring(name == "ring-128" ? 128 : 1024)) ? 0 : 1;
  }
  if (name == "alltoall-128") {
    return agrees(name, all_to_all(128)) ? 0 : 1;
  }
  fmt::print(stderr, "usage: weft-simgrid ring-128|ring-1024|alltoall-128\n");
  return 2;
}
