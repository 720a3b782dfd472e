#include "model/checkpoint/goodput.hpp"

#include <algorithm>
#include <cmath>

namespace weft::checkpoint {
namespace {

/// Failures scatter the jobs' phases, so the storage is the shared server of a closed queueing
/// network. The share of the time with n writers then depends only on the mean times.
double mean_write_time(const Failures& failures, double interval) {
  std::vector<double> logarithms{0};
  for (std::uint32_t writers = 1; writers <= failures.jobs; ++writers) {
    const double throughput =
        failures.throughput[std::min<std::size_t>(writers, failures.throughput.size()) - 1];
    logarithms.push_back(logarithms.back() + std::log((failures.jobs - writers + 1) *
                                                      failures.write / (interval * throughput)));
  }
  const double largest = std::ranges::max(logarithms);
  double writing = 0;
  double computing = 0;
  for (std::uint32_t writers = 0; writers <= failures.jobs; ++writers) {
    const double weight = std::exp(logarithms[writers] - largest);
    writing += weight * writers;
    computing += weight * (failures.jobs - writers);
  }
  return interval * writing / computing;
}

}  // namespace

/// Daly's expected time for an interval and its write, which a failure makes start again.
Goodput goodput_at(const Failures& failures, double interval) {
  const double write = mean_write_time(failures, interval);
  const double expected = failures.mtbf * std::exp(failures.restart / failures.mtbf) *
                          std::expm1((interval + write) / failures.mtbf);
  return {interval, write, interval / expected};
}

/// Coarsely over all scales, and then ever more finely around the best.
Goodput best_goodput(const Failures& failures) {
  constexpr int kDoublings = 24;
  constexpr int kRefinements = 24;
  Goodput best = goodput_at(failures, failures.mtbf);
  const auto take_if_better = [&](double interval) {
    const Goodput tried = goodput_at(failures, interval);
    best = tried.share > best.share ? tried : best;
  };
  for (int doublings = -kDoublings; doublings <= kDoublings / 4; ++doublings) {
    take_if_better(std::ldexp(failures.mtbf, doublings));
  }
  for (int refinement = 1; refinement <= kRefinements; ++refinement) {
    const double middle = best.interval;
    const double factor = std::exp2(std::ldexp(1, -refinement));
    take_if_better(middle * factor);
    take_if_better(middle / factor);
  }
  return best;
}

}  // namespace weft::checkpoint
