#include "model/cluster/ledger.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft::cluster {

void Ledger::begin(Activity activity, Picoseconds now) {
  book(now);
  ++open(activity);
}

void Ledger::end(Activity activity, Picoseconds now) {
  book(now);
  --open(activity);
}

Picoseconds Ledger::total() const {
  return std::accumulate(spent_.begin(), spent_.end(), Picoseconds(0));
}

void Ledger::book(Picoseconds now) {
  const Picoseconds passed = now - std::exchange(booked_, now);
  const auto* first = std::ranges::find_if(open_, [](std::uint32_t count) { return count > 0; });
  if (first != open_.end()) {
    spent_[first - open_.begin()] += passed;
  }
  if (open(Activity::kCompute) > 0 && open(Activity::kCommunication) > 0) {
    overlapped_ += passed;
  }
}

}  // namespace weft::cluster
