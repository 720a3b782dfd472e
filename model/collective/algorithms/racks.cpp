// The algorithms of a GPU library: they keep to the racks, and use every GPU's link between them.

#include <fmt/format.h>

#include <bit>

#include "model/collective/algorithm.hpp"
#include "model/collective/ring_writer.hpp"
#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"

namespace weft::collective {
namespace {

using Ranks = std::vector<std::uint32_t>;
using Part = RingWriter::Part;

/// Of rack `number` in one of two binary trees, whose leaves are each other's inner nodes. The root
/// is its own.
std::uint32_t parent_in_tree(std::uint32_t tree, std::uint32_t number, std::uint32_t racks) {
  if (tree == 1) {
    return racks % 2 == 0 ? racks - 1 - parent_in_tree(0, racks - 1 - number, racks)
                          : (parent_in_tree(0, (number + racks - 1) % racks, racks) + 1) % racks;
  }
  const std::uint32_t lowest = number & -number;
  const std::uint32_t above = (number ^ lowest) | lowest << 1U;
  return above < racks ? above : number ^ lowest;
}

/// The GPUs of one place in their racks are a rail.
class InRacks : public Algorithm {
 public:
  InRacks(Collective collective, const torus::Shape& shape)
      : Algorithm(shape.nodes()),
        collective_(collective),
        each_(shape.length(0)),
        racks_(shape.nodes() / each_) {}

  [[nodiscard]] bool is_small() const override { return ranks() <= kMostRanksProved; }

 protected:
  static constexpr std::uint32_t kMostRanksProved = 32;

  [[nodiscard]] bool scatters() const { return collective_ != Collective::kAllGather; }
  [[nodiscard]] bool gathers() const { return collective_ != Collective::kReduceScatter; }
  [[nodiscard]] std::uint32_t passes() const { return scatters() && gathers() ? 2 : 1; }
  [[nodiscard]] std::uint32_t levels() const { return std::bit_width(racks_ - 1); }

  [[nodiscard]] Ranks rack(std::uint32_t number) const {
    return ranks_from(number * each_, 1, each_);
  }
  [[nodiscard]] Ranks rail(std::uint32_t number) const { return ranks_from(number, each_, racks_); }

  /// Each GPU sends this much to the next in its rack, and to the next on its rail.
  [[nodiscard]] Round to_next(double in_rack, double on_rail, Hops hops) const {
    in_rack = each_ > 1 ? in_rack : 0;
    on_rail = racks_ > 1 ? on_rail : 0;
    return {.bytes = (in_rack + on_rail) * ranks(),
            .messages =
                [=, this](const Round::Send& send) {
                  for (std::uint32_t rank = 0; rank < ranks(); ++rank) {
                    send({rank, rank - rank % each_ + (rank + 1) % each_}, in_rack);
                    send({rank, (rank + each_) % ranks()}, on_rail);
                  }
                },
            .hops = hops};
  }

  /// Beside that in the racks, each rail sums its share of the vector on two trees.
  [[nodiscard]] Round on_trees(double in_rack, double vector, std::uint32_t rack_hops) const {
    Round round = to_next(in_rack, 0, {rack_hops, 2 * levels()});
    round.bytes += 2 * vector * (racks_ - 1);
    round.messages = [this, inside = round.messages, half = vector / each_ / 2](const auto& send) {
      inside(send);
      for (std::uint32_t rank = 0; rank < ranks(); ++rank) {
        for (const std::uint32_t tree : {0U, 1U}) {
          const std::uint32_t parent =
              parent_in_tree(tree, rank / each_, racks_) * each_ + rank % each_;
          send({rank, parent}, parent == rank ? 0 : half);
          send({parent, rank}, parent == rank ? 0 : half);
        }
      }
    };
    return round;
  }

