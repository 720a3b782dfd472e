#include "model/transport/store/racks.hpp"

#include <algorithm>
#include <bit>

namespace weft::store {
namespace {

constexpr unsigned kWordBits = 64;

constexpr std::uint64_t bit_of(unsigned gpu) { return std::uint64_t{1} << gpu % kWordBits; }

}  // namespace

Racks::Racks(const RackSettings& settings, unsigned stations, std::span<const Gpu> gpus,
             const MakeNetwork& make_network, Kernel& kernel)
    : period_(settings.period()),
      timeline_(kernel.blocks()),
      network_(make_network([this](Burst& burst) {
        receivers_[burst.destination]->expect(burst);
        wake(burst.destination, burst.arrives);
      })),
      wakes_(gpus.size(), kNever),
      awake_((gpus.size() + kWordBits - 1) / kWordBits) {
  const Receiver::Surroundings surroundings{settings, static_cast<unsigned>(gpus.size()), stations,
                                            *network_, round_trips_};
  for (unsigned gpu = 0; gpu < gpus.size(); ++gpu) {
    receivers_.push_back(std::make_unique<Receiver>(
        gpu, *gpus[gpu].block, *gpus[gpu].memory, surroundings,
        Attachment::Owner{.wake = [this, gpu, &kernel] { wake(gpu, kernel.now()); },
                          .advance = [&kernel] { kernel.run_next_instant(); }}));
    wake(gpu, Picoseconds(0));
  }
  kernel.attach_late(*this);
}

Picoseconds Racks::run_until(Picoseconds time) {
  if (next_time() == time) {
    timeline_.advance_to(time);
    step_blocks(first_wake_);
  } else {
    first_unstepped_ = Cycle(time / period_ + 1);
  }
  return time;
}

void Racks::wake(unsigned gpu, Picoseconds time) {
  const Cycle cycle = std::max(cycle_at(time, period_), first_unstepped_);
  wakes_[gpu] = std::min(wakes_[gpu], cycle);
  awake_[gpu / kWordBits] |= bit_of(gpu);
  first_wake_ = std::min(first_wake_, cycle);
}

void Racks::step_blocks(Cycle now) {
  Cycle first = kNever;
  for (unsigned word = 0; word < awake_.size(); ++word) {
    for (std::uint64_t left = awake_[word]; left != 0; left &= left - 1) {
      const unsigned gpu = word * kWordBits + std::countr_zero(left);
      if (wakes_[gpu] == now) {
        wakes_[gpu] = receivers_[gpu]->step(now);
      }
      if (wakes_[gpu] == kNever) {
        awake_[word] &= ~bit_of(gpu);
      }
      first = std::min(first, wakes_[gpu]);
    }
  }
  first_wake_ = first;
  first_unstepped_ = now + Cycles(1);
}

}  // namespace weft::store
