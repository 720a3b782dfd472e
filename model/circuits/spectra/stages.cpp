#include "model/circuits/spectra/stages.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace weft::ocs {
namespace {

// The contract's cycles, beside those that depend on a size.
constexpr unsigned kRefineCycles = 19;
constexpr unsigned kPlaceCycles = 2;
constexpr unsigned kTryCycles = 6;

}  // namespace

void refine(Decomposition& parts, SpectraWork& work) {
  const unsigned ports = parts.residual.ports();
  for (auto slot = parts.slots.begin(); slot != parts.slots.end(); ++slot) {
    Units largest;
    for (unsigned row = 0; row < ports; ++row) {
      // Taking the largest from each entry leaves them all at 0.
      largest =
          std::max(largest, std::exchange(parts.residual.at(row, slot->permutation[row]), {}));
    }
    slot->duration += largest;
    const auto shorter = std::count_if(parts.slots.begin(), slot, [&](const UnitSlot& earlier) {
      return earlier.duration < slot->duration;
    });
    work.cycles += Cycles(kRefineCycles + shorter);
  }
}

UnitSchedule place(std::vector<UnitSlot> slots, unsigned switches, Units delta, SpectraWork& work) {
  std::ranges::stable_sort(slots, std::greater(), &UnitSlot::duration);
  UnitSchedule schedule(switches);
  std::vector<Units> loads(switches);
  for (UnitSlot& slot : slots) {
    const auto idlest = std::ranges::min_element(loads);
    *idlest += delta + slot.duration;
    schedule[idlest - loads.begin()].push_back(std::move(slot));
    work.cycles += Cycles(switches + kPlaceCycles);
  }
  return schedule;
}

void equalize(UnitSchedule& schedule, Units delta, unsigned most_slots, SpectraWork& work) {
  std::vector<Units> loads;
  for (const std::vector<UnitSlot>& slots : schedule) {
    loads.push_back(load_of(slots, delta));
  }
  for (;; ++work.splits) {
    const auto most = std::ranges::max_element(loads);
    const auto least = std::ranges::min_element(loads);
    std::vector<UnitSlot>& busiest = schedule[most - loads.begin()];
    std::vector<UnitSlot>& idlest = schedule[least - loads.begin()];
    work.cycles += Cycles(schedule.size() + kTryCycles + busiest.size());

    const Units gap = *most - *least;
    const Units amount(gap > delta ? (gap - delta).value() / 2 : 0);
    const auto longest = std::ranges::max_element(busiest, {}, &UnitSlot::duration);
    if (amount == Units() || longest->duration <= amount || idlest.size() >= most_slots) {
      return;
    }
    longest->duration -= amount;
    *most -= amount;
    idlest.push_back({amount, longest->permutation});
    *least += delta + amount;
  }
}

}  // namespace weft::ocs
