// A model's work as a graph for each stage of its pipeline, and the workloads that come of those.
#pragma once

#include "model/workload/traced.hpp"
#include "model/workload/transformer/recipes.hpp"

namespace weft::workload {

/// In their traces a call's `group` is its `Circle`, its `size` the larger of its input and output,
/// and its `peer` a stage.
struct Stages {
  /// So many GPUs of a stage, so far apart.
  struct Members {
    std::uint32_t count = 1;
    std::uint32_t stride = 1;
  };

  Stages(const Layout& layout, std::uint32_t gpus);

  [[nodiscard]] Members members(Circle circle) const {
    return circles.at(static_cast<std::size_t>(circle));
  }

  std::uint32_t gpus_in_each;
  std::array<Members, kCircles> circles;
  std::vector<Trace> traces;
  /// If the routing is uneven: the share of its tokens that each GPU of ep has for each.
  std::vector<double> routing;
};

/// Of a call that is a collective.
collective::Collective collective_of(Operation operation);

/// What one GPU sends for each kind of parallelism, on average, by nccl-tests' rules.
std::array<double, kParallelismNames.size()> bytes_by_kind(const Stages& stages);

/// Each stage's GPUs move in step. With `library_chooses` a machine's library picks the algorithms.
Workload folded(Stages stages, Alignment alignment, bool library_chooses = true);

/// A trace for each GPU. Throws `BadInput` if they would be past a replay's limits.
std::vector<Trace> for_each_gpu(const Stages& stages);

/// Writes one stage's graph. Its work runs in order, and a call runs beside it until it is awaited.
class StageWriter {
 public:
  /// Durations become whole multiples of `grain`. The GPU takes `slowness` times as long.
  StageWriter(const Stages& stages, Picoseconds grain, double slowness = 1);

  void work(double picoseconds) { pending_ += picoseconds * slowness_; }
  void play(const Recipe& recipe);
  /// Nothing, if the circle is of one GPU.
  std::optional<std::uint32_t> start(Circle circle, Operation operation, double bytes);
  std::uint32_t send(std::uint32_t stage, double bytes, std::uint64_t tag);
  void receive(std::uint32_t stage, double bytes, std::uint64_t tag);
  void await(std::optional<std::uint32_t> node);
  /// What has been written so far is of this pass, and all since the last is one span in the
  /// journal.
  void end(Pass pass);

  Trace take() { return std::move(trace_); }

 private:
  void flush();
  std::uint32_t add(TraceNode node, std::string_view name, std::span<const std::uint32_t> after);
  std::uint32_t add(const Call& call, std::string_view name, std::span<const std::uint32_t> after);

  const Stages& stages_;
  Picoseconds grain_;
  double slowness_;
  Trace trace_;
  std::vector<std::uint32_t> tail_;  ///< What the next work waits for.
  double pending_ = 0;
};

}  // namespace weft::workload
