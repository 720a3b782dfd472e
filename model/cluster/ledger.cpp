#include "model/cluster/ledger.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft::cluster {

void Ledger::begin(Activity activity, Picoseconds now, workload::Parallelism kind) {
  book(now);
  ++open(activity);
  calls_[static_cast<std::size_t>(kind)] += activity == Activity::kCommunication ? 1 : 0;
}

void Ledger::end(Activity activity, Picoseconds now, workload::Parallelism kind) {
  book(now);
  --open(activity);
  calls_[static_cast<std::size_t>(kind)] -= activity == Activity::kCommunication ? 1 : 0;
}

Picoseconds Ledger::total() const {
  return std::accumulate(spent_.begin(), spent_.end(), Picoseconds(0));
}

void Ledger::book(Picoseconds now) {
  const Picoseconds passed = now - std::exchange(booked_, now);
  const auto is_open = [](std::uint32_t count) { return count > 0; };
  if (const auto* first = std::ranges::find_if(open_, is_open); first != open_.end()) {
    spent_[first - open_.begin()] += passed;
  }
  if (const auto* first = std::ranges::find_if(calls_, is_open); first != calls_.end()) {
    (open(Activity::kCompute) > 0 ? overlapped_ : exposed_[first - calls_.begin()]) += passed;
  }
}

}  // namespace weft::cluster
