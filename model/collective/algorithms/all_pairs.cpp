// Every rank sends straight to every other.

#include "model/collective/all_pairs.hpp"

#include <numeric>

#include "model/collective/algorithm.hpp"
#include "model/collective/rooted.hpp"
#include "model/core/amounts.hpp"

namespace weft::collective {
namespace {

class Direct final : public Algorithm {
 public:
  Direct(Collective collective, std::uint32_t ranks, Root root)
      : Algorithm(ranks), collective_(collective), root_(root) {}

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override {
    if (root_ == Root::kSink) {
      return std::make_shared<ToRoot>(collective_, ranks());
    }
    if (root_ == Root::kSource) {
      return std::make_shared<FromRoot>(collective_, ranks());
    }
    return std::make_shared<AllPairs>(collective_, ranks());
  }

  Collective collective_;
  Root root_;
};

class Uneven final : public Algorithm {
 public:
  Uneven(std::uint32_t ranks, std::vector<Bytes> sizes)
      : Algorithm(ranks), sizes_(std::move(sizes)) {}

  [[nodiscard]] Layout layout(Bytes /*size*/, Bytes alignment, NetworkAddress base) const override {
    return {AllPairs(Collective::kAllToAll, ranks()), sizes_, alignment, base};
  }
  [[nodiscard]] double bytes_sent(Bytes /*size*/) const override {
    return real(std::accumulate(sizes_.begin(), sizes_.end(), Bytes(0)));
  }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override {
    return std::make_shared<AllPairs>(Collective::kAllToAll, ranks());
  }

  std::vector<Bytes> sizes_;
};

}  // namespace

AlgorithmPointer all_pairs(Collective collective, std::uint32_t ranks, Root root) {
  return std::make_shared<Direct>(collective, ranks, root);
}

AlgorithmPointer uneven_all_to_all(std::uint32_t ranks, std::vector<Bytes> sizes) {
  return std::make_shared<Uneven>(ranks, std::move(sizes));
}

std::vector<NamedAlgorithm> all_pairs_algorithms() {
  return {{"all-pairs", [](Collective collective, const torus::Shape& shape) {
             return all_pairs(collective, shape.nodes());
           }}};
}

}  // namespace weft::collective
