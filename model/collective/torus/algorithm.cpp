#include "model/collective/torus/algorithm.hpp"

#include <fmt/format.h>

#include <bit>

#include "model/collective/torus/rings/algorithms.hpp"

namespace weft::torus {
namespace {

using collective::Collective;

template <typename Test>
bool any_length(const Shape& shape, Test test) {
  for (std::uint32_t dimension = 0; dimension < shape.dimensions(); ++dimension) {
    if (shape.length(dimension) > 1 && test(shape.length(dimension))) {
      return true;
    }
  }
  return false;
}

bool sends_whole_vectors(Algorithm algorithm) {
  return algorithm == Algorithm::kTrivanceLatency || algorithm == Algorithm::kBruckLatency ||
         algorithm == Algorithm::kSwingLatency || algorithm == Algorithm::kRecursiveDoubling;
}

bool has_longer_last_distance(std::uint32_t length) {
  return rings::longest_last_distance(length) > rings::shortest_last_distance(length);
}

/// One more than a power of 3: Trivance's last step then has one peer, and leaves half the links
/// idle.
bool ends_one_sided(std::uint32_t length) {
  std::uint32_t rest = length - 1;
  while (rest % 3 == 0) {
    rest /= 3;
  }
  return rest == 1;
}

/// Only on a ring of even length do a step's two messages differ, which a twin evens out.
std::vector<Form> trivance_bandwidth_forms(const Shape& shape) {
  const bool uneven = any_length(shape, [](std::uint32_t length) { return length % 2 == 0; });
  std::vector<Form> all{Form::kPlain};
  if (uneven) {
    all.push_back(Form::kMirrored);
  }
  if (any_length(shape, has_longer_last_distance)) {
    all.push_back(Form::kLong);
    if (uneven) {
      all.push_back(Form::kLongMirrored);
    }
  }
  return all;
}

}  // namespace

std::optional<std::string> refusal(Algorithm algorithm, const Shape& shape, Collective collective) {
  if (collective == Collective::kAllReduce) {
    return std::nullopt;
  }
  const auto because = [&](std::string_view reason) {
    return fmt::format("{} cannot do {}: {}", name(algorithm),
                       collective::kCollectiveNames[static_cast<std::size_t>(collective)], reason);
  };
  if (sends_whole_vectors(algorithm)) {
    return because("it adds whole vectors, which gives only allreduce");
  }
  if (collective == Collective::kAllToAll) {
    return because("it is a reduce-scatter and an all-gather");
  }
  if (algorithm == Algorithm::kHalvingDoubling && !std::has_single_bit(shape.nodes())) {
    return because(
        fmt::format("each node gets a part only if all lengths are powers of two, "
                    "and the shape is {}",
                    shape.name()));
  }
  return std::nullopt;
}

std::vector<Form> forms(Algorithm algorithm, const Shape& shape, Collective collective) {
  if (refusal(algorithm, shape, collective)) {
    return {};
  }
  switch (algorithm) {
    case Algorithm::kTrivanceLatency:
      if (!any_length(shape, ends_one_sided)) {
        return {Form::kPlain};
      }
      break;
    case Algorithm::kTrivanceBandwidth:
      return trivance_bandwidth_forms(shape);
    case Algorithm::kBruckLatency:
    case Algorithm::kBruckBandwidth:
      return {Form::kPlain, Form::kMirrored, Form::kOneWay};
    case Algorithm::kSwingBandwidth:
      if (collective == Collective::kAllReduce &&
          any_length(shape, [](std::uint32_t length) { return length % 2 == 1; })) {
        return {Form::kPlain, Form::kMirrored, Form::kFolded, Form::kFoldedMirrored};
      }
      break;
    default:
      break;
  }
  return {Form::kPlain, Form::kMirrored};
}

}  // namespace weft::torus
