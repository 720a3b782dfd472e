#include "model/topology/torus_shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/core/errors.hpp"

namespace weft::torus {

Shape::Shape(const std::vector<std::uint64_t>& lengths, std::uint32_t most_nodes) {
  if (lengths.empty() || lengths.size() > kMostDimensions) {
    throw BadInput(fmt::format("the torus has {} dimensions; allowed: 1 to {}", lengths.size(),
                               kMostDimensions));
  }
  for (const std::uint64_t length : lengths) {
    if (length == 0) {
      throw BadInput(fmt::format("the torus {} has a dimension of 0; allowed: at least 1",
                                 fmt::join(lengths, "x")));
    }
    if (length > most_nodes / nodes()) {
      throw BadInput(fmt::format("the torus {} has too many nodes; allowed: at most {}",
                                 fmt::join(lengths, "x"), most_nodes));
    }
    lengths_.push_back(static_cast<std::uint32_t>(length));
    strides_.push_back(nodes() * lengths_.back());
  }
}

std::uint32_t Shape::moved(std::uint32_t node, std::uint32_t dimension, std::int64_t hops) const {
  const std::int64_t around = lengths_[dimension];
  const std::uint32_t from = coordinate(node, dimension);
  const auto to = static_cast<std::uint32_t>(((from + hops) % around + around) % around);
  return node + (to - from) * strides_[dimension];
}

std::string Shape::name() const { return fmt::format("{}", fmt::join(lengths_, "x")); }

}  // namespace weft::torus
