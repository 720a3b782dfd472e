// The algorithms for rings and tori, on whatever network the ranks have.

#include "model/collective/algorithm.hpp"
#include "model/core/amounts.hpp"

namespace weft::collective {
namespace {

/// Its ranks run ahead of one another, which rounds do not show. This takes about 0.1 s.
constexpr std::uint64_t kMostMovesByMessage = 150'000;

/// Every parallel ring is taken to carry what the busiest does.
void send_all(const torus::Shape& shape, std::span<const torus::Traffic> traffic, double vector,
              const Round::Send& send) {
  for (std::uint32_t dimension = 0; dimension < shape.dimensions(); ++dimension) {
    for (std::uint32_t ring = 0; ring < shape.nodes(); ++ring) {
      if (shape.coordinate(ring, dimension) != 0) {
        continue;
      }
      for (const torus::Traffic& each : traffic) {
        for (std::uint32_t n = 0; each.dimension == dimension && n < each.count; ++n) {
          const std::uint32_t node = shape.moved(ring, dimension, each.first + n * each.stride);
          send({node, shape.moved(node, dimension, each.hops),
                each.hops > 0 ? Way::kUp : Way::kDown},
               each.share * vector);
        }
      }
    }
  }
}

class OnTorus final : public Algorithm {
 public:
  explicit OnTorus(torus::Plan plan) : Algorithm(plan.shape().nodes()), plan_(std::move(plan)) {}

  [[nodiscard]] bool is_small() const override { return is_small_; }

  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    const torus::Shape& shape = plan_.shape();
    std::vector<Round> all;
    std::vector<torus::Traffic> last;
    for (std::uint32_t step = 0; step < plan_.steps(); ++step) {
      std::vector<torus::Traffic> traffic = plan_.traffic(step);
      if (!all.empty() && traffic == last) {
        ++all.back().repeats;
        continue;
      }
      Round& round = all.emplace_back();
      round.on_rings = torus::route(shape, traffic);
      for (const torus::Traffic& each : traffic) {
        round.local += each.share * real(size) * each.count / shape.length(each.dimension);
      }
      round.bytes = round.local * shape.nodes();
      round.messages = [&shape, traffic, size](const Round::Send& send) {
        send_all(shape, traffic, real(size), send);
      };
      last = std::move(traffic);
    }
    return all;
  }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override { return plan_.program(); }

  torus::Plan plan_;
  bool is_small_ = plan_.chunk_moves().value_or(~std::uint64_t{0}) <= kMostMovesByMessage;
};

}  // namespace

AlgorithmPointer on_torus(torus::Plan plan) { return std::make_shared<OnTorus>(std::move(plan)); }

std::vector<NamedAlgorithm> torus_algorithms() {
  std::vector<NamedAlgorithm> all;
  all.reserve(torus::kAlgorithms.size());
  for (const torus::Algorithm each : torus::kAlgorithms) {
    all.push_back({name(each), [each](Collective collective, const torus::Shape& shape) {
                     return on_torus({each, torus::Form::kPlain, shape, collective});
                   }});
  }
  return all;
}

}  // namespace weft::collective
