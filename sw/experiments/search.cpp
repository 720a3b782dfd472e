// Guesses the time of every layout that fits, and simulates the most promising.

#include <fmt/format.h>

#include <map>

#include "sw/experiments/plan.hpp"
#include "sw/experiments/train.hpp"

namespace weft::experiments {
namespace {

using workload::Layout;

/// So many are simulated, and more while they are within `kNear` of the best by their guess.
constexpr std::size_t kLeastSimulated = 10;
constexpr double kNear = 1.1;
/// Of all those together: about half a minute. The first two always run.
constexpr double kMostNodesSimulated = 25e6;

constexpr std::uint32_t kMostInterleaved = 8;
constexpr std::uint32_t kLargestMicroBatch = 4;
/// A sequence is not cut into parts of fewer tokens.
constexpr std::uint32_t kShortestContext = 4096;

struct Guess {
  double time = 0;
  double nodes = 0;
  Layout layout;
};

class Searcher {
 public:
  Searcher(const ModelRun& run, const std::function<bool(std::string_view)>& is_fixed)
      : run_(run), is_fixed_(is_fixed), tuner_(*run.setup.library, wires_of(run.setup)) {}

  /// The best for each way to divide the GPUs, best first.
  std::vector<Guess> guess_all() {
    Layout layout = run_.layout;
    const std::uint32_t gpus = run_.gpus;
    using workload::divisors;
    std::vector<Guess> all;
    vary(layout.tp, "tp", divisors(gpus, gpus_per_rack()), [&] {
      layout.sequence_parallel =
          is_fixed_("sequence_parallel") ? layout.sequence_parallel : layout.tp > 1;
      vary(layout.pp, "pp", divisors(gpus, run_.model.layers()), [&] {
        vary(layout.cp, "cp", divisors(gpus, std::max(1U, *layout.sequence / kShortestContext)),
             [&] {
               vary(layout.ep, "ep", divisors(std::max(1U, run_.model.experts)), [&] {
                 if (std::optional<Guess> best = best_schedule(layout)) {
                   all.push_back(std::move(*best));
                 }
               });
             });
      });
    });
    std::ranges::stable_sort(all, {}, &Guess::time);
    return all;
  }

  std::uint64_t fitting = 0;
  std::optional<std::pair<double, Layout>> smallest;

 private:
  template <typename Value, typename Visit>
  void vary(Value& member, std::string_view setting, const std::vector<Value>& values,
            Visit visit) {
    for (const Value value : is_fixed_(setting) ? std::vector{member} : values) {
      member = value;
      visit();
    }
  }

  [[nodiscard]] std::uint32_t gpus_per_rack() const {
    return run_.setup.on_fabric ? run_.setup.cluster.pod.gpus_per_rack : run_.gpus;
  }

  std::optional<Guess> best_schedule(Layout layout) {
    using enum workload::Recompute;
    std::vector<std::uint32_t> chunks;
    for (std::uint32_t count = 1; count <= kMostInterleaved; ++count) {
      chunks.push_back(count);
    }
    std::optional<Guess> best;
    vary(layout.interleave, "interleave", chunks, [&] {
      vary(layout.micro_batch, "micro_batch", workload::divisors(*layout.batch, kLargestMicroBatch),
           [&] {
             if (!flaw_of(layout, run_.model, run_.gpus).empty()) {
               return;
             }
             vary(layout.zero, "zero", {workload::Zero::kOptimizer, workload::Zero::kAll}, [&] {
               vary(layout.recompute, "recompute", {kNone, kSelective, kFull},
                    [&] { consider(layout, best); });
             });
           });
    });
    return best;
  }

  void consider(const Layout& layout, std::optional<Guess>& best) {
    const workload::TrainingStep step(run_.model, layout, run_.setup.gpu, run_.gpus,
                                      run_.setup.racks.seed);
    double memory = 0;
    for (std::uint32_t stage = 0; stage < layout.pp; ++stage) {
      memory = std::max(memory, step.memory(stage).all());
    }
    if (!smallest || memory < smallest->first) {
      smallest = {memory, layout};
    }
    if (memory > real(*run_.setup.gpu.memory) || step.nodes() > workload::kMostNodesInAStep) {
      return;
    }
    ++fitting;
    const double time = step.estimate(std::bind_front(&Searcher::time_of, this));
    if (!best || time < best->time) {
      best = {time, step.nodes(), layout};
    }
  }

  double time_of(workload::Stages::Members members, workload::Operation operation, double bytes) {
    const auto [entry, is_new] =
        times_.try_emplace({members.count, members.stride, operation, bytes});
    if (is_new) {
      std::vector<std::uint32_t> gpus(members.count);
      std::ranges::generate(gpus, [&, place = 0U]() mutable { return members.stride * place++; });
      entry->second =
          real(tuner_
                   .choose(workload::collective_of(operation), Bytes(std::llround(bytes)),
                           collective::shape_in_racks(gpus, gpus_per_rack()))
                   .estimate);
    }
    return entry->second;
  }

  const ModelRun& run_;
  const std::function<bool(std::string_view)>& is_fixed_;
  collective::Tuner tuner_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, workload::Operation, double>, double> times_;
};

}  // namespace

Search search_layouts(const ModelRun& run, const std::function<bool(std::string_view)>& is_fixed,
                      const Progress& progress) {
  Searcher searcher(run, is_fixed);
  std::vector<Guess> guesses = searcher.guess_all();
  if (!searcher.smallest) {
    workload::check_divides(run.layout, run.model, run.gpus);
  }
  if (guesses.empty()) {
    const auto [memory, layout] = searcher.smallest.value_or(std::pair(0.0, run.layout));
    throw BadInput(
        fmt::format("no layout fits in {:.1f} GB and the limit on a step's operations; the "
                    "smallest, {}, needs {:.1f} GB",
                    real(*run.setup.gpu.memory) / 1e9, layout.ways(), memory / 1e9));
  }
  std::size_t count = 0;
  double nodes = 0;
  while (count < guesses.size() &&
         (count < 2 || nodes + guesses[count].nodes <= kMostNodesSimulated) &&
         (count < kLeastSimulated || guesses[count].time <= kNear * guesses[0].time)) {
    nodes += guesses[count++].nodes;
  }

  Search search{searcher.fitting};
  ModelRun each = run;
  each.setup.flows_only = true;
  each.setup.zoom.reset();
  double done = 0;
  for (const Guess& guess : std::span(guesses).first(count)) {
    const double from = std::exchange(done, done + guess.nodes / nodes);
    each.layout = guess.layout;
    sysc::Simulator simulator({});
    search.best.push_back(run_train(each, simulator, part_of(progress, from, done)));
    search.best.back().whole = {};
  }
  std::ranges::stable_sort(search.best, {}, &TrainResult::step);
  return search;
}

}  // namespace weft::experiments
