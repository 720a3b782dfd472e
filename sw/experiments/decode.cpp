#include "sw/experiments/decode.hpp"

#include <fmt/format.h>

#include <map>

#include "model/workload/transformer/token.hpp"
#include "sw/experiments/collective_memory.hpp"
#include "sw/experiments/receiver.hpp"
#include "sw/experiments/run.hpp"

namespace weft::experiments {
namespace {

/// Tokens go through the block until it has had so many stores: about two seconds on the model.
constexpr double kEnoughStores = 1e7;
constexpr std::size_t kLeastTranslated = 3;
constexpr double kMostStoresInAToken = 1e8;

/// Messages that are under way together.
using Wave = std::vector<Receiver::Landing>;

/// What GPU 0 gets through its Link MMU in one token. The collectives are all-pairs.
std::vector<Wave> waves_of(const workload::Workload& token, const ClusterSetup& setup) {
  const bool from_all = !setup.on_fabric || *setup.cluster.translates;
  std::vector<Wave> waves;
  for (const workload::Exchange& exchange : token.exchanges) {
    const collective::Program& program = exchange.algorithm->program();
    const collective::Layout layout = exchange.layout();
    const std::vector<std::uint32_t> gpus = token.ranks_of(exchange);
    std::map<std::uint32_t, Wave> by_step;
    for (collective::StepId id{1}; id.rank < gpus.size(); ++id.rank) {
      if (!from_all && gpus[id.rank] >= setup.cluster.pod.gpus_per_rack) {
        break;
      }
      id.lane = static_cast<std::uint32_t>(gpus.size()) - id.rank;
      for (id.step = 0; id.step < program.steps(id.rank, id.lane); ++id.step) {
        if (const collective::Step step = program.step(id);
            step.action == collective::Action::kPut) {
          by_step[id.step].emplace_back(
              layout.address(0, step.destination, 0) - collective::Layout::kBase,
              layout.chunk_size());
        }
      }
    }
    for (auto& [step, wave] : by_step) {
      waves.push_back(std::move(wave));
    }
  }
  return waves;
}

/// One token, as GPU 0's Link MMU sees it.
class Arrivals {
 public:
  Arrivals(workload::Workload token, const ClusterSetup& setup, const DecodeSettings& settings)
      : rack_(setup.racks), tokens_(settings.tokens) {
    const Bytes page = page_bytes(rack_.page_size);
    token.pool = *setup.pool;
    token.lay_out_buffers(page);
    waves_ = waves_of(token, setup);
    extent_ = token.extents[0];
    for (std::uint32_t left = *settings.tenant_pages; left > 0; --left) {
      of_tenants_.emplace_back(std::exchange(extent_, extent_ + page), rack_.pod.store_size);
    }
    check_buffers("the token", extent_, extent_ / page);
    for (const Wave& wave : waves_) {
      stores_ +=
          static_cast<double>(wave.size()) * std::ceil(ratio(wave[0].second, rack_.pod.store_size));
    }
    if (stores_ > kMostStoresInAToken) {
      throw BadInput(fmt::format(
          "a GPU gets {:.0f} stores for a token; allowed: up to {:.0f}, so lower the batch",
          stores_, kMostStoresInAToken));
    }
    stores_ += static_cast<double>(of_tenants_.size() + waves_.size() + 1);
    if (rack_.warm != WarmUp::kNone) {  // The block reads them after progress has begun.
      static_cast<void>(*rack_.warm_lead), static_cast<void>(*rack_.warm_pages);
    }
  }

  /// Each wave's calls wait for it, so what it loses in the block adds to the token.
  void translate(DecodeResult& result, const Platform& platform, const Progress& progress) const {
    const auto time_a_token = [&](Receiver& receiver) {
      Picoseconds time;
      for (const Wave& wave : waves_) {
        receiver.warm_up(wave);
        time += receiver.store(wave);
      }
      return time;
    };
    Picoseconds free;
    Receiver::run(rack_, extent_, Translation::kFree, platform,
                  [&](Receiver& receiver) { free = time_a_token(receiver); });
    result.translated = std::min<std::size_t>(
        tokens_, std::max(kLeastTranslated, static_cast<std::size_t>(kEnoughStores / stores_)));
    result.mmu =
        Receiver::run(rack_, extent_, Translation::kByBlocks, platform, [&](Receiver& receiver) {
          for (std::size_t token = 0; token < result.translated; ++token) {
            receiver.store(token > 0 ? of_tenants_ : Wave());
            result.tokens.push_back(result.ideal_tokens[token] +
                                    std::max(time_a_token(receiver), free) - free);
            if (progress) {
              progress(static_cast<double>(token + 1) / static_cast<double>(result.translated));
            }
          }
        });
    result.tokens.resize(tokens_, result.tokens.back());
  }

 private:
  const CollectiveSettings& rack_;
  std::uint32_t tokens_;
  std::vector<Wave> waves_;
  Wave of_tenants_;
  Bytes extent_;
  double stores_ = 0;
};

}  // namespace

DecodeResult run_decode(const ModelRun& run, const DecodeSettings& settings,
                        const Platform& platform, const Progress& progress) {
  const auto& [model, layout, gpus, setup] = run;
  validate(setup.racks);
  workload::Layout any_batch = layout;
  any_batch.batch = gpus;
  workload::check_divides(any_batch, model, gpus);
  DecodeResult result{.batch = *layout.batch,
                      .parameters = model.parameters(),
                      .memory = decoding_memory(model, layout, gpus),
                      .capacity = *setup.gpu.memory};
  workload::Stages stages = decoding_token(model, layout, setup.gpu, gpus);
  if (setup.flows_only) {
    workload::Workload token = folded(std::move(stages), setup.racks.alignment(), false);
    const Arrivals arrivals(token, setup, settings);
    Plan plan = plan_alone(setup, std::move(token));
    plan.is_steady = true;
    result.whole = *run_alone(setup, std::move(plan), platform, part_of(progress, 0, 0.1)).whole;
    result.ideal_tokens.assign(settings.tokens, result.whole.ideal_iterations.front());
    arrivals.translate(result, platform, part_of(progress, 0.1, 1));
    return result;
  }
  if (setup.racks.warm != WarmUp::kNone) {
    throw BadInput(
        "packets warm the TLBs only for a lone collective; allowed with warm.kind: --fidelity "
        "flow");
  }
  workload::Workload tokens = workload::traced(for_each_gpu(stages), setup.racks.alignment());
  tokens.iterations = settings.tokens;
  for (workload::Exchange& exchange : tokens.exchanges) {
    exchange.open.reset();
  }
  Plan plan = plan_alone(setup, std::move(tokens));
  plan.is_steady = true;
  plan.check = check_within_limit(setup.racks, plan);
  result.whole = *run_alone(setup, std::move(plan), platform, progress).whole;
  result.tokens = result.whole.jobs.front().iterations;
  result.ideal_tokens = result.whole.ideal_iterations;
  result.translated = settings.tokens;
  result.mmu = result.whole.mmu;
  return result;
}

}  // namespace weft::experiments
