#include "model/cluster/tuning.hpp"

#include <map>

namespace weft::cluster {

bool tune(Job& job, collective::Tuner& tuner, std::uint32_t gpus_per_rack) {
  workload::Workload& workload = job.workload;
  const collective::AlgorithmPointer message = collective::one_message();
  using Key = std::tuple<const void*, Bytes, std::uint32_t, std::uint32_t, std::uint32_t>;
  std::map<Key, std::shared_ptr<const collective::Tuned>> known;
  std::vector<collective::AlgorithmPointer> replaced;  // Their addresses are in the keys.
  bool is_even = true;
  for (workload::Exchange& exchange : workload.exchanges) {
    const collective::AlgorithmPointer algorithm =
        exchange.algorithm ? exchange.algorithm : message;
    if (!exchange.writes.empty() || algorithm->manner() == collective::Manner::kWritten) {
      continue;
    }
    auto& tuned = known[{algorithm.get(), exchange.size, exchange.group,
                         exchange.parties.front().rank, exchange.parties.back().rank}];
    if (!tuned) {
      replaced.push_back(algorithm);
      std::vector<std::uint32_t> gpus = workload.ranks_of(exchange);
      for (std::uint32_t& gpu : gpus) {
        gpu = job.gpu_of(gpu);
      }
      const torus::Shape shape = collective::shape_in_racks(gpus, gpus_per_rack);
      tuned = std::make_shared<const collective::Tuned>(
          exchange.open ? tuner.choose(*exchange.open, exchange.size, shape)
                        : tuner.choose(algorithm, exchange.size, shape.length(0)));
      const bool uses_rails = tuned->algorithm->manner() != collective::Manner::kDirect;
      for (std::size_t at = shape.length(0); uses_rails && at < gpus.size();
           at += shape.length(0)) {
        is_even = is_even && gpus[at] / gpus_per_rack != gpus[at - 1] / gpus_per_rack;
      }
    }
    exchange.tuned = tuned;
    if (exchange.open) {
      exchange.algorithm = tuned->algorithm;
    }
  }
  return is_even;
}

}  // namespace weft::cluster
