#include "model/circuits/greedy.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "model/circuits/matcher.hpp"

namespace weft::ocs {
namespace {

constexpr unsigned kMostDurationsTried = 6;

class Greedy {
 public:
  Greedy(const Demand& demand, double delta)
      : residual_(demand), capped_(residual_.ports()), delta_(delta), matcher_(residual_.ports()) {}

  GreedySlots run(std::size_t most_slots, std::uint64_t most_work, const Progress& progress) {
    std::vector<Slot> slots;
    const double wanted = entries_left();
    while (slots.size() < most_slots && work_ + matcher_.work() < most_work && choose()) {
      for (unsigned input = 0; input < residual_.ports(); ++input) {
        double& left = residual_.at(input, chosen_.permutation[input]);
        left = std::max(left - chosen_.duration, 0.0);
      }
      slots.push_back(std::move(chosen_));
      if (progress) {  // Whichever of its three ends is nearest.
        progress(std::max({1 - entries_left() / wanted,
                           static_cast<double>(slots.size()) / static_cast<double>(most_slots),
                           std::min(1.0, static_cast<double>(work_ + matcher_.work()) /
                                             static_cast<double>(most_work))}));
      }
    }
    return {std::move(slots), residual_};
  }

 private:
  struct Candidate {
    double duration;
    double most_rate;  ///< If every row, or every column, had its largest entry.
  };

  [[nodiscard]] double entries_left() const {
    return static_cast<double>(
        std::ranges::count_if(residual_.entries(), [](double entry) { return entry > 0; }));
  }

  /// Durations in steps of a quarter, from the most promising.
  std::vector<Candidate> candidates() {
    const unsigned ports = residual_.ports();
    std::vector<double> of_row(ports);
    std::vector<double> of_column(ports);
    for (unsigned input = 0; input < ports; ++input) {
      for (unsigned output = 0; output < ports; ++output) {
        of_row[input] = std::max(of_row[input], residual_.at(input, output));
        of_column[output] = std::max(of_column[output], residual_.at(input, output));
      }
    }
    work_ += residual_.entries().size();
    std::vector<Candidate> found;
    for (auto length = static_cast<std::uint64_t>(std::ranges::max(of_row)); length > 0;
         length = length * 3 / 4) {
      const auto duration = static_cast<double>(length);
      const auto add = [duration](double sum, double entry) {
        return sum + std::min(entry, duration);
      };
      const double most = std::min(std::accumulate(of_row.begin(), of_row.end(), 0.0, add),
                                   std::accumulate(of_column.begin(), of_column.end(), 0.0, add));
      found.push_back({duration, most / (duration + delta_)});
    }
    std::ranges::stable_sort(found, std::greater(), &Candidate::most_rate);
    return found;
  }

  /// Finds the best permutation for this duration, and then the best duration for that permutation.
  void try_duration(double duration) {
    std::ranges::transform(residual_.entries(), capped_.entries().begin(),
                           [duration](double entry) { return std::min(entry, duration); });
    work_ += residual_.entries().size();
    const Permutation permutation = matcher_.heaviest(capped_);
    std::vector<double> entries;
    entries.reserve(residual_.ports());
    for (unsigned input = 0; input < residual_.ports(); ++input) {
      entries.push_back(residual_.at(input, permutation[input]));
    }
    std::ranges::sort(entries);
    double finished = 0;
    auto unfinished = static_cast<double>(entries.size());
    for (const double entry : entries) {
      const double served = finished + entry * unfinished;
      if (entry > 0 && served / (entry + delta_) >= rate_) {
        rate_ = served / (entry + delta_);
        chosen_ = {entry, permutation};
      }
      finished += entry;
      --unfinished;
    }
  }

  /// False once all is served.
  bool choose() {
    rate_ = 0;
    unsigned tried = 0;
    for (const Candidate& candidate : candidates()) {
      if (candidate.most_rate <= rate_ || tried++ == kMostDurationsTried) {
        break;
      }
      try_duration(candidate.duration);
    }
    if (rate_ == 0) {
      return false;
    }
    try_duration(chosen_.duration);
    return true;
  }

  Demand residual_;
  Demand capped_;
  double delta_;
  Matcher matcher_;
  Slot chosen_;
  double rate_ = 0;  ///< What `chosen_` serves, over its duration and delta.
  std::uint64_t work_ = 0;
};

}  // namespace

GreedySlots greedy_slots(const Demand& demand, double delta, std::size_t most_slots,
                         std::uint64_t most_work, const Progress& progress) {
  return Greedy(demand, delta).run(most_slots, most_work, progress);
}

}  // namespace weft::ocs
