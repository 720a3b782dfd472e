#include "model/circuits/search/best.hpp"

#include <algorithm>
#include <utility>

#include "model/circuits/bounds.hpp"
#include "model/circuits/greedy.hpp"
#include "model/circuits/packing.hpp"
#include "model/circuits/search/anneal.hpp"
#include "model/circuits/spectra_steps.hpp"

namespace weft::ocs::search {
namespace {

// Work is counted in steps of about 10 ns, while the state fits in the cache. A place is one row of
// one slot.
constexpr std::uint64_t kBudget = 35'000'000;
constexpr std::uint64_t kRunPerPlace = 600;
constexpr std::uint64_t kLeastRunPerPlace = 150;
constexpr unsigned kMostVariations = 200;
constexpr unsigned kMostGreedySlots = 48;
constexpr std::uint64_t kGreedyWork = 40'000'000;

// The first pressure of a run, in units of what each slot wastes.
constexpr double kPressure = 10;
constexpr double kLastPressure = 5;

constexpr double kCloseEnough = 1.0001;

std::vector<Slot> slots_of(const Schedule& schedule) {
  std::vector<Slot> slots;
  for (const std::vector<Slot>& played : schedule) {
    slots.insert(slots.end(), played.begin(), played.end());
  }
  return slots;
}

/// Chooses how many slots there are, and on which switches. The annealer does the rest.
class Search {
 public:
  Search(const Problem& problem, const Progress& progress)
      : problem_(problem),
        progress_(progress),
        annealer_(problem, draws_),
        degree_(degree(problem.demand)),
        heaviest_line_(heaviest_line(problem.demand)) {
    const unsigned most_on_a_switch = (degree_ + problem.switches - 1) / problem.switches;
    bound_ = std::max(lower_bound(problem), problem.delta * most_on_a_switch);
    const std::uint64_t places = problem.demand.ports() * std::max(degree_, problem.switches);
    // Seven runs or more, unless each would be too short to gain anything.
    run_ = std::min(kRunPerPlace * places, kBudget / 7);
    run_ = std::clamp(kLeastRunPerPlace * places, run_, kBudget);
  }

  Schedule run() {
    const std::vector<Slot> slots = covering_slots(problem_.demand);
    shortest_ = wrap_around(slots, problem_.switches, problem_.delta);
    keep_if_shortest(longest_first(slots, problem_.switches, problem_.delta));
    start_from(slots);
    start_from_greedy_slots();
    add_slots_while_they_pay();
    for (unsigned tried = 0; tried < kMostVariations && may_run_within(75); ++tried) {
      anneal(chance(0.1) ? fresh_start() : variation());
    }
    if (may_run_within(100)) {
      const std::uint64_t work = std::min(kBudget - annealer_.work(), 10 * run_);
      keep_if_shortest(annealed(shortest_, kLastPressure, work));
    }
    return shortest_;
  }

 private:
  bool chance(double probability) { return draws_.uniform() < probability; }

  /// The time beyond the bound, on all switches together.
  [[nodiscard]] double gap(const Schedule& schedule) const {
    return (makespan_of(schedule, problem_.delta) - bound_) * problem_.switches;
  }

  /// How many more deltas would use up the gap.
  [[nodiscard]] unsigned room() const {
    const double most = 4.0 * problem_.demand.ports();
    const double time = std::max(gap(shortest_), 0.0);
    return static_cast<unsigned>(time >= most * problem_.delta ? most : time / problem_.delta);
  }

  /// The gap is partly deltas and idle switches, which shorter durations cannot win back.
  [[nodiscard]] double waste_per_slot() const {
    const std::vector<Slot> slots = slots_of(shortest_);
    const double lit = load_of(slots, 0.0);
    const double waste = std::clamp(lit - heaviest_line_, 0.3 * gap(shortest_), gap(shortest_));
    return std::min(waste, lit) / static_cast<double>(slots.size());
  }

  [[nodiscard]] bool may_run_within(unsigned percent_of_budget) const {
    return makespan_of(shortest_, problem_.delta) > bound_ * kCloseEnough &&
           annealer_.work() + run_ <= kBudget / 100 * percent_of_budget;
  }

  bool keep_if_shortest(const Schedule& schedule) {
    if (gap(schedule) >= gap(shortest_)) {
      return false;
    }
    shortest_ = schedule;
    return true;
  }

  Schedule annealed(Schedule start, double pressure, std::uint64_t work) {
    // A switch's first slot adds nothing to the makespan.
    for (std::vector<Slot>& played : start) {
      if (played.empty()) {
        played.push_back(empty_slot());
      }
    }
    if (progress_) {
      progress_(static_cast<double>(annealer_.work()) / kBudget);
    }
    return annealer_.run(start, pressure * waste_per_slot(), work);
  }

