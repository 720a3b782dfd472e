#include "model/workload/transformer/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "model/core/amounts.hpp"
#include "model/core/draws.hpp"
#include "model/core/errors.hpp"

namespace weft::workload {
namespace {

/// Adam's two moments and the master weight, in FP32.
constexpr double kOptimizerBytes = 12;
/// It reads those and the gradient, and writes them and the weight.
constexpr double kOptimizerTraffic = 2 * kOptimizerBytes + 2 * kBytesInBf16;
/// Chakra's durations are whole microseconds.
constexpr Picoseconds kGrain{1'000'000};

enum Stream : std::uint8_t { kExpertOrder = 1, kSlowGpu };

/// Each row adds up to 1. It is empty if all are equal.
std::vector<double> routing_of(const Transformer& model, const Layout& layout, std::uint64_t seed) {
  const std::uint32_t ep = layout.ep;
  if (layout.routing && layout.routing->ports() != ep) {
    throw BadInput(fmt::format("routing has {} rows; allowed: {}, one for each GPU of ep",
                               layout.routing->ports(), ep));
  }
  if (ep == 1 || (!layout.routing && *layout.skew == 0)) {
    return {};
  }
  std::vector<double> shares(std::size_t{ep} * ep);
  if (layout.routing) {
    std::ranges::copy(layout.routing->entries(), shares.begin());
  } else {
    std::vector<double> popularity(model.experts);
    Draws draws(seed, kExpertOrder);
    for (std::uint32_t place = 0; place < model.experts; ++place) {
      popularity[place] = std::pow(place + 1, -*layout.skew);
      std::swap(popularity[place], popularity[draws.below(place + 1)]);
    }
    for (std::size_t pair = 0; pair < shares.size(); ++pair) {
      const auto own =
          std::span(popularity).subspan(pair % ep * (model.experts / ep), model.experts / ep);
      shares[pair] = std::accumulate(own.begin(), own.end(), 0.0);
    }
  }
  for (std::size_t first = 0; first < shares.size(); first += ep) {
    const auto row = std::span(shares).subspan(first, ep);
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    if (sum == 0) {
      throw BadInput(
          fmt::format("row {} of routing is all 0; allowed: tokens from each GPU", first / ep));
    }
    std::ranges::for_each(row, [&](double& share) { share /= sum; });
  }
  return shares;
}

double imbalance_of(std::span<const double> routing, std::uint32_t ep) {
  std::vector<double> arriving(ep, routing.empty() ? 1 : 0);
  for (std::size_t pair = 0; pair < routing.size(); ++pair) {
    arriving[pair % ep] += routing[pair];
  }
  return std::ranges::max(arriving);
}

}  // namespace

/// One stage's schedule: some forward passes, then one forward and one backward in turn, and then
/// the backward passes that are left.
class TrainingStep::Writer {
 public:
  Writer(const TrainingStep& step, std::uint32_t stage)
      : step_(step),
        layout_(step.layout_),
        stage_(stage),
        graph_(step.empty_, kGrain, stage == step.slow_stage_ ? layout_.straggler : 1) {}

