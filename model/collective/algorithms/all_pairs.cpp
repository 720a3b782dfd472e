// Every rank sends straight to every other.

#include "model/collective/all_pairs.hpp"

#include "model/collective/algorithm.hpp"
#include "model/collective/rooted.hpp"
#include "model/core/amounts.hpp"

namespace weft::collective {
namespace {

/// All its messages start together and end together, so more ranks lose nothing by rounds.
constexpr std::uint32_t kMostRanksByMessage = 32;

class Direct final : public Algorithm {
 public:
  Direct(Collective collective, std::uint32_t ranks, Root root)
      : Algorithm(ranks), collective_(collective), root_(root) {}

  [[nodiscard]] bool is_small() const override { return ranks() <= kMostRanksByMessage; }
  [[nodiscard]] Manner manner() const override { return Manner::kDirect; }

  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    const double chunk = real(size) / ranks();
    const double others = chunk * (ranks() - 1);
    const Round exchange{.bytes = others * ranks(), .to_each = chunk};
    Round reduce = exchange;
    reduce.local = others;
    const bool reduces_all = collective_ == Collective::kAllReduce;
    if (root_ == Root::kSink) {
      return reduces_all ? std::vector{reduce, star(chunk)} : std::vector{star(chunk)};
    }
    if (root_ == Root::kSource) {
      return reduces_all ? std::vector{star(chunk), passing_on(chunk)} : std::vector{star(chunk)};
    }
    if (reduces_all) {
      return {reduce, exchange};
    }
    return {collective_ == Collective::kReduceScatter ? reduce : exchange};
  }

 private:
  /// A chunk between the root and each other rank.
  [[nodiscard]] Round star(double chunk) const {
    return {.bytes = chunk * (ranks() - 1), .messages = [this, chunk](const Round::Send& send) {
              for (std::uint32_t rank = 1; rank < ranks(); ++rank) {
                send(root_ == Root::kSink ? Route{rank, 0} : Route{0, rank}, chunk);
              }
            }};
  }

  /// The root gets nothing back, which makes no other link less busy.
  [[nodiscard]] Round passing_on(double chunk) const {
    return {.bytes = chunk * (ranks() - 1) * (ranks() - 1), .to_each = chunk};
  }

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
  [[nodiscard]] bool is_small() const override { return ranks() <= kMostRanksByMessage; }
  [[nodiscard]] Manner manner() const override { return Manner::kDirect; }

  [[nodiscard]] std::vector<Round> rounds(Bytes /*size*/) const override {
    Round round{.messages = [this](const Round::Send& send) {
      for (std::uint32_t pair = 0; pair < sizes_.size(); ++pair) {
        if (pair / ranks() != pair % ranks()) {
          send({pair / ranks(), pair % ranks()}, real(sizes_[pair]));
        }
      }
    }};
    round.messages([&](Route /*route*/, double bytes) { round.bytes += bytes; });
    return {round};
  }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override {
    return std::make_shared<AllPairs>(Collective::kAllToAll, ranks());
  }

  std::vector<Bytes> sizes_;
};

class OneMessage final : public Algorithm {
 public:
  OneMessage() : Algorithm(2) {}

  [[nodiscard]] Manner manner() const override { return Manner::kDirect; }
  [[nodiscard]] double own_part(Bytes /*size*/) const override { return 0; }
  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    return {{.bytes = real(size), .messages = [size](const Round::Send& send) {
               send({0, 1}, real(size));
             }}};
  }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override { return nullptr; }
};

}  // namespace

AlgorithmPointer one_message() { return std::make_shared<OneMessage>(); }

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
