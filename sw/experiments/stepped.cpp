#include "sw/experiments/stepped.hpp"

#include <algorithm>
#include <stdexcept>

#include "model/collective/checker.hpp"

namespace weft::experiments {
namespace {

constexpr std::uint64_t kMostMovesProved = 1'250'000;

bool is_trivance(const Timed& timed) {
  return timed.algorithm == torus::Algorithm::kTrivanceLatency ||
         timed.algorithm == torus::Algorithm::kTrivanceBandwidth;
}

template <typename Predicate>
Timed fastest_of(std::vector<Timed> forms, Predicate counts) {
  std::erase_if(forms, [&](const Timed& timed) { return !counts(timed); });
  if (forms.empty()) {
    throw std::logic_error("a comparison needs Trivance and a rival");
  }
  return std::ranges::min(forms, {}, &Timed::time);
}

}  // namespace

SteppedResult run_steps(const torus::Candidate& candidate, Bytes size,
                        const torus::StepSettings& settings, Journal* journal) {
  return {{candidate.algorithm, candidate.form, candidate.model.time(size, settings, journal)},
          candidate.model.busiest_link_bytes(size)};
}

bool prove_if_small(const torus::Plan& plan) {
  const std::optional<std::uint64_t> moves = plan.chunk_moves();
  if (!moves || *moves > kMostMovesProved) {
    return false;
  }
  collective::check(*plan.program());
  return true;
}

std::vector<Timed> Comparison::algorithms() const {
  std::vector<Timed> best;
  for (const Timed& timed : forms) {
    if (best.empty() || best.back().algorithm != timed.algorithm) {
      best.push_back(timed);
    } else if (timed.time < best.back().time) {
      best.back() = timed;
    }
  }
  return best;
}

Timed Comparison::winner() const {
  return fastest_of(forms, [](const Timed& /*any*/) { return true; });
}

Timed Comparison::best_trivance() const { return fastest_of(forms, is_trivance); }

Timed Comparison::best_rival() const {
  return fastest_of(forms, [](const Timed& timed) { return !is_trivance(timed); });
}

double Comparison::trivance_gain() const {
  const torus::Nanoseconds trivance = best_trivance().time;
  return trivance.count() == 0 ? 0 : best_rival().time / trivance - 1;
}

std::optional<double> Comparison::gain_over_unmirrored() const {
  Comparison rest = *this;
  std::erase_if(rest.forms, [](const Timed& timed) {
    return is_mirrored(timed.form) && (timed.algorithm == torus::Algorithm::kBruckLatency ||
                                       timed.algorithm == torus::Algorithm::kBruckBandwidth ||
                                       timed.algorithm == torus::Algorithm::kSwingLatency);
  });
  if (rest.algorithms().size() < algorithms().size()) {
    return std::nullopt;
  }
  return rest.trivance_gain();
}

}  // namespace weft::experiments
