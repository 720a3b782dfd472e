#include <utility>

#include "model/circuits/baselines.hpp"
#include "model/circuits/greedy.hpp"
#include "model/circuits/spectra_steps.hpp"

namespace weft::ocs {

Schedule eclipse(const Problem& problem, const Progress& progress) {
  // With a small delta the greedy choice can take a slot for every entry. Past either limit SPECTRA
  // decomposes what is left.
  constexpr std::size_t kMostSlots = 2048;
  constexpr std::uint64_t kMostWork = 3'000'000'000;

  GreedySlots greedy = greedy_slots(problem.demand, problem.delta, kMostSlots, kMostWork, progress);
  for (Slot& slot : covering_slots(greedy.unserved)) {
    greedy.slots.push_back(std::move(slot));
  }
  return equalized(greedy.slots, problem.switches, problem.delta);
}

}  // namespace weft::ocs
