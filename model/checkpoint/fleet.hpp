// Jobs that compute, write a checkpoint to shared storage, and compute again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/checkpoint/fraction.hpp"
#include "model/core/journal.hpp"
#include "model/core/limits.hpp"

namespace weft::checkpoint {

inline constexpr Range<std::uint32_t> kJobsRange{1, 1'000'000};
inline constexpr Range<std::uint32_t> kCyclesRange{1, 1'000'000};
/// Jobs times cycles. Each takes 8 bytes.
inline constexpr std::uint64_t kMostReportedWrites = 100'000'000;

/// Work is counted in the time that it takes at full speed. All times are in one unit.
struct Fleet {
  /// Each job's compute work left at time 0.
  std::vector<Fraction> starts;

  // These three repeat in turn over the jobs: see `of_job`.
  std::vector<Fraction> compute;  ///< T, the work between two checkpoints.
  std::vector<Fraction> write;    ///< d, a checkpoint's volume.
  std::vector<Fraction> draw{1};  ///< p, the power at full speed. A job that waits draws none.

  /// f(1), f(2) and so on: what that many writers write together. The last holds from there on.
  std::vector<Fraction> throughput{1};
  /// C. With n jobs computing, each does so at min(1, C / (n p)).
  std::optional<Fraction> cap;
  /// The cap goes by the n of this long ago. Before time 0 every job was computing.
  Fraction lag;
  /// The standard deviation of the work between two checkpoints: see `jitter_steps`.
  Fraction jitter;
  /// A job computes while it writes. If its next checkpoint is due first, it waits for the write.
  bool asynchronous = false;

  /// All jobs run until each has started this many writes.
  std::uint32_t cycles = 20;
  std::uint64_t seed = 1;
  /// Is given each write as it ends.
  Journal* journal = nullptr;

  [[nodiscard]] std::uint32_t jobs() const { return static_cast<std::uint32_t>(starts.size()); }
};

template <typename Value>
const Value& of_job(const std::vector<Value>& values, std::uint32_t job) {
  return values.size() == 1 ? values.front() : values[job % values.size()];
}

/// From a list like `Fleet::throughput`. There is at least one writer.
template <typename Value>
const Value& for_writers(const std::vector<Value>& values, std::size_t writers) {
  return values[std::min(writers, values.size()) - 1];
}

/// Throws `BadInput`, which names the setting, unless the fleet is within the limits.
void validate(const Fleet& fleet);
/// The part of `validate` that can come before the jobs take memory.
void check_size(std::uint32_t jobs, std::uint32_t cycles);

enum class Launch : std::uint8_t {
  kTogether,   ///< All write at time 0.
  kStaggered,  ///< Job i of N has i/N of its cycle left, which is T + d/f(1), or T if asynchronous.
  kRandom,     ///< Each has a share of its T left, drawn evenly.
};

/// `Fleet::starts` for that many jobs of a fleet that is otherwise complete.
std::vector<Fraction> launch(const Fleet& fleet, std::uint32_t jobs, Launch how);

inline constexpr std::int32_t kJitterStepsInSigma = 1 << 16;
inline constexpr std::int32_t kMostSigmas = 6;

/// The work before a job's write number `cycle`, from 1 on, is T plus this many steps. It is close
/// to normal: the sum of twelve even draws, and so less than `kMostSigmas` from 0.
std::int32_t jitter_steps(std::uint64_t seed, std::uint32_t job, std::uint32_t cycle);

/// Jobs with the same draw compute at the same speed.
struct DrawGroups {
  explicit DrawGroups(const Fleet& fleet);

  std::vector<Fraction> draws;  ///< Of each group.
  /// For `of_job`.
  std::vector<std::uint32_t> groups;
};

}  // namespace weft::checkpoint
