// The algorithms for rings and tori, on whatever network the ranks have.

#include "model/collective/algorithm.hpp"

namespace weft::collective {
namespace {

class OnTorus final : public Algorithm {
 public:
  explicit OnTorus(torus::Plan plan) : Algorithm(plan.shape().nodes()), plan_(std::move(plan)) {}

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override { return plan_.program(); }

  torus::Plan plan_;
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
