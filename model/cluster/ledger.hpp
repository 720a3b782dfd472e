// Adds up where one rank's time goes.
#pragma once

#include <array>
#include <cstdint>

#include "model/core/units.hpp"
#include "model/workload/trace.hpp"

namespace weft::cluster {

/// An instant counts for the first of these that the rank is doing.
enum class Activity : std::uint8_t {
  kCompute,
  kCommunication,
  kWaiting,  ///< In a call, for another rank or for the group's earlier collective.
  kHost,
};

inline constexpr std::uint32_t kActivities = 4;

class Ledger {
 public:
  /// Times never go back.
  void begin(Activity activity, Picoseconds now, workload::Parallelism kind = {});
  void end(Activity activity, Picoseconds now, workload::Parallelism kind = {});

  [[nodiscard]] Picoseconds spent(Activity activity) const {
    return spent_[static_cast<std::size_t>(activity)];
  }
  /// Divides what was spent on communication.
  [[nodiscard]] Picoseconds exposed(workload::Parallelism kind) const {
    return exposed_[static_cast<std::size_t>(kind)];
  }
  /// The part of compute that hid communication.
  [[nodiscard]] Picoseconds overlapped() const { return overlapped_; }
  /// Of all activities. A rank is at one of them until it has finished.
  [[nodiscard]] Picoseconds total() const;

 private:
  void book(Picoseconds now);
  std::uint32_t& open(Activity activity) { return open_[static_cast<std::size_t>(activity)]; }

  std::array<std::uint32_t, kActivities> open_{};
  std::array<Picoseconds, kActivities> spent_;
  std::array<std::uint32_t, workload::kParallelismNames.size()> calls_{};
  std::array<Picoseconds, workload::kParallelismNames.size()> exposed_;
  Picoseconds overlapped_;
  Picoseconds booked_;
};

}  // namespace weft::cluster
