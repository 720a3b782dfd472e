#include "model/ocs/golden/loader.hpp"

#include <algorithm>

#include "model/ocs/registers.hpp"

namespace weft::ocs::golden {

std::uint32_t replay_refusals(const Config& config, const Setup& setup) {
  return reg::status::kOverflow.put(setup.delta.value() >> config.demand_bits != 0) |
         reg::status::kBadTable.put(setup.table >= config.schedules);
}

void Loader::begin() {
  rows_ = columns_ = largest_ = 0;
  entries_.clear();
}

void Loader::add_row(std::span<const std::uint32_t> row) {
  for (unsigned column = columns_; column < row.size(); ++column) {
    columns_ = row[column] != 0 ? column + 1 : columns_;
  }
  largest_ = std::max(largest_, std::ranges::max(row));
  if (++rows_ <= config_.ports) {
    entries_.insert(entries_.end(), row.begin(), row.end());
  }
}

std::uint32_t Loader::refusals(const Setup& setup) const {
  using namespace reg::status;
  return replay_refusals(config_, setup) | kOverflow.put(largest_ >> config_.demand_bits != 0) |
         kBadShape.put(rows_ > config_.ports || columns_ > rows_) |
         kBadSwitches.put(setup.switches == 0 || setup.switches > config_.switches);
}

UnitProblem Loader::problem(const Setup& setup) const {
  UnitProblem problem{Matrix<Units>(static_cast<unsigned>(rows_)), setup.switches, setup.delta};
  for (unsigned row = 0; row < rows_; ++row) {
    for (unsigned column = 0; column < columns_; ++column) {
      problem.demand.at(row, column) = Units(entries_[row * config_.ports + column]);
    }
  }
  return problem;
}

}  // namespace weft::ocs::golden
