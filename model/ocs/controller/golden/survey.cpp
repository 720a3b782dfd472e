#include "model/ocs/controller/golden/survey.hpp"

#include <algorithm>
#include <cstdint>

namespace weft::ocs::controller::golden {

Survey::Survey(const Config& config)
    : largest_entry_((std::uint64_t{1} << config.demand_bits) - 1) {}

void Survey::begin(const Settings& settings, const Matrix<Units>& promises) {
  unit_ = Bytes(std::uint64_t{1} << settings.unit_shift);
  worth_more_circuits_ = (settings.scheduler.setup.delta + settings.guard) * 4;
  entries_ = promises.ports() != 0 ? promises : Matrix<Units>(settings.ports);
  called_ = false;
}

void Survey::take(Pair pair, Bytes backlog, bool held) {
  Units& entry = entries_.at(pair.input, pair.destination);
  const Units queued((backlog + unit_ - Bytes(1)) / unit_);
  const Units need = queued - std::min(queued, entry);
  entry = std::min(need, largest_entry_);
  called_ = called_ || need > (held ? worth_more_circuits_ : Units());
}

}  // namespace weft::ocs::controller::golden
