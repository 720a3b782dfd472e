#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value_to.hpp>
#include <cmath>
#include <numeric>

#include "sw/repro/claim.hpp"

namespace weft::repro {
namespace {

using Numbers = std::vector<double>;

std::string fleet(std::string_view more) { return fmt::format("checkpoint --compute 10 {}", more); }

unsigned cycles(const Lab& lab) { return lab.full() ? 10'000 : 500; }

std::vector<Numbers> gaps(Lab& lab, std::string_view more) {
  return boost::json::value_to<std::vector<Numbers>>(lab.result(fleet(more)).at("gaps"));
}

/// Of each gap in the first cycle, in which all eight writes overlap.
Numbers growths(Lab& lab) {
  const auto both = gaps(lab, "--write 1 --start 0,0.01,0.02,0.03,0.04,0.05,0.06,0.07 --cycles 2");
  Numbers factors;
  std::ranges::transform(both[1], both[0], std::back_inserter(factors), std::divides());
  return factors;
}

double pair_gap_ratio(Lab& lab) {
  const auto all =
      gaps(lab, fmt::format("--write 2 --start 0,1/2 --cap 3/2 --cycles {}", cycles(lab)));
  return all.back()[0] / all.front()[0];
}

double lifetime_ratio(Lab& lab) {
  const auto mean_life = [&](double jitter) {
    const unsigned runs = lab.full() ? 1000 : 300;
    double sum = 0;
    for (unsigned seed = 1; seed <= runs; ++seed) {
      sum +=
          lab.number(fleet(fmt::format(
                         "--write 1 --jobs 4 --start staggered --jitter {} --cycles 4000 --seed {}",
                         jitter, seed)),
                     "/first_collision/cycle");
    }
    return sum / runs;
  };
  const double jittery = mean_life(0.1);
  return mean_life(0.05) / jittery;
}

double bursts_over_independent(Lab& lab) {
  constexpr unsigned kJobs = 16;
  constexpr unsigned kBurst = 6;
  const unsigned fleets = lab.full() ? 200 : 20;
  double bursts = 0;
  double writing = 0;
  for (unsigned seed = 1; seed <= fleets; ++seed) {
    const std::string command = fleet(
        fmt::format("--write 0.4 --jobs {} --start random --cycles 500 --seed {}", kJobs, seed));
    const auto shares =
        boost::json::value_to<Numbers>(lab.result(command).at_pointer("/writers/time_shares"));
    bursts += std::accumulate(shares.begin() + std::min<std::ptrdiff_t>(kBurst, std::ssize(shares)),
                              shares.end(), 0.0) /
              fleets;
    writing += lab.number(command, "/writers/mean") / kJobs / fleets;
  }
  double independent = 1;
  double chance = std::pow(1 - writing, kJobs);
  for (unsigned writers = 0; writers < kBurst; ++writers) {
    independent -= chance;
    chance *= (kJobs - writers) / (writers + 1.0) * writing / (1 - writing);
  }
  return bursts / independent;
}

}  // namespace

Paper checkpoint_paper() {
  return {
      "checkpoint",
      "Anonymous sharing is pairwise phase-blind",
      {{"pair", "The last gap of two identical jobs over their first, under a cap", exactly(1),
        pair_gap_ratio},
       {"growth", "The growth in a cycle of the first gap of 8 overlapping jobs", exactly(7),
        [](Lab& lab) { return growths(lab).front(); }},
       {"volume", "The product of all seven gaps' growths", exactly(1),
        [](Lab& lab) {
          const Numbers all = growths(lab);
          return std::accumulate(all.begin(), all.end(), 1.0, std::multiplies());
        }},
       {"unstable", "The directions in which 8 jobs' synchrony is unstable", exactly(3),
        [](Lab& lab) {
          return static_cast<double>(
              std::ranges::count_if(growths(lab), [](double growth) { return growth > 1 + 1e-6; }));
        }},
       {"order", "The changes of firing order in a random fleet of 16", exactly(0),
        [](Lab& lab) {
          return lab.number(
              fleet(fmt::format("--write 0.4 --jobs 16 --start random --cycles {}", cycles(lab))),
              "/order_changes");
        }},
       {"stagger", "The most writers at once in a staggered fleet without jitter", exactly(1),
        [](Lab& lab) {
          return lab.number(
              fleet(fmt::format("--write 1 --jobs 8 --start staggered --cycles {}", cycles(lab))),
              "/writers/max");
        }},
       {"jitter", "How much longer a stagger lasts with half the jitter", about(4), lifetime_ratio,
        "The square law is a limit for small jitter, and a mean of random lifetimes has noise."},
       {"bursts", "Six writers of 16 at once, over the chance for independent phases", at_least(1),
        bursts_over_independent}}};
}

}  // namespace weft::repro
