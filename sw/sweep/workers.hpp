// Runs points side by side, each in a process of its own, so that one that crashes stops no other.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sw/sweep/grid.hpp"

namespace weft::sweep {

struct Outcome {
  bool failed = false;
  std::string text;  ///< The run's JSON, or why it failed.
};

/// The arguments with which this same program runs a point.
using ArgumentsOf = std::function<std::vector<std::string>(Point)>;

class Worker {
 public:
  virtual ~Worker() = default;

  /// It has no point at the moment.
  virtual void start(Point point) = 0;
  /// Gives the outcome once, when there is one. It never waits for the point.
  virtual std::optional<Outcome> poll() = 0;
};

using Workers = std::vector<std::unique_ptr<Worker>>;

/// On this machine. Its process ends with this one.
std::unique_ptr<Worker> make_local_worker(ArgumentsOf arguments_of);

/// Those that this process may run on, which a batch system may have limited.
unsigned usable_cores();

struct Finished {
  Point point = 0;
  Outcome outcome;
  unsigned worker = 0;
  double from_seconds = 0;  ///< Since the first point started.
  double to_seconds = 0;
};

/// Gives the next point to whichever worker is free, until all are finished.
void run_points(std::span<const Point> points, const Workers& workers,
                const std::function<void(const Finished&)>& on_finished);

}  // namespace weft::sweep
