// The shape of a torus. A ring is a torus of one dimension.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::torus {

inline constexpr std::uint32_t kMostNodes = 65536;
inline constexpr std::uint32_t kMostDimensions = 8;

/// Nodes are numbered with the first dimension varying fastest. In each dimension longer than 1 a
/// node has a link up and a link down, even where both lead to the same neighbour.
class Shape {
 public:
  /// Throws `BadInput` if there is no dimension, one is 0, or the torus is past the limits.
  explicit Shape(const std::vector<std::uint64_t>& lengths, std::uint32_t most_nodes = kMostNodes);

  [[nodiscard]] std::uint32_t nodes() const { return strides_.back(); }
  [[nodiscard]] std::uint32_t dimensions() const {
    return static_cast<std::uint32_t>(lengths_.size());
  }
  [[nodiscard]] std::uint32_t length(std::uint32_t dimension) const { return lengths_[dimension]; }

  [[nodiscard]] std::uint32_t coordinate(std::uint32_t node, std::uint32_t dimension) const {
    return node / strides_[dimension] % lengths_[dimension];
  }

  /// The node that lies `hops` up from this one, or down if that is negative.
  [[nodiscard]] std::uint32_t moved(std::uint32_t node, std::uint32_t dimension,
                                    std::int64_t hops) const;

  /// Such as "8x8".
  [[nodiscard]] std::string name() const;

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  std::vector<std::uint32_t> lengths_;
  std::vector<std::uint32_t> strides_{1};  ///< One more than the dimensions.
};

}  // namespace weft::torus
