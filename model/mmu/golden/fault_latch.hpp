// Fault reports on their way from the stations, and the one that is latched.
#pragma once

#include <cstdint>
#include <deque>

#include "model/mmu/port.hpp"

namespace weft::mmu::golden {

class FaultLatch {
 public:
  struct Report {
    Cycle cycle;
    unsigned station = 0;
    Request request;
    Status status = Status::kOk;
  };

  /// Reports are added in the order of their cycles.
  void add(const Report& report) { pending_.push_back(report); }
  void clear() { valid_ = false; }

  /// Comes after this cycle's `clear`, if there is one. Returns the number of reports.
  std::uint64_t step(Cycle now) {
    const bool open = !valid_;
    std::uint64_t reports = 0;
    for (; next_event() == now; pending_.pop_front(), ++reports) {
      if (open && (reports == 0 || pending_.front().station < latched_.station)) {
        latched_ = pending_.front();
        valid_ = true;
      }
    }
    return reports;
  }

  [[nodiscard]] Cycle next_event() const {
    return pending_.empty() ? kNever : pending_.front().cycle;
  }
  [[nodiscard]] bool valid() const { return valid_; }
  [[nodiscard]] const Report& latched() const { return latched_; }

 private:
  std::deque<Report> pending_;
  Report latched_;
  bool valid_ = false;
};

}  // namespace weft::mmu::golden