  [[nodiscard]] RingWriter writer(const std::string& name, std::uint32_t chunks,
                                  std::uint32_t lanes, std::uint64_t steps_of_a_lane,
                                  std::uint32_t scratch = 0) const {
    return {
        name, {collective_, ranks(), chunks, scratch}, lanes, steps_of_a_lane * lanes * ranks()};
  }

  Collective collective_;
  std::uint32_t each_;
  std::uint32_t racks_;

 private:
  static Ranks ranks_from(std::uint32_t first, std::uint32_t stride, std::uint32_t count) {
    Ranks all(count);
    std::ranges::generate(all, [&] { return std::exchange(first, first + stride); });
    return all;
  }
};

/// One ring through all GPUs for each rail. It leaves each rack by another GPU's link.
class Rings final : public InRacks {
 public:
  using InRacks::InRacks;

  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    const double sent = real(size) * passes() * (ranks() - 1) / ranks();
    const double on_rail = racks_ > 1 ? sent / each_ : 0;
    return {
        to_next(sent - on_rail, on_rail, {passes() * (ranks() - racks_), passes() * (racks_ - 1)})};
  }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override {
    const std::uint32_t lanes = racks_ > 1 ? each_ : 1;
    RingWriter program = writer("ring", ranks() * lanes, lanes, 2ULL * passes() * ranks());
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      Ranks ring;
      for (std::uint32_t number = 0; number < racks_; ++number) {
        const Ranks own = rack(number);
        const std::uint32_t entry = (lane + each_ - number % each_) % each_;
        std::ranges::rotate_copy(own, own.begin() + entry, std::back_inserter(ring));
      }
      const auto parts = [&](std::uint32_t place) { return Part{ring[place] * lanes + lane}; };
      if (scatters()) {
        program.reduce_scatter(lane, ring, parts);
      }
      if (gathers()) {
        program.all_gather(lane, ring, parts);
      }
    }
    return program.take();
  }
};

/// A chain through each rack, and two binary trees across them, for each rail.
class Trees final : public InRacks {
 public:
  using InRacks::InRacks;

  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    return {on_trees(2 * real(size) * (each_ - 1) / each_, real(size), 2 * (each_ - 1))};
  }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override {
    RingWriter program = writer("tree", 2 * each_, 2 * each_, 4);
    for (std::uint32_t lane = 0; lane < 2 * each_; ++lane) {
      Ranks parents;
      for (std::uint32_t rank = 0; rank < ranks(); ++rank) {
        const std::uint32_t place = rank % each_;
        parents.push_back(place == lane / 2
                              ? parent_in_tree(lane % 2, rank / each_, racks_) * each_ + place
                              : rank - place + (place + each_ - 1) % each_);
      }
      program.all_reduce(lane, parents, {lane});
    }
    return program.take();
  }
};