  Trace write() && {
    // Micro-batches go through a chunk in waves. The last wave takes what is left over.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> order;
    for (std::uint32_t first = 0, end = 0; first < step_.micro_batches_; first = end) {
      end =
          first + 2 * layout_.pp > step_.micro_batches_ ? step_.micro_batches_ : first + layout_.pp;
      for (std::uint32_t turn = 0; turn < layout_.interleave; ++turn) {
        for (std::uint32_t batch = first; batch < end; ++batch) {
          order.emplace_back(turn, batch);
        }
      }
    }
    if (layout_.zero == Zero::kOptimizer) {  // The weights that the last step has changed.
      for (std::uint32_t turn = 0; turn < layout_.interleave; ++turn) {
        std::vector<Calls>& of_chunk = gathered_.emplace_back();
        for (const Unit* unit : step_.units_of(chunk_of(turn))) {
          of_chunk.push_back(start(Operation::kAllGather, *unit));
        }
      }
    }
    const std::size_t ahead = step_.warm_up(stage_);
    for (std::size_t next = 0; next < order.size() + ahead; ++next) {
      if (next < order.size()) {
        pass(Pass::kForward, order[next].first, order[next].second);
      }
      if (next >= ahead) {
        const auto [turn, batch] = order[next - ahead];
        pass(Pass::kBackward, layout_.interleave - 1 - turn, batch);
      }
    }
    std::ranges::for_each(reduced_, [&](const Calls& calls) { await(calls); });
    graph_.work(step_.optimizer_time(stage_));
    graph_.end(Pass::kOptimizer);
    return graph_.take();
  }

 private:
  using Calls = std::array<std::optional<std::uint32_t>, 2>;

  [[nodiscard]] std::uint32_t chunk_of(std::uint32_t turn) const {
    return turn * layout_.pp + stage_;
  }

  Calls start(Operation operation, const Unit& unit) {
    return {graph_.start(Circle::kData, operation, unit.bucket.dense * kBytesInBf16),
            graph_.start(Circle::kExpertData, operation, unit.bucket.experts * kBytesInBf16)};
  }
  void await(const Calls& calls) {
    std::ranges::for_each(calls, [&](auto call) { graph_.await(call); });
  }

  void pass(Pass way, std::uint32_t turn, std::uint32_t batch) {
    const bool is_forward = way == Pass::kForward;
    const std::uint32_t chunks = layout_.pp * layout_.interleave;
    const std::uint32_t chunk = chunk_of(turn);
    // Past either end of the pipeline these are at least `chunks`.
    const std::uint32_t from = is_forward ? chunk - 1 : chunk + 1;
    const std::uint32_t to = is_forward ? chunk + 1 : chunk - 1;
    const auto tag_for = [&](std::uint32_t receiver) {
      return (std::uint64_t{batch} * chunks + receiver) * 2 + (is_forward ? 0 : 1);
    };
    const double bytes = kBytesInBf16 * layout_.micro_batch * *layout_.sequence *
                         step_.model_.hidden /
                         (layout_.cp * (layout_.sequence_parallel ? layout_.tp : 1));

    std::vector<const Unit*> units = step_.units_of(chunk);
    if (!is_forward) {
      std::ranges::reverse(units);
    }
    const bool is_sharded = layout_.zero == Zero::kAll;
    Calls coming = is_sharded ? start(Operation::kAllGather, *units[0]) : Calls();
    if (from < chunks) {
      graph_.receive(from % layout_.pp, bytes, tag_for(chunk));
    }
    for (std::size_t place = 0; place < units.size(); ++place) {
      await(is_forward && batch == 0 && !gathered_.empty() ? gathered_[turn][place] : coming);
      if (is_sharded && place + 1 < units.size()) {
        coming = start(Operation::kAllGather, *units[place + 1]);
      }
      graph_.play(is_forward ? units[place]->recipes.forward : units[place]->recipes.backward);
      if (!is_forward && (is_sharded || batch + 1 == step_.micro_batches_)) {
        reduced_.push_back(
            start(layout_.zero == Zero::kNone ? Operation::kAllReduce : Operation::kReduceScatter,
                  *units[place]));
      }
    }
    graph_.end(way);
    if (to < chunks) {
      graph_.send(to % layout_.pp, bytes, tag_for(to));
    }
  }

