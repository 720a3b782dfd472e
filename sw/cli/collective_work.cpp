#include "sw/cli/collective_work.hpp"

#include <cstdlib>
#include <limits>
#include "model/core/amounts.hpp"

namespace weft::cli {
namespace {

// Fitted to the CPU time of runs on 8 to 1,024 nodes.
constexpr double kChunkMoveWork = 10;  ///< In the ideal run, and as much again in the rest.
constexpr double kBurstWork = 2;       ///< In the ideal run. Each hop adds 1 in both runs.
constexpr double kDataStoreWork = 8;   ///< Of a store that carries real data.
constexpr double kPairWork = 8;        ///< Of telling one block about one source.

}  // namespace

PacketWork packet_work(const torus::Plan& plan, const experiments::CollectiveSettings& settings) {
  const std::optional<std::uint64_t> moves = plan.chunk_moves();
  if (!moves) {
    constexpr double kInfinite = std::numeric_limits<double>::infinity();
    return {kInfinite, kInfinite};
  }
  const torus::Shape& shape = plan.shape();
  const double nodes = shape.nodes();
  double bytes = 0;
  double byte_hops = 0;
  for (std::uint32_t step = 0; step < plan.steps(); ++step) {
    for (const torus::Traffic& traffic : plan.traffic(step)) {
      const double rings = nodes / shape.length(traffic.dimension);
      const double sent = rings * traffic.count * traffic.share * weft::real(settings.size);
      bytes += sent;
      byte_hops += sent * std::abs(traffic.hops);
    }
  }
  const double burst = weft::real(settings.pod.burst_size);
  const double in_both = kChunkMoveWork * static_cast<double>(*moves) + byte_hops / burst;
  const double ideal = in_both + kBurstWork * bytes / burst;
  const bool has_data = settings.size * shape.nodes() <= settings.data_limit;
  const double stores =
      bytes / weft::real(settings.pod.store_size) * (has_data ? kDataStoreWork : 1);
  return {ideal, ideal + in_both + stores + kPairWork * nodes * nodes};
}

}  // namespace weft::cli