/// A reduce-scatter in each rack, the collective on each rail, and an all-gather in each rack.
class Hierarchical : public InRacks {
 public:
  /// `across` is an all-reduce for the rails. Without it they are rings.
  Hierarchical(Collective collective, const torus::Shape& shape, AlgorithmPointer across = {})
      : InRacks(collective, shape), across_(std::move(across)) {}

  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    const Round inside = to_next(real(size) * (each_ - 1) / each_, 0, {each_ - 1, 0});
    std::vector<Round> all(scatters() && each_ > 1 ? 1 : 0, inside);
    if (across_) {
      for (const Round& round : across_->rounds(size)) {
        all.push_back(on_each_rail(round));
      }
    } else if (racks_ > 1) {
      const std::uint32_t steps = passes() * (racks_ - 1);
      all.push_back(to_next(0, real(size) * steps / ranks(), {0, steps}));
    }
    all.insert(all.end(), gathers() && each_ > 1 ? 1 : 0, inside);
    return all;
  }

 private:
  [[nodiscard]] Round on_each_rail(const Round& round) const {
    return {.repeats = round.repeats,
            .bytes = round.bytes,
            .messages =
                [this, of_one = round.messages](const Round::Send& send) {
                  of_one([&](Route route, double bytes) {
                    for (std::uint32_t place = 0; place < each_; ++place) {
                      send({route.source * each_ + place, route.destination * each_ + place},
                           bytes / each_);
                    }
                  });
                },
            .local = round.local / each_};
  }

  [[nodiscard]] std::shared_ptr<const Program> lower() const override {
    const Shape inner = across_ ? across_->program().shape() : Shape{.chunks = racks_};
    const std::uint64_t across = across_ ? across_->tally().steps / racks_ : 4ULL * racks_;
    RingWriter program = writer("hierarchical", each_ * inner.chunks, 1, 4ULL * each_ + across,
                                inner.scratch_chunks);
    const auto of_rail = [&](std::uint32_t place) {
      return across_ ? Part{place * inner.chunks, inner.chunks} : Part{place, racks_, each_};
    };
    for (std::uint32_t number = 0; scatters() && number < racks_; ++number) {
      program.reduce_scatter(0, rack(number), of_rail);
    }
    for (std::uint32_t number = 0; number < each_; ++number) {
      const Ranks ring = rail(number);
      const auto own = [&](std::uint32_t place) { return Part{ring[place]}; };
      if (across_) {
        program.embed(across_->program(), ring, of_rail(number).first);
        continue;
      }
      if (scatters()) {
        program.reduce_scatter(0, ring, own);
      }
      if (gathers()) {
        program.all_gather(0, ring, own);
      }
    }
    for (std::uint32_t number = 0; gathers() && number < racks_; ++number) {
      program.all_gather(0, rack(number), of_rail);
    }
    return program.take();
  }

  AlgorithmPointer across_;
};

/// The rack's switch reads the whole vector from each GPU and gives it the sum of its share. The
/// GPU sends that back, for the switch to copy to all. Stores cannot do so, and take the hierarchy.
class InSwitch final : public Hierarchical {
 public:
  using Hierarchical::Hierarchical;

  [[nodiscard]] Manner manner() const override { return Manner::kInSwitch; }
  [[nodiscard]] std::vector<Round> rounds(Bytes size) const override {
    return {on_trees(real(size) * (each_ + 1) / each_, real(size), each_ > 1 ? 2 : 0)};
  }
};

void check_does(std::string_view name, Collective collective, bool only_reduces) {
  if (only_reduces ? collective != Collective::kAllReduce : collective == Collective::kAllToAll) {
    throw BadInput(fmt::format("{} does no {}; allowed with it: allreduce{}", name,
                               kCollectiveNames.at(static_cast<std::size_t>(collective)),
                               only_reduces ? "" : ", allgather, reducescatter"));
  }
}

template <typename Made>
NamedAlgorithm named(std::string_view name, bool only_reduces) {
  return {name, [=](Collective collective, const torus::Shape& shape) -> AlgorithmPointer {
            check_does(name, collective, only_reduces);
            return std::make_shared<Made>(collective, shape);
          }};
}

NamedAlgorithm across_racks(std::string_view name, torus::Algorithm on_rails) {
  return {name, [=](Collective collective, const torus::Shape& shape) -> AlgorithmPointer {
            check_does(name, collective, true);
            const torus::Shape ring({shape.nodes() / shape.length(0)}, shape.nodes());
            return std::make_shared<Hierarchical>(
                collective, shape,
                ring.nodes() > 1 ? on_torus({on_rails, torus::Form::kPlain, ring}) : nullptr);
          }};
}

}  // namespace

std::vector<NamedAlgorithm> racks_algorithms() {
  return {named<Rings>("ring", false),
          named<Trees>("tree", true),
          named<Hierarchical>("hierarchical", false),
          named<InSwitch>("switch", true),
          across_racks("rails-trivance-latency", torus::Algorithm::kTrivanceLatency),
          across_racks("rails-trivance-bandwidth", torus::Algorithm::kTrivanceBandwidth)};
}

}  // namespace weft::collective
