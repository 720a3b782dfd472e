#include "model/collective/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "model/core/amounts.hpp"
#include "model/core/draws.hpp"

namespace weft::collective {
namespace {

/// What it costs to move a constant by a factor of e, in rows that are off by their whole time.
constexpr double kPullToBase = 0.1;
/// The same for the rates of large calls, which differ far less between machines.
constexpr double kPullOnRates = 2;
constexpr unsigned kTries = 40'000;
/// The logarithm of the largest move, in the first try and in the last.
constexpr double kFirstMove = 1;
constexpr double kLastMove = 0.02;

/// Of each constant over that of the base.
using Logarithms = std::vector<double>;

/// Adds what the moves cost to `cost`.
Library moved(Library library, const Logarithms& by, double& cost) {
  auto next = by.begin();
  const auto factor = [&](double pull) {
    cost += pull * *next * *next;
    return std::exp(*next++);
  };
  const auto move_time = [&](Picoseconds& time) {
    time = std::min(kSoftwareTimeRange.max,
                    Picoseconds(1000 * std::llround(real(time) * factor(kPullToBase) / 1000)));
  };
  const auto move_share = [&](double& share, double pull) {
    share = std::clamp(std::round(1000 * share * factor(pull)) / 1000, kEfficiencyRange.min,
                       kEfficiencyRange.max);
  };
  for (Protocol* protocol : {&library.ll, &library.ll128, &library.simple, &library.direct_ll,
                             &library.direct, &library.direct_bulk, &library.in_switch}) {
    move_time(protocol->launch);
    move_time(protocol->step);
    move_time(protocol->fabric_step);
    move_share(protocol->share, protocol->payload < 1 ? kPullToBase : kPullOnRates);
  }
  move_share(library.fabric_share, kPullOnRates);
  constexpr std::uint64_t kGigabyte = 8'000'000'000;
  library.copy_rate = BitsPerSecond(
      kGigabyte *
      std::clamp(std::llround(real(library.copy_rate) * factor(kPullOnRates) / kGigabyte), 1LL,
                 1'000'000LL));
  return library;
}

constexpr std::size_t kConstants = 7 * 4 + 2;

}  // namespace

/// The library takes the fastest protocol, so the error has corners and many valleys. A random
/// search that moves a few constants at a time crosses them.
Library calibrate(const Library& base, const Wires& wires, std::span<const Measurement> measured) {
  Library tried = base;
  struct Option {
    Demand demand;
    std::vector<const Protocol*> protocols;
  };
  std::vector<std::vector<Option>> options;
  for (const Measurement& row : measured) {
    const torus::Shape shape({row.gpus_per_rack, row.gpus / row.gpus_per_rack}, row.gpus);
    options.emplace_back();
    for (const std::string_view name : candidates(base, row.collective, shape)) {
      const Demand demand(*make_algorithm(name, row.collective, shape), row.size,
                          row.gpus_per_rack);
      options.back().push_back({demand, tried.protocols(demand.manner)});
    }
  }
  const auto error_of = [&](const Logarithms& by) {
    double sum = 0;
    tried = moved(base, by, sum);
    for (std::size_t row = 0; row < measured.size(); ++row) {
      double fastest = INFINITY;
      for (const auto& [demand, protocols] : options[row]) {
        for (const Protocol* protocol : protocols) {
          fastest = std::min(fastest, demand.time(tried, *protocol, wires));
        }
      }
      sum += std::abs(fastest / real(measured[row].time) - 1);
    }
    return sum;
  };

  Logarithms best(kConstants);
  double least = error_of(best);
  Draws draws(0, 0);
  for (unsigned number = 0; number < kTries; ++number) {
    const double reach = kFirstMove * std::pow(kLastMove / kFirstMove, 1.0 * number / kTries);
    Logarithms next = best;
    for (std::uint32_t left = 1 + draws.below(3); left > 0; --left) {
      next[draws.below(kConstants)] += reach * (2 * draws.uniform() - 1);
    }
    // A constant that the times say nothing of would otherwise drift along with the others.
    if (number % 4 == 0) {
      next = best;
      next[draws.below(kConstants)] = 0;
    }
    if (const double error = error_of(next); error < least) {
      least = error;
      best = std::move(next);
    }
  }
  return moved(base, best, least);
}

}  // namespace weft::collective
