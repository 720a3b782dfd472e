// Shapes to try, and what the tests of plans measure.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "model/collective/torus/plan.hpp"
#include "model/core/draws.hpp"

namespace weft::torus {

inline constexpr std::array kBandwidthAlgorithms{
    Algorithm::kTrivanceBandwidth, Algorithm::kBruckBandwidth, Algorithm::kSwingBandwidth,
    Algorithm::kHalvingDoubling, Algorithm::kBucket};

inline Shape ring_of(std::uint64_t length) { return Shape(std::vector{length}); }

/// Some awkward ones, and then `drawn` of 2 to 4 dimensions and at most `most_nodes`.
inline std::vector<Shape> sample_tori(std::size_t drawn, std::uint32_t most_nodes) {
  std::vector<Shape> shapes{Shape({2, 3, 4}), Shape({4, 5}),    Shape({1, 1}),
                            Shape({2, 2}),    Shape({1, 7, 1}), Shape({2, 1, 2, 1, 2, 3, 1, 2})};
  Draws draws(5, 0);
  for (const std::size_t wanted = shapes.size() + drawn; shapes.size() < wanted;) {
    std::vector<std::uint64_t> lengths(2 + draws.below(3));
    std::ranges::generate(lengths, [&] { return 1 + draws.below(14); });
    if (Shape(lengths).nodes() <= most_nodes) {
      shapes.emplace_back(lengths);
    }
  }
  return shapes;
}

/// Rings of 1 to `longest` nodes, and some small tori.
inline std::vector<Shape> small_shapes(std::uint32_t longest) {
  std::vector<Shape> shapes = sample_tori(6, 60);
  for (std::uint32_t length = 1; length <= longest; ++length) {
    shapes.push_back(ring_of(length));
  }
  return shapes;
}

/// Calls `visit(form, plan)`.
template <typename Visit>
void for_each_form(Algorithm algorithm, const Shape& shape, Visit visit,
                   collective::Collective collective = collective::Collective::kAllReduce) {
  for (const Form form : forms(algorithm, shape, collective)) {
    SCOPED_TRACE(fmt::format("{} ({}) on {}", name(algorithm), name(form), shape.name()));
    visit(form, Plan(algorithm, form, shape, collective));
  }
}

/// Vectors on every directed link, found hop by hop.
class LinkLoads {
 public:
  explicit LinkLoads(const Shape& shape)
      : shape_(shape), loads_(2 * shape.dimensions() * shape.nodes()) {}

  /// Of the rings through node 0.
  LinkLoads(const Plan& plan, std::uint32_t step) : LinkLoads(plan.shape()) {
    for (const Traffic& traffic : plan.traffic(step)) {
      EXPECT_LT(traffic.first + (traffic.count - 1) * traffic.stride,
                shape_.length(traffic.dimension));
      for (std::uint32_t i = 0; i < traffic.count; ++i) {
        add(shape_.moved(0, traffic.dimension, traffic.first + i * traffic.stride),
            traffic.dimension, traffic.hops, traffic.share);
      }
    }
  }

  void add(std::uint32_t node, std::uint32_t dimension, std::int32_t hops, double share) {
    for (std::int32_t hop = 0; hop != hops; hop += hops > 0 ? 1 : -1) {
      loads_[index(shape_.moved(node, dimension, hop), dimension, hops > 0)] += share;
    }
  }

  [[nodiscard]] double on(std::uint32_t node, std::uint32_t dimension, bool up) const {
    return loads_[index(node, dimension, up)];
  }
  [[nodiscard]] double busiest() const { return std::ranges::max(loads_); }

 private:
  [[nodiscard]] std::size_t index(std::uint32_t node, std::uint32_t dimension, bool up) const {
    return 2 * (node * shape_.dimensions() + dimension) + (up ? 1 : 0);
  }

  Shape shape_;
  std::vector<double> loads_;
};

}  // namespace weft::torus