  const TrainingStep& step_;
  const Layout& layout_;
  std::uint32_t stage_;
  StageWriter graph_;
  std::vector<std::vector<Calls>> gathered_;  ///< By turn and unit.
  std::vector<Calls> reduced_;
};

TrainingStep::TrainingStep(const Transformer& model, Layout layout, const Gpu& gpu,
                           std::uint32_t gpus, std::uint64_t seed)
    : model_(model),
      layout_(std::move(layout)),
      gpu_(gpu),
      empty_(layout_, gpus),
      micro_batches_(layout_.micro_batches(gpus)),
      slow_stage_(Draws(seed, kSlowGpu).below(layout_.pp)),
      first_layers_(first_layers(model.layers(), layout_.pp * layout_.interleave)) {
  empty_.routing = routing_of(model, layout_, seed);
  const std::uint32_t tp = layout_.tp;
  const double table = 1.0 * model.vocabulary * model.hidden / tp;
  const double looked_up =
      2 * kBytesInBf16 * layout_.micro_batch * *layout_.sequence / layout_.cp * model.hidden;
  embedding_ = {{{{streaming_time(gpu, looked_up)}}, {{streaming_time(gpu, looked_up)}}},
                {table + 1.0 * model.learned_positions * model.hidden}};
  head_ = {training_head(model, layout_, gpu), {model.tied && layout_.pp == 1 ? 0 : table}};
  dense_ = {training_layer(model, layout_, gpu, false, 1), {model.dense_parameters(false, tp)}};
  if (model.experts > 0) {
    sparse_ = {
        training_layer(model, layout_, gpu, true, imbalance_of(empty_.routing, layout_.ep)),
        {model.dense_parameters(true, tp), model.expert_parameters() * model.experts / layout_.ep}};
  }
}

std::vector<const TrainingStep::Unit*> TrainingStep::units_of(std::uint32_t chunk) const {
  std::vector<const Unit*> units(chunk == 0 ? 1 : 0, &embedding_);
  for (std::uint32_t layer = first_layers_[chunk]; layer < first_layers_[chunk + 1]; ++layer) {
    units.push_back(model_.sparse[layer] ? &sparse_ : &dense_);
  }
  units.insert(units.end(), chunk + 2 == first_layers_.size() ? 1 : 0, &head_);
  return units;
}

std::vector<const TrainingStep::Unit*> TrainingStep::units_of_stage(std::uint32_t stage) const {
  std::vector<const Unit*> units;
  for (std::uint32_t turn = 0; turn < layout_.interleave; ++turn) {
    std::ranges::copy(units_of(turn * layout_.pp + stage), std::back_inserter(units));
  }
  return units;
}

/// The largest.
std::uint32_t TrainingStep::wave_size() const {
  return std::min(micro_batches_, layout_.pp + micro_batches_ % layout_.pp);
}

/// The forward passes that come before the first pair.
std::uint32_t TrainingStep::warm_up(std::uint32_t stage) const {
  const std::uint32_t behind = layout_.pp - 1 - stage;
  return std::min(
      micro_batches_ * layout_.interleave,
      layout_.interleave == 1 ? behind : 2 * behind + (layout_.interleave - 1) * wave_size());
}

double TrainingStep::owned(Bucket bucket) const {
  return layout_.zero == Zero::kNone
             ? bucket.dense + bucket.experts
             : bucket.dense / empty_.members(Circle::kData).count +
                   bucket.experts / empty_.members(Circle::kExpertData).count;
}

double TrainingStep::optimizer_time(std::uint32_t stage) const {
  double parameters = 0;
  for (const Unit* unit : units_of_stage(stage)) {
    parameters += owned(unit->bucket);
  }
  return streaming_time(gpu_, parameters * kOptimizerTraffic);
}

Memory TrainingStep::memory(std::uint32_t stage) const {
  Memory memory;
  double largest = 0;
  double working = 0;
  const bool is_sharded = layout_.zero == Zero::kAll;
  for (const Unit* unit : units_of_stage(stage)) {
    const double whole = unit->bucket.dense + unit->bucket.experts;
    memory.weights += kBytesInBf16 * (is_sharded ? owned(unit->bucket) : whole);
    memory.optimizer += kOptimizerBytes * owned(unit->bucket);
    memory.activations += unit->recipes.kept;
    largest = std::max(largest, is_sharded ? kBytesInBf16 * whole : 0);
    working = std::max(working, unit->recipes.working);
  }
  // With shared weights a GPU also has the layer that it works on, and the next.
  memory.gradients = memory.weights + largest;
  memory.weights += 2 * largest;
  const double under_way = std::min(warm_up(stage) + 1, micro_batches_ * layout_.interleave);
  memory.activations = memory.activations * under_way / layout_.interleave + working;
  return memory;
}

double TrainingStep::nodes() const {
  const auto calls = [](const Recipe& recipe) {
    return static_cast<double>(
        std::ranges::count_if(recipe, [](const Piece& piece) { return piece.call.has_value(); }));
  };
  const LayerRecipes& layer = (model_.experts > 0 ? sparse_ : dense_).recipes;
  const double in_layer =
      calls(layer.forward) + calls(layer.backward) + (layout_.zero == Zero::kAll ? 3 : 0);
  return micro_batches_ *
         (2.5 * in_layer * model_.layers() + 6.0 * layout_.pp * layout_.interleave);
}

Stages TrainingStep::stages() const {
  if (nodes() > kMostNodesInAStep) {
    throw BadInput(fmt::format(
        "a step of {} micro-batches for each replica has about {:.0f} operations; allowed: up to "
        "{:.0f}, so lower the batch or raise the micro-batch",
        micro_batches_, nodes(), kMostNodesInAStep));
  }
  if (const double time = estimate([](auto...) { return 0.0; });
      time * layout_.pp > real(kMaxTraceTime)) {
    throw BadInput(fmt::format("a step computes for {:.0f} seconds; allowed: up to {:.0f}",
                               time / 1e12, real(kMaxTraceTime) / 1e12 / layout_.pp));
  }
  Stages all = empty_;
  for (std::uint32_t stage = 0; stage < layout_.pp; ++stage) {
    all.traces.push_back(Writer(*this, stage).write());
  }
  return all;
}

double TrainingStep::estimate(const CallTime& time_of) const {
  const auto call = [&](Circle circle, Operation operation, double bytes) {
    return empty_.members(circle).count > 1 && bytes > 0
               ? time_of(empty_.members(circle), operation, bytes)
               : 0;
  };
  std::map<const Unit*, std::pair<double, double>> known;  // Its passes, and one gather.
  double busiest = 0;
  double all = 0;
  for (std::uint32_t stage = 0; stage < layout_.pp; ++stage) {
    double passes = 0;
    double gathers = 0;
    for (const Unit* unit : units_of_stage(stage)) {
      const auto [entry, is_new] = known.try_emplace(unit);
      auto& [own, gather] = entry->second;
      if (is_new) {
        for (const Recipe* recipe : {&unit->recipes.forward, &unit->recipes.backward}) {
          for (const Piece& piece : *recipe) {
            own += piece.before +
                   std::max(piece.beside,
                            piece.call ? call(piece.circle, *piece.call, piece.bytes) : 0);
          }
        }
        gather =
            call(Circle::kData, Operation::kAllGather, unit->bucket.dense * kBytesInBf16) +
            call(Circle::kExpertData, Operation::kAllGather, unit->bucket.experts * kBytesInBf16);
      }
      passes += own * (stage == slow_stage_ ? layout_.straggler : 1);
      gathers += gather;
    }
    const bool is_sharded = layout_.zero == Zero::kAll;
    passes = std::max(passes, is_sharded ? 3 * gathers : 0);
    const double exposed = is_sharded ? 0 : std::max(0.0, 2 * gathers - passes);
    busiest = std::max(busiest, micro_batches_ * passes + exposed + optimizer_time(stage));
    all += passes;
  }
  return busiest + all * (layout_.pp - 1) / layout_.pp / layout_.interleave;
}

}  // namespace weft::workload
