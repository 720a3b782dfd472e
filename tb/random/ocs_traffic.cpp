#include "tb/random/ocs_traffic.hpp"

#include <algorithm>
#include <bit>

#include "tb/random/ocs_matrices.hpp"

namespace weft::tb {
namespace {

constexpr unsigned kCyclesPerPortAndRound = 16;

}  // namespace

void OcsTraffic::new_phase(Cycles affordable) {
  phase_ = {
      .affordable = affordable,
      .start_permille = rng_.one_of({1000U, 1000U, 1000U, 50U, 5U}),
      .row_percent = rng_.one_of({100U, 100U, 70U, 15U}),
      .fault_percent = rng_.one_of({0U, 0U, 10U, 60U}),
      .repeat_percent = rng_.one_of({0U, 0U, 30U, 80U}),
      .ready_percent = rng_.one_of({100U, 100U, 100U, 50U, 20U, 5U}),
      .ticks = rng_.one_of(
          {Ticks::kNone, Ticks::kOne, Ticks::kAny, Ticks::kAny, Ticks::kLargest, Ticks::kAimed}),
      .tick_percent = rng_.one_of({100U, 100U, 50U, 15U, 2U}),
      .tick_period = rng_.one_of({1U, 1U, 1U, 2U, 7U}),
      .link_percent = rng_.one_of({100U, 30U, 3U}),
  };
}

void OcsTraffic::wind_down() { phase_ = {.link_percent = phase_.link_percent}; }

void OcsTraffic::reset() {
  rows_.clear();
  offering_ = false;
}

void OcsTraffic::drive(const ocs::Outputs& out, ocs::Inputs& in) {
  drive_demand(out, in);
  in.schedule_ready = rng_.percent(phase_.ready_percent);
  divider_ = (divider_ + 1) % phase_.tick_period;
  in.ticks = ocs::Units(divider_ == 0 && rng_.percent(phase_.tick_percent) ? draw_ticks(out) : 0);
  for (std::vector<std::uint32_t>& words : in.links) {
    if (rng_.percent(phase_.link_percent)) {
      std::ranges::generate(words, [this] { return rng_.word() >> (32 - config_.link_bits); });
    }
  }
}

void OcsTraffic::drive_demand(const ocs::Outputs& out, ocs::Inputs& in) {
  if (rows_.empty() && rng_.below(1000) < phase_.start_permille) {
    queue_matrix();
  }
  if (!offering_) {
    offering_ = !rows_.empty() && rng_.percent(phase_.row_percent);
    if (offering_) {
      in.demand_row = rows_.front();
      in.demand_last = rows_.size() == 1;
    } else {
      rng_.among(in.demand_row) = rng_.word();
      in.demand_last = rng_.percent(50);
    }
  }
  in.demand_valid = offering_;
  if (offering_ && out.demand_ready) {
    offering_ = false;
    rows_.pop_front();
  }
}

ocs::Matrix<ocs::Units> OcsTraffic::draw_matrix() {
  while (true) {
    const unsigned few = std::min(config_.ports, rng_.magnitude(std::bit_width(config_.ports)));
    const unsigned ports = rng_.one_of({few, few, rng_.between(1, config_.ports), config_.ports});
    const MatrixKind kind = rng_.percent(10) ? MatrixKind::kChain : rng_.among(kMatrixKinds);
    ocs::Matrix<ocs::Units> matrix = random_matrix(rng_, kind, ports, config_.demand_bits);
    if (Cycles(kCyclesPerPortAndRound) * ports * degree_of(matrix) <= phase_.affordable) {
      return matrix;
    }
  }
}

/// The last matrix again, or with its last port left out, or with one more that talks to itself.
/// Its circuits are then mostly those that are lit.
ocs::Matrix<ocs::Units> OcsTraffic::vary_matrix() {
  const unsigned before = matrix_.ports();
  const unsigned ports =
      std::clamp(rng_.one_of({before, before, before - 1, before + 1}), 1U, config_.ports);
  ocs::Matrix<ocs::Units> varied(ports);
  for (unsigned row = 0; row < ports; ++row) {
    for (unsigned column = 0; column < ports; ++column) {
      varied.at(row, column) = std::max(row, column) < before ? matrix_.at(row, column)
                                                              : ocs::Units(row == column ? 1 : 0);
    }
  }
  return varied;
}

void OcsTraffic::queue_matrix() {
  const bool repeats = matrix_.ports() != 0 && rng_.percent(phase_.repeat_percent);
  matrix_ = repeats ? vary_matrix() : draw_matrix();
  most_ports_ = std::max(most_ports_, matrix_.ports());
  for (unsigned row = 0; row < matrix_.ports(); ++row) {
    std::vector<std::uint32_t>& words = rows_.emplace_back(config_.ports);
    for (unsigned column = 0; column < matrix_.ports(); ++column) {
      words[column] = static_cast<std::uint32_t>(matrix_.at(row, column).value());
    }
  }
  while (rng_.percent(phase_.fault_percent)) {
    spoil_matrix();
  }
}

void OcsTraffic::spoil_matrix() {
  const auto ports = static_cast<unsigned>(rows_.size());
  std::vector<std::uint32_t>& row = rows_[rng_.one_of({0U, ports - 1, rng_.below(ports)})];
  const unsigned fault = rng_.below(5);
  if (fault < 2) {
    const unsigned bit = rng_.one_of({config_.demand_bits, rng_.between(config_.demand_bits, 31)});
    rng_.among(row) |= 1U << bit;
  } else if (fault < 4 && ports < config_.ports) {
    const unsigned column = rng_.one_of({ports, rng_.between(ports, config_.ports - 1)});
    row[column] = 1U << rng_.below(config_.demand_bits);
  } else {
    // Up to where a counter of rows that does not saturate would wrap.
    const unsigned wrap = 2 * std::bit_ceil(config_.ports);
    const unsigned rows = rng_.one_of({config_.ports + 1, config_.ports + 1, wrap + ports});
    rows_.resize(std::max(ports, rows), std::vector<std::uint32_t>(config_.ports));
  }
}

unsigned OcsTraffic::draw_ticks(const ocs::Outputs& out) {
  const unsigned largest = (1U << config_.demand_bits) - 1;
  switch (phase_.ticks) {
    case Ticks::kNone:
      return 0;
    case Ticks::kOne:
      return 1;
    case Ticks::kAny:
      return std::min(largest, rng_.magnitude(config_.demand_bits));
    case Ticks::kLargest:
      return largest;
    case Ticks::kAimed:
      break;
  }
  // One short of a spell's end, at it, or one beyond.
  const auto remaining = static_cast<unsigned>(rng_.among(out.switches).remaining.value());
  return std::min(largest, std::max(remaining + rng_.below(3), 1U) - 1);
}

}  // namespace weft::tb
