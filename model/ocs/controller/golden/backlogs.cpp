#include "model/ocs/controller/golden/backlogs.hpp"

#include <algorithm>
#include <utility>

#include "model/ocs/controller_registers.hpp"

namespace weft::ocs::controller::golden {

Backlogs::Backlogs(const Config& config)
    : most_((std::uint64_t{1} << config.count_bits) - 1), bytes_(config.ports) {}

std::uint32_t Backlogs::step(Cycle now, std::span<const Event> events, const InputSet& ready,
                             unsigned ports) {
  std::uint32_t errors = 0;
  for (unsigned input = 0; input < events.size(); ++input) {
    if (events[input].valid && ready[input]) {
      errors |= count(input, events[input], ports);
    }
  }
  return std::exchange(unreported_[now.value() % kEventToReport], errors);
}

std::uint32_t Backlogs::count(unsigned input, const Event& event, unsigned ports) {
  if (input >= ports || event.destination >= ports) {
    return reg::errors::kBadEvent.mask();
  }
  Bytes& backlog = bytes_.at(input, event.destination);
  const Bytes counted = std::min(event.bytes, event.dequeue ? backlog : most_ - backlog);
  backlog = event.dequeue ? backlog - counted : backlog + counted;
  return (event.dequeue ? reg::errors::kUnderflow : reg::errors::kSaturated)
      .put(counted != event.bytes);
}

}  // namespace weft::ocs::controller::golden