  bool anneal(const Schedule& start) { return keep_if_shortest(annealed(start, kPressure, run_)); }

  void start_from(const std::vector<Slot>& slots) {
    const auto try_start = [&](const Schedule& start) {
      if (may_run_within(100) && (anneal(start) || starts_.empty())) {
        starts_.push_back(start);
      }
    };
    try_start(longest_first(slots, problem_.switches, problem_.delta));
    // With many slots on each switch, a split gains nothing that the annealer cannot.
    if (degree_ < 7 * problem_.switches) {
      try_start(wrap_around(slots, problem_.switches, problem_.delta));
    }
  }

  /// Where a sparse demand is a sum of permutations of unlike weights, SPECTRA's matchings mix them
  /// up, and small moves cannot sort them out. The greedy choice finds them, at a delta that suits
  /// their weights.
  void start_from_greedy_slots() {
    if (degree_ <= kMostGreedySlots && may_run_within(75)) {
      const double delta = 0.4 * heaviest_line_ / degree_;
      std::vector<Slot> slots = greedy_slots(problem_.demand, delta, degree_, kGreedyWork).slots;
      slots.resize(degree_, empty_slot());
      start_from(slots);
    }
  }

  [[nodiscard]] Slot empty_slot() const {
    return {0, Permutation(problem_.demand.ports(), kNoOutput)};
  }

  /// Each goes to the idlest switch. Where slots are few it may be a part of the busiest one's
  /// longest. Otherwise it starts empty, and the entries that fall short move in.
  void add_slots(Schedule& schedule, unsigned count) {
    const auto load = [&](const auto& played) { return load_of(played, problem_.delta); };
    for (std::size_t slots = slots_of(schedule).size(); count > 0; --count, ++slots) {
      std::vector<Slot>& idlest = *std::ranges::min_element(schedule, {}, load);
      std::vector<Slot>& busiest = *std::ranges::max_element(schedule, {}, load);
      Slot added = empty_slot();
      if (slots < 2 * problem_.switches + 4 && !busiest.empty() && chance(0.5)) {
        Slot& longest = *std::ranges::max_element(busiest, {}, &Slot::duration);
        added = {longest.duration * draws_.uniform() / 2, longest.permutation};
        longest.duration -= added.duration;
      }
      idlest.push_back(std::move(added));
    }
  }

  /// Mostly a switch's shortest, and half the time from the switch with the most.
  void remove_slot(Schedule& schedule) {
    std::vector<Slot>* played = &schedule[draws_.below(schedule.size())];
    if (played->empty() || chance(0.5)) {
      played = &*std::ranges::max_element(schedule, {}, [](const auto& on) { return on.size(); });
    }
    played->erase(chance(0.7) ? std::ranges::min_element(*played, {}, &Slot::duration)
                              : played->begin() + draws_.below(played->size()));
  }

  /// In growing steps, until two in a row gain nothing.
  void add_slots_while_they_pay() {
    Schedule grown = shortest_;
    unsigned added = 0;
    for (unsigned misses = 0; misses < 2 && room() > 0 && may_run_within(75);) {
      const unsigned step = std::max(1U, std::min(room() / 5, std::max(degree_ / 12, added)));
      add_slots(grown, step);
      added += step;
      grown = annealed(grown, kPressure, run_);
      misses = keep_if_shortest(grown) ? 0 : misses + 1;
    }
  }

  [[nodiscard]] unsigned few_slots() const { return std::min(room() * 3 / 10, 8U); }

  Schedule fresh_start() {
    Schedule start = starts_[draws_.below(starts_.size())];
    add_slots(start, draws_.below(few_slots() + 2));
    return start;
  }

  /// The shortest schedule with a slot removed, replaced or added, or packed anew, or as it is.
  Schedule variation() {
    Schedule varied = shortest_;
    if (slots_of(varied).size() > std::max(degree_, problem_.switches) && chance(0.5)) {
      remove_slot(varied);
      add_slots(varied, draws_.below(2));
    } else if (room() > 0 && chance(0.8)) {
      add_slots(varied, 1 + draws_.below(few_slots() + 1));
    } else if (chance(0.3)) {
      varied = wrap_around(slots_of(varied), problem_.switches, problem_.delta);
    }
    return varied;
  }

  const Problem& problem_;
  const Progress& progress_;
  Draws draws_{1, 0};
  Annealer annealer_;
  unsigned degree_;
  double heaviest_line_;
  double bound_ = 0;
  std::uint64_t run_ = 0;         ///< The work of one annealing run.
  std::vector<Schedule> starts_;  ///< Those that led to the shortest schedule of their time.
  Schedule shortest_;
};

}  // namespace

Schedule best(const Problem& problem, const Progress& progress) {
  return Search(problem, progress).run();
}

}  // namespace weft::ocs::search
