#include "model/circuits/workloads.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "model/circuits/bounds.hpp"
#include "model/core/draws.hpp"
#include "model/core/limits.hpp"

namespace weft::ocs {
namespace {

constexpr std::array<unsigned, 3> kUsualPorts{100, 32, 64};

std::vector<unsigned> shuffled(unsigned count, Draws& draws) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (unsigned left = count; left > 1; --left) {
    std::swap(order[left - 1], order[draws.below(left)]);
  }
  return order;
}

/// Adds 0.3% of the link rate, as a standard deviation, to each nonzero entry. The sum of twelve
/// uniform draws is nearly Gaussian.
void add_noise(Demand& demand, Draws& draws) {
  for (double& entry : demand.entries()) {
    if (entry > 0) {
      double deviations = -6;
      for (unsigned draw = 0; draw < 12; ++draw) {
        deviations += draws.uniform();
      }
      entry = std::max(entry + 0.003 * deviations, 0.0);
    }
  }
}

/// The benchmark's two groups. Within each, the shares are in proportion to `weight()`.
Demand sum_of_permutations(unsigned ports, Draws& draws, const auto& weight) {
  Demand demand(ports);
  for (const auto& [count, share] : {std::pair{4U, 0.7}, std::pair{12U, 0.3}}) {
    std::vector<double> weights(count);
    std::ranges::generate(weights, weight);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (const double own : weights) {
      const std::vector<unsigned> outputs = shuffled(ports, draws);
      for (unsigned input = 0; input < ports; ++input) {
        demand.at(input, outputs[input]) += share * own / total;
      }
    }
  }
  add_noise(demand, draws);
  return demand;
}

Demand benchmark(unsigned ports, Draws& draws) {
  return sum_of_permutations(ports, draws, [] { return 1.0; });
}

Demand gpt(unsigned ports, Draws& draws) {
  const unsigned tensor = std::gcd(ports, 4U);
  const unsigned stages = std::gcd(ports / tensor, 4U);
  const unsigned replicas = ports / tensor / stages;
  Demand demand(ports);
  for (unsigned rank = 0; rank < ports; ++rank) {
    const unsigned shard = rank % tensor;
    const unsigned replica = rank / tensor % replicas;
    const unsigned stage = rank / tensor / replicas;
    const auto send = [&](unsigned to_shard, unsigned to_replica, unsigned to_stage, double share) {
      const unsigned peer = (to_stage * replicas + to_replica) * tensor + to_shard;
      demand.at(rank, peer) += peer == rank ? 0 : share;
    };
    // The first and the last stage also hold the embeddings, whose gradients they exchange.
    const bool embeds = stage == 0 || stage == stages - 1;
    send((shard + 1) % tensor, replica, stage, 0.6);
    send(shard, (replica + 1) % replicas, stage, embeds ? 0.28 : 0.2);
    send(shard, replica, (stage + 1) % stages, stage == stages - 1 ? 0.04 : 0.08);
    send(shard, replica, (stage + stages - 1) % stages, stage == 0 ? 0.04 : 0.08);
  }
  add_noise(demand, draws);
  return demand;
}

Demand moe(unsigned ports, Draws& draws) {
  const std::vector<unsigned> rank_of = shuffled(ports, draws);
  Demand demand(ports);
  for (unsigned output = 0; output < ports; ++output) {
    const double popularity = (rank_of[output] % 16 == 0 ? 2.5 : 0.5) + draws.uniform();
    for (unsigned input = 0; input < ports; ++input) {
      demand.at(input, output) = input == output ? 0 : popularity * (0.5 + draws.uniform());
    }
  }
  if (const double heaviest = heaviest_line(demand); heaviest > 0) {
    for (double& entry : demand.entries()) {
      entry /= heaviest;
    }
  }
  return demand;
}

unsigned ports_of(Workload workload, std::optional<unsigned> ports) {
  const unsigned count = ports.value_or(kUsualPorts.at(static_cast<std::size_t>(workload)));
  check_range<std::uint64_t>("the number of ports", count, {1, kMostPorts});
  return count;
}

}  // namespace

Demand generate(Workload workload, std::uint64_t seed, std::optional<unsigned> ports) {
  const auto kind = static_cast<std::size_t>(workload);
  Draws draws(seed, kind);
  constexpr std::array kGenerators{benchmark, gpt, moe};
  return kGenerators.at(kind)(ports_of(workload, ports), draws);
}

Demand uneven_benchmark(std::uint64_t seed, std::optional<unsigned> ports) {
  Draws draws(seed, kWorkloads.size());
  return sum_of_permutations(ports_of(Workload::kBenchmark, ports), draws,
                             [&] { return 0.8 + 0.4 * draws.uniform(); });
}

Demand demand_of(const collective::Program& program, Bytes size) {
  const collective::Shape& shape = program.shape();
  check_range<std::uint64_t>(program.name() + ": the number of ranks on circuit switches",
                             shape.ranks, {1, kMostPorts});
  collective::validate(program);
  const std::uint64_t chunk_bytes =
      size.value() / shape.chunks + (size.value() % shape.chunks == 0 ? 0 : 1);
  Demand demand(shape.ranks);
  program.for_each_step([&](collective::StepId id, const collective::Step& step) {
    if (collective::uses(step.action).sends && step.send_to != id.rank) {
      demand.at(id.rank, step.send_to) += static_cast<double>(chunk_bytes) * step.count;
    }
  });
  return demand;
}

}  // namespace weft::ocs
