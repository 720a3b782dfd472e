#include "model/collective/torus/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "model/collective/torus/rings/algorithms.hpp"
#include "model/collective/torus/rings/fold.hpp"

namespace weft::torus {
namespace {

using collective::Collective;
using rings::Ring;

Ring make_ring(Algorithm algorithm, Form form, std::uint32_t length, rings::Sign sign) {
  if (length == 1) {
    return {};
  }
  const std::uint32_t power_of_two = std::bit_floor(length);
  const bool longest = form == Form::kLong || form == Form::kLongMirrored;
  const bool folded = form == Form::kFolded || form == Form::kFoldedMirrored;
  switch (algorithm) {
    case Algorithm::kTrivanceLatency:
      return rings::trivance_all_reduce(length, sign);
    case Algorithm::kTrivanceBandwidth:
      return rings::trivance_scatter(
          length, sign,
          longest ? rings::longest_last_distance(length) : rings::shortest_last_distance(length));
    case Algorithm::kBruckLatency:
      return rings::bruck_all_reduce(length, sign, form == Form::kOneWay);
    case Algorithm::kBruckBandwidth:
      return rings::bruck_scatter(length, sign, form == Form::kOneWay);
    case Algorithm::kSwingLatency:
      return fold(rings::swing_all_reduce(power_of_two, sign), length, sign);
    case Algorithm::kSwingBandwidth:
      return fold(rings::swing_scatter(folded ? length / 2 * 2 : length, sign), length, sign);
    case Algorithm::kRecursiveDoubling:
      return fold(rings::doubling_all_reduce(power_of_two, sign), length, sign);
    case Algorithm::kHalvingDoubling:
      return fold(rings::halving_scatter(power_of_two, sign), length, sign);
    case Algorithm::kBucket:
      break;
  }
  return rings::bucket_scatter(length, sign);
}

/// Whether a stream changes dimension every step. The others finish a dimension first: the bucket
/// by design, and the two that keep partial sums because those hold for one dimension only.
bool alternates(Algorithm algorithm) {
  return algorithm != Algorithm::kTrivanceLatency && algorithm != Algorithm::kBruckLatency &&
         algorithm != Algorithm::kBucket;
}

std::uint32_t given_by_node_0(const Ring& ring, std::uint32_t round) {
  std::uint32_t blocks = 0;
  for (const rings::Move& move : ring.rounds[round].moves) {
    blocks += ring.scatters() && move.sender == 0 ? ring.count(move) : 0;
  }
  return blocks;
}

}  // namespace

Schedule::Schedule(Algorithm algorithm, Form form, Shape shape, Collective collective)
    : shape_(std::move(shape)),
      collective_(collective),
      name_(
          fmt::format("{} ({}) on {}", torus::name(algorithm), torus::name(form), shape_.name())) {
  std::vector<std::uint32_t> first_dimensions;
  for (rings::Sign sign = 1; sign >= (is_mirrored(form) ? -1 : 1); sign -= 2) {
    const auto first_ring = static_cast<std::uint32_t>(rings_.size());
    for (std::uint32_t dimension = 0; dimension < shape_.dimensions(); ++dimension) {
      rings_.push_back(make_ring(algorithm, form, shape_.length(dimension), sign));
      blocks_ *= sign > 0 ? rings_.back().blocks : 1;
      if (shape_.length(dimension) > 1) {
        streams_.push_back({first_ring, {}});
        first_dimensions.push_back(dimension);
      }
    }
  }
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    add_turns(streams_[i], first_dimensions[i], alternates(algorithm));
  }
}

void Schedule::add_turns(Stream& stream, std::uint32_t first_dimension, bool alternate) const {
  const std::uint32_t dimensions = shape_.dimensions();
  std::vector<std::uint32_t> done(dimensions);
  std::vector<std::uint32_t> held;
  std::uint32_t held_in_all = blocks_;
  std::size_t turns = 0;
  for (std::uint32_t dimension = 0; dimension < dimensions; ++dimension) {
    held.push_back(ring(stream, dimension).blocks);
    turns += ring(stream, dimension).rounds.size();
  }
  const auto all_blocks = static_cast<double>(streams_.size() * blocks_);

  for (std::uint32_t dimension = first_dimension; stream.turns.size() < turns;) {
    const Ring& current = ring(stream, dimension);
    const bool finished = done[dimension] == current.rounds.size();
    if (!finished) {
      const std::uint32_t across = held_in_all / held[dimension];
      stream.turns.push_back({dimension, done[dimension], across / all_blocks});
      held[dimension] -= given_by_node_0(current, done[dimension]++);
      held_in_all = across * held[dimension];
    }
    if (finished || alternate) {
      dimension = (dimension + 1) % dimensions;
    }
  }
}

std::uint32_t Schedule::steps() const {
  const auto turns = static_cast<std::uint32_t>(streams_.empty() ? 0 : streams_[0].turns.size());
  return blocks_ > 1 && collective_ == Collective::kAllReduce ? 2 * turns : turns;
}

Schedule::Step Schedule::step(std::uint32_t number) const {
  if (collective_ != Collective::kAllGather && number < streams_[0].turns.size()) {
    return {number, false};
  }
  return {steps() - 1 - number, true};
}

collective::Shape Schedule::program_shape() const {
  const auto parts = std::max(static_cast<std::uint32_t>(streams_.size()), 1U);
  return {.collective = collective_,
          .ranks = shape_.nodes(),
          .chunks = parts * blocks_,
          .scratch_chunks =
              parts * std::ranges::max_element(rings_, {}, &Ring::scratch_slots)->scratch_slots,
          .in_place = true};
}

}  // namespace weft::torus
