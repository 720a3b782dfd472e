#include "model/ocs/controller/golden/survey.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace weft::ocs::controller::golden {

Survey::Survey(const Config& config)
    : largest_entry_((std::uint64_t{1} << config.demand_bits) - 1) {}

void Survey::begin(const Settings& settings, const Matrix<Units>& promises) {
  unit_ = Bytes(std::uint64_t{1} << settings.unit_shift);
  const Units dark = settings.scheduler.setup.delta + settings.guard;
  worth_more_circuits_ = dark * 4;
  full_ = timer_ == Units();
  left_out_ = Units(full_ ? 0 : dark.value() / 4);
  entries_ = promises.ports() != 0 ? promises : Matrix<Units>(settings.ports);
  called_ = false;
}

void Survey::take(Pair pair, Bytes backlog, bool held) {
  Units& entry = entries_.at(pair.input, pair.destination);
  const Units queued((backlog + unit_ - Bytes(1)) / unit_);
  const Units need = queued > entry + left_out_ ? queued - entry : Units();
  entry = std::min(need, largest_entry_);
  called_ = called_ || need > (held ? worth_more_circuits_ : Units());
}

void Survey::feed(Units patience) {
  if (full_) {
    next_timer_ = patience;
  }
}

void Survey::count(Units ticks) {
  timer_ = std::exchange(next_timer_, std::nullopt).value_or(timer_ - std::min(timer_, ticks));
}

}  // namespace weft::ocs::controller::golden
